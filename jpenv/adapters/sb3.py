"""A Stable-Baselines3 VecEnv on the batch. Importing this loads torch."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvObs, VecEnvStepReturn

from ..core.seeds import Seeds
from .common import close_window, render_metadata, start_position
from .solo import SoloGames
from .solo_envs import BatchedSoloEnv


class SB3Env(BatchedSoloEnv, VecEnv):
    """A Stable-Baselines3 VecEnv for one learner. Build one with `jpenv.sb3_env`.

    A game that ends is dealt anew in the same step, as SB3 expects. Its last info has the "episode" that
    a Monitor would add, so SB3 logs the mean reward and length.

    Attributes:
        game: The `Game` that every slot plays.
    """

    _SINGLE_ENVS = "a DummyVecEnv of jpenv.gym_env holds single envs"

    def __init__(self, games: SoloGames, render_mode: str | None = None) -> None:
        self._games = games
        self.game = games.game
        self.render_mode = render_mode
        self._next_seed: Seeds = None
        self._actions: Any = None
        super().__init__(games.num_envs, games.form.space(), spaces.Discrete(self.game.num_actions))
        self.metadata = render_metadata()
        self._start_counting()

    def _start_counting(self) -> None:
        # Of each slot's game so far.
        self._returns = np.zeros(self.num_envs)
        self._lengths = np.zeros(self.num_envs, np.int64)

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
        self._check_wrappers()
        self._start_counting()
        self._games.reset(self._next_seed)
        for row, start in enumerate(starts):
            if start is not None:
                self._games.reset(rows=[row], start=start)
        self._next_seed = None
        self._reset_options()
        self.reset_infos = self._games.infos_by_slot()
        return self._observations()

    def step_async(self, actions: NDArray[Any]) -> None:
        """Keeps the actions for `step_wait`.

        Args:
            actions: An action id for each game.
        """
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Plays the kept actions, and returns the observations, rewards, dones and infos."""
        games = self._games
        rewards = games.step(self._actions)
        np.add(self._returns, rewards, out=self._returns)
        np.add(self._lengths, 1, out=self._lengths)
        done = games.done
        infos = games.infos_by_slot()
        for info in infos:
            info["TimeLimit.truncated"] = False
        if done.any():
            self._end_games(done, infos)
        return self._observations(), rewards.astype(np.float32), done, infos

    def _end_games(self, done: NDArray[np.bool_], infos: list[dict[str, Any]]) -> None:
        """Completes the ended games' infos, and deals new games."""
        games = self._games
        rows = np.flatnonzero(done).tolist()
        terminated = games.terminated
        for row, observation in zip(rows, games.observations_by_slot(done), strict=True):
            infos[row]["TimeLimit.truncated"] = not terminated[row]
            infos[row]["terminal_observation"] = observation
            infos[row]["episode"] = {"r": round(self._returns.item(row), 6), "l": self._lengths.item(row)}
        self._returns[done] = 0
        self._lengths[done] = 0
        self._check_wrappers()
        games.reset(rows=done)
        for row, first in zip(rows, games.infos_by_slot(done), strict=True):
            self.reset_infos[row] = first
            # The mask and the seat go with the observation, which is of the new game.
            infos[row] |= {"action_mask": first["action_mask"].copy(), "seat": first["seat"]}

    def _observations(self) -> VecEnvObs:
        if self.render_mode == "human":
            self.render()
        return self._games.observations()

    def get_images(self) -> list[Any]:
        """What the learner knows of each game, in the form that `render_mode` names."""
        return self.env_method("render")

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
            method_name: "action_masks", "render" or "set_opponents".
            *args: The method's arguments.
            indices: The slots to call it for. By default all.
            **kwargs: Its keyword arguments.
        """
        return self._slot_results(method_name, self._slots(indices), *args, **kwargs)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """An attribute of each game's env.

        Args:
            attr_name: The attribute's name, such as "position" or "opponents".
            indices: The slots to answer for. By default all.
        """
        slots = self._slots(indices)
        if attr_name in self._METHODS:
            return [partial(self._call_for_one, attr_name, slot) for slot in slots]
        return self._slot_values(attr_name, slots)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Changes a setting.

        Args:
            attr_name: "opponents" or "seat", which count from each slot's next game on, or "on_illegal" or
                "render_mode", which all slots share.
            value: Its new value.
            indices: The slots to change. By default all.
        """
        self._set_slot_values(attr_name, dict.fromkeys(self._slots(indices), value))

    def _call_for_one(self, method_name: str, slot: int, *args: Any, **kwargs: Any) -> Any:
        return self._slot_results(method_name, [slot], *args, **kwargs)[0]

    def _slots(self, indices: VecEnvIndices) -> Sequence[int]:
        slots = range(self.num_envs)
        return slots if indices is None else [slots[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """False for each game, since the games of a batch have no wrappers.

        Args:
            wrapper_class: The wrapper that is asked about.
            indices: The slots to answer for. By default all.
        """
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Closes the "human" render mode's window."""
        close_window(self.render_mode)
