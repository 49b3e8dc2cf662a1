"""The Gymnasium vector env, on the batch. Given a list of seeds, it plays what `SyncVectorEnv` would."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector import VectorEnv as BaseVectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..core.games import Game, make_game
from ..core.seeds import Seeds
from ..errors import IllegalActionError, OptionError
from ..files.schema import index_of
from .common import batched, render_metadata, start_position
from .rendering import check_render_mode, close_window, render
from .solo import SoloGames

Flags = NDArray[np.bool_]


class VectorEnv(BaseVectorEnv[Any, Any, Any]):
    """A Gymnasium vector env for one learner. Build one with `gymnasium.make_vec`.

    It takes the keywords of `jpenv.gym_env`, and `threads` and `autoreset_mode`.

    Attributes:
        game: The `Game` that every slot plays.
    """

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        opponents: Any = None,
        seat: int | str | None = None,
        render_mode: str | None = None,
        on_illegal: str = "raise",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        **options: Any,
    ) -> None:
        self.game = make_game(game, options)
        self.render_mode = check_render_mode(render_mode)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**render_metadata(), "autoreset_mode": self.autoreset_mode}
        self._games = SoloGames(self.game, num_envs, opponents, seat, on_illegal=on_illegal, threads=threads)
        self.num_envs = self._games.num_envs
        self.single_observation_space = self.game.encoder().space
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts new games, and returns the observations and the infos.

        Args:
            seed: A list with a seed for each game, or one seed, which gives each game a stream of its own.
                `seed + i` would make nearby seeds share games.
            options: "reset_mask" flags the games to reset, by default all. "position" is a position to start
                from.
        """
        chosen = np.zeros(self.num_envs, np.bool_)
        chosen[self._games.batch.check_rows((options or {}).get("reset_mask"))] = True
        self._games.reset(seed, chosen, start_position(self.game, options))
        if not isinstance(seed, Sequence | np.ndarray):
            super().reset(seed=None if seed is None else int(seed))
        return self._observations(), self._infos(chosen)

    def step(self, actions: ArrayLike) -> tuple[Any, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Plays the learner's action in each game, and then the other seats' moves up to its next decision.

        Args:
            actions: An action id for each game.

        Returns:
            The observations, rewards, terminations, truncations and infos.
        """
        games = self._games
        given = np.asarray(actions)
        if given.shape != (self.num_envs,):
            raise IllegalActionError(f"actions: got shape {given.shape}; give {self.num_envs} whole numbers")
        was_over = games.batch.done
        if self.autoreset_mode == AutoresetMode.DISABLED and was_over.any():
            raise RuntimeError(
                f"the game in slot {was_over.argmax()} is over; call reset(options={{'reset_mask': ended}})"
            )
        rewards = games.step(given[~was_over], ~was_over)
        terminated = games.terminated & ~was_over
        truncated = games.truncated & ~was_over
        restarting = terminated | truncated if self.autoreset_mode == AutoresetMode.SAME_STEP else was_over
        finals = {}
        if restarting.any():
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                finals = self._finals(restarting)
            games.reset(rows=restarting)
        infos = self._infos(np.ones(self.num_envs, np.bool_)) | finals
        return self._observations(), rewards, terminated, truncated, infos

    def _observations(self) -> Any:
        if self.render_mode == "human":
            self.render()
        return batched(self.single_observation_space, self._games.observe())

    def _infos(self, present: Flags) -> dict[str, Any]:
        """Gymnasium pairs each key with "_key", which flags the slots that have it."""
        infos = {}
        for key, values in self._games.infos().items():
            values[~present] = 0
            infos[key] = values
            infos[f"_{key}"] = present.copy()
        return infos

    def _finals(self, ended: Flags) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        for row, observation in zip(np.flatnonzero(ended), self._games.observe(ended), strict=True):
            observations[row] = observation
        return {
            "final_obs": observations,
            "_final_obs": ended.copy(),
            "final_info": self._infos(ended),
            "_final_info": ended.copy(),
        }

    def action_masks(self) -> NDArray[np.int8]:
        """The learner's int8 masks of legal actions, with shape (num_envs, num_actions)."""
        return self._games.action_masks()

    def call(self, name: str) -> tuple[Any, ...]:
        """Calls a method for each game, for code that was written for `SyncVectorEnv`.

        Args:
            name: "action_masks" or "render".
        """
        if name not in ("action_masks", "render"):
            raise AttributeError(
                f"the games of a batch have no method {name!r}, only action_masks and render"
            )
        return tuple(getattr(self, name)())

    def render(self) -> tuple[Any, ...]:
        """What the learner knows of each game, in the form that `render_mode` names."""
        seated = enumerate(self._games.seats.tolist())
        return tuple(render(self._games.batch.position(row), self.render_mode, seat) for row, seat in seated)

    def close_extras(self, **kwargs: Any) -> None:
        """Closes the window of the "human" render mode.

        Args:
            **kwargs: Ignored.
        """
        close_window(self.render_mode)


def _autoreset_mode(given: AutoresetMode | str) -> AutoresetMode:
    """Gymnasium spells a mode "SameStep" or SAME_STEP."""
    word = given.value if isinstance(given, AutoresetMode) else str(given).replace("_", "").replace("-", "")
    modes = list(AutoresetMode)
    return modes[index_of("autoreset_mode", word, [mode.value for mode in modes], OptionError)]
