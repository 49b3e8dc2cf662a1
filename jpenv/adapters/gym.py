"""The Gymnasium env: one learner, with agents in the other seats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import read_from_shared_memory
from numpy.typing import DTypeLike, NDArray
from typing_extensions import Unpack

from ..core.games import Game, GameOptions, make_game
from ..core.history import NotedAction
from ..core.position import ENV_ADVICE, Position
from ..observations.forms import ObservationFormat
from .common import PLAIN_INTEGERS, action_number, close_window, render, render_metadata, start_position
from .solo import SoloGames
from .solo_envs import SoloEnv


class SharedText(spaces.Text):
    """A Text space for which Gymnasium gets a live view of shared memory.

    `AsyncVectorEnv` reads that memory once. For a plain Text space it would get strings, which never change.
    """


class _LiveTexts(Sequence[str]):
    """Decodes a text when it is asked for. A copy is a tuple, as the other vector envs give."""

    def __init__(self, space: SharedText, memory: Any, n: int = 1) -> None:
        self._characters = space.character_list
        self._codes = np.frombuffer(memory.get_obj(), np.int32).reshape(n, space.max_length)

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self[row] for row in range(len(self))[index])
        codes = self._codes[index]
        # Gymnasium pads with the code after the last character's.
        return "".join([self._characters[code] for code in codes[codes < len(self._characters)].tolist()])

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)


read_from_shared_memory.register(SharedText, _LiveTexts)  # type: ignore[arg-type]


def with_shared_text(space: spaces.Space[Any]) -> spaces.Space[Any]:
    """An equal space, in which every Text is a SharedText."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(key, with_shared_text(part)) for key, part in space.items()])
    if isinstance(space, spaces.Tuple):
        return spaces.Tuple(map(with_shared_text, space))
    if type(space) is not spaces.Text:
        return space
    # In sorted order, a character has the same code in every process.
    characters = "".join(sorted(space.character_set))
    return SharedText(space.max_length, min_length=space.min_length, charset=characters)


class GymEnv(SoloEnv, gymnasium.Env[Any, Any]):
    """A Gymnasium env for one learner. Build one with `jpenv.gym_env` or `gymnasium.make`.

    Attributes:
        game: The `Game` that is being played.
    """

    metadata = render_metadata()

    def __init__(
        self,
        game: str | Game,
        opponents: Any = None,
        seat: int | str | None = None,
        render_mode: str | None = None,
        on_illegal: str = "raise",
        *,
        dtype: DTypeLike | None = "float32",
        channels_first: bool = False,
        mask_in_observation: bool = False,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self.game = make_game(game, options)
        self.render_mode = render_mode
        form = ObservationFormat(self.game, dtype, channels_first, mask_in_observation)
        settings: dict[str, Any] = {"on_illegal": on_illegal, "history": True}
        self._games = SoloGames(self.game, 1, opponents, seat, form, max_episode_steps, **settings)
        self.observation_space = with_shared_text(form.space())
        self.action_space = spaces.Discrete(self.game.num_actions)

    @property
    def position(self) -> Position:
        """A copy of the game as it stands."""
        return self._games.batch.position(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts a new game, and returns the observation and the info of the learner's first decision.

        Args:
            seed: It decides the deal and all later chance. Without one, the env takes the next deal of its
                last seed.
            options: `{"position": p}` starts from a copy of the position p.
        """
        self._check_wrappers()
        self._games.reset(seed, start=start_position(self.game, options))
        super().reset(seed=None if seed is None else int(seed))
        if self.render_mode == "human":
            self.render()
        observation, _, _, info = self._games.shown_single()
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Plays the learner's action, and then the other seats' moves up to the learner's next decision.

        Args:
            action: The action's id or name.

        Returns:
            The observation, the reward over all those moves, terminated, truncated and the info.
        """
        number = int(action) if type(action) in PLAIN_INTEGERS else action_number(self.game, action)
        reward = None
        if 0 <= number < self.game.num_actions and not isinstance(action, NotedAction):
            reward = self._games.step_single(number)
        if reward is None:
            reward = self._step_with_checks(action)
        if self.render_mode == "human":
            self.render()
        observation, terminated, truncated, info = self._games.shown_single()
        return observation, reward, terminated, truncated, info

    def _step_with_checks(self, action: Any) -> float:
        games = self._games
        number = action_number(self.game, action)
        mask = self.action_masks()
        if (number < 0 or not mask[number]) and (games.batch.options.on_illegal == "raise" or not mask.any()):
            raise self.position.refusal(self.game.check_action(action), ENV_ADVICE)
        note = action.note if isinstance(action, NotedAction) and number >= 0 and mask[number] else ""
        return games.step([number], note=note).item()

    def action_masks(self) -> NDArray[np.int8]:
        """The int8 mask of the learner's legal actions."""
        return self._games.action_masks()[0]

    def render(self) -> Any:
        """Shows what the learner knows, in the form that `render_mode` names."""
        return render(self.position, self.render_mode, self._games.seats.item())

    def close(self) -> None:
        """Closes the "human" render mode's window."""
        close_window(self.render_mode)


def gym_env(
    name: str | Game,
    /,
    *,
    opponents: Any = None,
    seat: int | str | None = None,
    render_mode: str | None = None,
    on_illegal: str = "raise",
    dtype: DTypeLike | None = "float32",
    channels_first: bool = False,
    mask_in_observation: bool = False,
    max_episode_steps: int | None = None,
    **options: Unpack[GameOptions],
) -> GymEnv:
    """Builds a Gymnasium env for one learner, with agents in the other seats.

    Args:
        name: A game's name, such as "parts" or "world", or a `Game`.
        opponents: One agent for all other seats, or one for each, clockwise from the learner. An agent is a
            name that `jpenv_agents.load` takes, a class, an object, a function of the view or an SB3 model.
            An `OpponentPool` draws one for each game. By default they play at random.
        seat: The learner's seat: a number, "random" for a new draw in each game, or in a cooperative game
            "all". The default is "all" in a cooperative game without `opponents`, and else "random".
        render_mode: What `render` gives: "ansi" for text, "rgb_array" for pixels, or "human" for a window.
        on_illegal: "raise" refuses an illegal action. "random" plays a seeded legal action in its place.
        dtype: The observations' NumPy type, or None for the encoder's own. Masks stay int8.
        channels_first: Moves the observation's last axis to the front, where torch's convolutions expect
            the channels.
        mask_in_observation: If True, an observation is a dict with the keys "observation" and "action_mask".
        max_episode_steps: Truncates a game after this many of the learner's steps.
        **options: The game's options, `observation` and `reward`, as for `jpenv.game`.
    """
    settings = {"opponents": opponents, "seat": seat, "render_mode": render_mode, "on_illegal": on_illegal}
    form = {"dtype": dtype, "channels_first": channels_first, "mask_in_observation": mask_in_observation}
    arguments: dict[str, Any] = {"game": name, **settings, **form, **options}
    made = GymEnv(**arguments, max_episode_steps=max_episode_steps)
    made.spec = replace(
        gymnasium.spec(made.game.ruleset.registration.env_id),
        kwargs=arguments,
        max_episode_steps=made._games.max_episode_steps,
        order_enforce=False,
        disable_env_checker=True,
    )
    return made
