"""The Gymnasium vector env, on the batch. Given a list of seeds, it plays what `SyncVectorEnv` would."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector import VectorEnv as BaseVectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..core.games import Game, make_game
from ..core.seeds import Seeds
from ..errors import IllegalActionError, OptionError
from ..files.schema import index_of
from ..observations.forms import ObservationFormat
from .common import close_window, render_metadata, start_position
from .solo import SoloGames
from .solo_envs import BatchedSoloEnv

Flags = NDArray[np.bool_]


class VectorEnv(BatchedSoloEnv, BaseVectorEnv[Any, Any, Any]):
    """A Gymnasium vector env for one learner. Build one with `gymnasium.make_vec`.

    It takes the keywords of `jpenv.gym_env`, and `threads` and `autoreset_mode`.

    Attributes:
        game: The `Game` that every slot plays.
    """

    _SINGLE_ENVS = "gymnasium.make_vec(..., vectorization_mode='sync') holds single envs"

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
        *,
        dtype: DTypeLike | None = "float32",
        channels_first: bool = False,
        mask_in_observation: bool = False,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,  # From `gymnasium.make`. A vector env has no checker.
        **options: Any,
    ) -> None:
        self.game = make_game(game, options)
        self.render_mode = render_mode
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**render_metadata(), "autoreset_mode": self.autoreset_mode}
        form = ObservationFormat(self.game, dtype, channels_first, mask_in_observation)
        settings: dict[str, Any] = {"on_illegal": on_illegal, "threads": threads}
        self._games = SoloGames(self.game, num_envs, opponents, seat, form, max_episode_steps, **settings)
        self.num_envs = self._games.num_envs
        self.single_observation_space = form.space()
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
        self._check_wrappers()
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
        was_over = games.done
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
            self._check_wrappers()
            games.reset(rows=restarting)
        infos = self._infos(np.ones(self.num_envs, np.bool_)) | finals
        return self._observations(), rewards, terminated, truncated, infos

    def _observations(self) -> Any:
        if self.render_mode == "human":
            self.render()
        return self._games.observations()

    def _infos(self, present: Flags) -> dict[str, Any]:
        """Gymnasium pairs each key with "_key", which flags the slots that have it."""
        infos = {}
        absent = None if present.all() else ~present
        for key, values in self._games.infos().items():
            if absent is not None:
                values[absent] = 0
            infos[key] = values
            infos[f"_{key}"] = present.copy()
        return infos

    def _finals(self, ended: Flags) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        last_observations = self._games.observations_by_slot(ended)
        for row, observation in zip(np.flatnonzero(ended), last_observations, strict=True):
            observations[row] = observation
        return {
            "final_obs": observations,
            "_final_obs": ended.copy(),
            "final_info": self._infos(ended),
            "_final_info": ended.copy(),
        }

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Calls a method for each game, or reads an attribute, as `SyncVectorEnv` does.

        Args:
            name: "action_masks", "render", "set_opponents", or an attribute such as "position".
            *args: The method's arguments.
            **kwargs: Its keyword arguments.
        """
        slots = range(self.num_envs)
        if callable(getattr(type(self), name, None)):
            return tuple(self._slot_results(name, slots, *args, **kwargs))
        return tuple(self._slot_values(name, slots))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """An attribute of each game's env. As in `SyncVectorEnv`, it is the same as `call(name)`.

        Args:
            name: The attribute's name, such as "position" or "opponents".
        """
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Changes a setting.

        Args:
            name: "opponents" or "seat", which count from each slot's next game on, or "on_illegal" or
                "render_mode", which all slots share.
            values: One value for all slots, or a list or tuple with a value for each.
        """
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise OptionError(
                f"{name}: got {len(values)} values for {self.num_envs} games; give one, or one for each. "
                "To give all games one opponent for each seat, use call('set_opponents', opponents)"
            )
        self._set_slot_values(name, dict(enumerate(values)))

    def render(self) -> tuple[Any, ...]:
        """What the learner knows of each game, in the form that `render_mode` names."""
        return self.call("render")

    def close_extras(self, **kwargs: Any) -> None:
        """Closes the "human" render mode's window.

        Args:
            **kwargs: Ignored.
        """
        close_window(getattr(self, "render_mode", None))


def _autoreset_mode(given: AutoresetMode | str) -> AutoresetMode:
    """Gymnasium spells a mode "SameStep" or SAME_STEP."""
    word = given.value if isinstance(given, AutoresetMode) else str(given).replace("_", "").replace("-", "")
    modes = list(AutoresetMode)
    return modes[index_of("autoreset_mode", word, [mode.value for mode in modes], OptionError)]
