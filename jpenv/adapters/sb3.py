"""A Stable-Baselines3 VecEnv on the batch. Importing this loads torch."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvObs, VecEnvStepReturn

from ..core.seeds import Seeds
from .common import batched, render_metadata, start_position
from .rendering import check_render_mode, close_window, render
from .solo import SoloGames


class SB3Env(VecEnv):
    """A Stable-Baselines3 VecEnv for one learner. Build one with `jpenv.sb3_env`.

    A game that ends is dealt anew in the same step, as SB3 expects.

    Attributes:
        game: The `Game` that every slot plays.
    """

    def __init__(self, games: SoloGames, render_mode: str | None = None) -> None:
        self.games = games
        self.game = games.game
        self.render_mode = check_render_mode(render_mode)
        self._next_seed: Seeds = None
        self._actions: Any = None
        super().__init__(games.num_envs, self.game.encoder().space, spaces.Discrete(self.game.num_actions))
        self.metadata = render_metadata()

    def seed(self, seed: Seeds = None) -> list[Any]:
        """Seeds the next `reset`. SB3's own `seed + i` would make runs with nearby seeds share games.

        Args:
            seed: One seed for all games, or a list with one for each.
        """
        self._next_seed = seed
        return list(seed) if isinstance(seed, list | tuple) else [seed] * self.num_envs

    def reset(self) -> VecEnvObs:
        """Starts a new game in every slot, and returns the observations."""
        starts = [start_position(self.game, options) for options in self._options]
        self.games.reset(self._next_seed)
        for row, start in enumerate(starts):
            if start is not None:
                self.games.reset(rows=[row], start=start)
        self._next_seed = None
        self._reset_options()
        self.reset_infos = self.games.infos_by_slot()
        return self._observations()

    def step_async(self, actions: NDArray[Any]) -> None:
        """Keeps the actions for `step_wait`.

        Args:
            actions: An action id for each game.
        """
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Plays the kept actions, and returns the observations, rewards, dones and infos."""
        games = self.games
        rewards = games.step(self._actions).astype(np.float32)
        done = games.batch.done
        infos = games.infos_by_slot()
        for info, truncated in zip(infos, games.truncated.tolist(), strict=True):
            info["TimeLimit.truncated"] = truncated
        if done.any():
            last_observations = games.observe(done)
            games.reset(rows=done)
            masks = self.action_masks()
            for row, observation in zip(np.flatnonzero(done), last_observations, strict=True):
                # The mask and the seat go with the observation, which is of the new game.
                following = {"action_mask": masks[row], "seat": games.seats.item(row)}
                infos[row] |= {"terminal_observation": observation, **following}
        return self._observations(), rewards, done, infos

    def _observations(self) -> VecEnvObs:
        if self.render_mode == "human":
            self.render()
        return batched(self.observation_space, self.games.observe())

    def action_masks(self) -> NDArray[np.int8]:
        """The learner's int8 masks of legal actions, with shape (num_envs, num_actions)."""
        return self.games.action_masks()

    def get_images(self) -> list[Any]:
        """What the learner knows of each game, in the form that `render_mode` names."""
        seated = enumerate(self.games.seats.tolist())
        return [render(self.games.batch.position(row), self.render_mode, seat) for row, seat in seated]

    def render(self, mode: str | None = None) -> Any:
        """Shows all games together.

        Args:
            mode: It must be the env's `render_mode`, which is the default.
        """
        if self.render_mode == "ansi" and mode in (None, "ansi"):
            return "\n\n".join(self.get_images())
        return super().render(mode)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Calls a method for each game, which is how MaskablePPO asks for masks.

        Args:
            method_name: "action_masks" or "render".
            *args: Ignored, since neither method takes any.
            indices: The slots to answer for. By default all.
            **kwargs: Ignored too.
        """
        if method_name not in ("action_masks", "render"):
            raise AttributeError(
                f"the games of a batch have no method {method_name!r}, only action_masks and render"
            )
        results = self.action_masks() if method_name == "action_masks" else self.get_images()
        return [results[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """An attribute of this env, once for each game, since they all share it.

        Args:
            attr_name: The attribute's name.
            indices: The slots to answer for. By default all.
        """
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Sets an attribute of this env, which all games share.

        Args:
            attr_name: The attribute's name.
            value: Its new value.
            indices: It must be None.
        """
        if indices is not None:
            raise ValueError("the games of a batch share their attributes; leave out `indices`")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """False for each game, since the games of a batch have no wrappers.

        Args:
            wrapper_class: The wrapper that is asked about.
            indices: The slots to answer for. By default all.
        """
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Closes the window of the "human" render mode."""
        close_window(self.render_mode)
