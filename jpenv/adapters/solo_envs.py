"""The settings of the single-learner envs.

A setting that is accepted takes effect, and the others are refused. SB3's `set_attr` leaves its values on the
env's wrappers, to which an env has no link. But they call it, so they are on the stack when it starts a game.
"""

import os
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from itertools import islice
from pathlib import PurePath
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.encoders import Encoder
from ..core.games import Game
from ..errors import OptionError, unknown
from ..seating.agents import is_sb3
from ..seating.lineups import OpponentPool
from .common import check_render_mode, render
from .solo import SoloGames

_WRAPPING_METHODS = frozenset({"reset", "step", "step_wait"})
_LIBRARIES = ("gymnasium.", "stable_baselines3.", "sb3_contrib.")
# Enough for some twenty wrappers.
_MOST_FRAMES = 40
# These may differ from slot to slot.
_OF_A_SLOT = ("opponents", "seat")
_OF_ALL_SLOTS = ("on_illegal", "render_mode")
_SETTINGS = (*_OF_A_SLOT, *_OF_ALL_SLOTS)
# Beside the game's own options.
_FIXED = frozenset(
    {"game", "observation", "reward", "dtype", "channels_first", "mask_in_observation"}
    | {"max_episode_steps", "threads"}
)
_WRAPPERS_WITH_A_DTYPE = frozenset({"DtypeObservation", "TimeFeatureWrapper"})


def plain_arguments(arguments: Mapping[str, Any], game: Game) -> dict[str, Any]:
    """Arguments that build the same env. Functions and live agents have no plain form, and stay."""
    plain = dict(arguments)
    if isinstance(plain.get("game"), Game):
        plain |= {"game": game.id, **game.options, "reward": game.reward, "observation": _observation(game)}
    # With a file's content in place of its path, the env does not depend on that file.
    plain |= {key: value for key, value in game.options.items() if key in plain}
    if isinstance(plain.get("observation"), Encoder):
        plain["observation"] = _observation(game)
    if plain.get("dtype") is not None:
        plain["dtype"] = np.dtype(plain["dtype"]).name
    return {key: _plain(value) for key, value in plain.items()}


def _observation(game: Game) -> Any:
    """A built-in encoder's name, even if it was given as an object."""
    encoder = game.encoder()
    if encoder.name in game.ruleset.encoders() and type(encoder) is type(game.encoder(encoder.name)):
        return encoder.name
    return game._observation_choice()


def _plain(value: Any) -> Any:
    if isinstance(value, OpponentPool):
        agents = _plain(value.agents)
        is_named = all(isinstance(agent, str) for agent in agents)
        return {"agents": agents, "weights": list(value.weights)} if is_named else value
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, PurePath):
        return os.path.abspath(os.path.expanduser(value))
    if isinstance(value, Enum):
        return value.value
    return value.item() if isinstance(value, np.generic) else value


def library_wrappers() -> Iterator[Any]:
    """The wrappers of Gymnasium and SB3 through which the present call came, innermost first."""
    for frame, _ in islice(traceback.walk_stack(sys._getframe(1)), _MOST_FRAMES):
        is_library = str(frame.f_globals.get("__name__")).startswith(_LIBRARIES)
        if is_library and frame.f_code.co_name in _WRAPPING_METHODS:
            caller = frame.f_locals.get("self")
            if hasattr(caller, "unwrapped"):
                yield caller


def is_library_class(kind: type) -> bool:
    return kind.__module__.startswith(_LIBRARIES)


def class_names(value: Any) -> set[str]:
    """The names of its class and that one's bases. Importing SB3's classes would load torch."""
    return {base.__name__ for base in type(value).__mro__}


def check_normalizer(wrapper: Any) -> None:
    """Refuses a VecNormalize of whole numbers, since SB3's buffers would round its values."""
    space: Any = wrapper.observation_space
    keys = wrapper.norm_obs_keys if isinstance(space, spaces.Dict) else ()
    parts: dict[str, Any] = {key: space[key] for key in keys}
    for key, part in (parts or {"observation": space}).items():
        if wrapper.training and part.dtype.kind != "f":
            others = [each for each in parts if each != key]
            remedy = f"give it norm_obs_keys={others}" if key == "action_mask" else "leave out dtype"
            raise OptionError(f"VecNormalize would store the {part.dtype} {key} as zeros, mostly; {remedy}")


class SoloEnv:
    """What `GymEnv`, `VectorEnv` and `SB3Env` share.

    Attributes:
        game: The `Game` that is being played.
    """

    game: Game
    render_mode: str | None
    _games: SoloGames

    def set_opponents(self, opponents: Any) -> None:
        """Seats other agents, from the next game on. A game in play ends with those that began it.

        Args:
            opponents: Whatever the env's option `opponents` takes.
        """
        self.opponents = opponents

    @property
    def opponents(self) -> Any:
        """The opponents of the (first slot's) next game. Setting them is the same as `set_opponents`."""
        return self._games.lineups[0].opponents

    @opponents.setter
    def opponents(self, opponents: Any) -> None:
        self._change("opponents", dict.fromkeys(range(self._games.num_envs), opponents))

    @property
    def seat(self) -> Any:
        """The option `seat`, for the next game. The seat in the present game is in the info."""
        return self._games.lineups[0].seat

    @seat.setter
    def seat(self, seat: Any) -> None:
        self._change("seat", dict.fromkeys(range(self._games.num_envs), seat))

    @property
    def on_illegal(self) -> str:
        """The option `on_illegal`, which may be changed at any time."""
        return self._games.batch.options.on_illegal

    @on_illegal.setter
    def on_illegal(self, on_illegal: str) -> None:
        self._games.set_on_illegal(on_illegal)
        self._update_spec(on_illegal=on_illegal)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "render_mode":
            value = check_render_mode(value)
        elif name == "spec" and value is not None:
            value = replace(value, kwargs=plain_arguments(value.kwargs, self.game))
        # A user's subclass may keep things of its own under these names.
        elif self._is_fixed(name) and type(self).__module__.startswith(f"{__package__}."):
            raise OptionError(_fixed(name))
        object.__setattr__(self, name, value)

    def _is_fixed(self, name: str) -> bool:
        return "game" in self.__dict__ and (name in _FIXED or name in self.game.ruleset.options)

    def _change(self, setting: str, by_slot: dict[int, Any]) -> None:
        self._games.change(setting, by_slot)
        if 0 in by_slot:
            self._update_spec(**{setting: by_slot[0]})

    def _update_spec(self, **arguments: Any) -> None:
        spec = getattr(self, "spec", None)
        if spec is not None:
            self.spec = replace(spec, kwargs=spec.kwargs | arguments)

    def _check_wrappers(self) -> None:
        """Call it before a new game is dealt."""
        for wrapper in library_wrappers():
            # A user's own wrapper may keep things of its own under the settings' names.
            if is_library_class(type(wrapper)) and wrapper.unwrapped is self:
                self._take_settings_from(wrapper)
            if "VecNormalize" in class_names(wrapper) and wrapper.norm_obs:
                check_normalizer(wrapper)
                self._refuse_bare_policies()

    def _take_settings_from(self, wrapper: Any) -> None:
        """SB3's `set_attr`, like a plain assignment, leaves a value on the outermost wrapper."""
        held = vars(wrapper)
        for name in ("opponents", "seat", "on_illegal"):
            if name in held:
                setattr(self, name, held.pop(name))
        for name in held.keys() & _FIXED.union(self.game.ruleset.options):
            if name != "dtype" or _WRAPPERS_WITH_A_DTYPE.isdisjoint(class_names(wrapper)):
                del held[name]
                raise OptionError(_fixed(name))

    def _refuse_bare_policies(self) -> None:
        for player in (player for lineup in set(self._games.lineups) for player in lineup.players):
            if is_sb3(player.source) and "BasePolicy" in class_names(player.source):
                raise OptionError(
                    "opponents: a policy does not know the statistics of VecNormalize; give its model, or if "
                    "it learned from raw observations, jpenv_agents.load(policy, game)"
                )


class BatchedSoloEnv(SoloEnv):
    """Answers for each slot as if it were a `GymEnv`, which is what the hosts' own vector envs hold."""

    # How to get a vector env that does hold single envs.
    _SINGLE_ENVS: ClassVar[str]
    _METHODS = ("action_masks", "render", "set_opponents")

    def action_masks(self) -> NDArray[np.int8]:
        """The learner's int8 masks of legal actions, with shape (num_envs, num_actions)."""
        return self._games.action_masks()

    def _slot_values(self, name: str, slots: Sequence[int]) -> list[Any]:
        games = self._games
        if name in _OF_A_SLOT:
            return [getattr(games.lineups[slot], name) for slot in slots]
        if name == "position":
            return [games.batch.position(slot) for slot in slots]
        if name in ("np_random", "np_random_seed") or not hasattr(self, name):
            raise AttributeError(f"the games of a batch have no attribute {name!r}; {self._SINGLE_ENVS}")
        # Gymnasium's `observation_space` is that of the whole batch.
        value = getattr(self, f"single_{name}", getattr(self, name))
        return [value for _ in slots]

    def _slot_results(self, name: str, slots: Sequence[int], *args: Any, **kwargs: Any) -> list[Any]:
        games = self._games
        if name == "action_masks":
            masks = games.action_masks()
            return [masks[slot] for slot in slots]
        if name == "render":
            seats = games.seats.tolist()
            return [render(games.batch.position(slot), self.render_mode, seats[slot]) for slot in slots]
        if name == "set_opponents":
            self._change("opponents", dict.fromkeys(slots, _opponents_argument(*args, **kwargs)))
            return [None for _ in slots]
        raise AttributeError(
            f"the games of a batch have no method {name!r}, only {', '.join(self._METHODS)}; "
            f"{self._SINGLE_ENVS}"
        )

    def _set_slot_values(self, name: str, by_slot: dict[int, Any]) -> None:
        if name in _OF_A_SLOT:
            self._change(name, by_slot)
            return
        if self._is_fixed(name):
            raise OptionError(_fixed(name))
        if name not in _SETTINGS:
            raise OptionError(unknown("setting", name, _SETTINGS))
        values = list(by_slot.values())
        if len(values) < self._games.num_envs or any(_differ(each, values[0]) for each in values):
            raise OptionError(
                f"{name}: the games of a batch share it, so give one value for all; {self._SINGLE_ENVS}"
            )
        setattr(self, name, values[0])


def _opponents_argument(opponents: Any) -> Any:
    return opponents


def _differ(first: Any, second: Any) -> bool:
    return first is not second and not np.array_equal(first, second)


def _fixed(name: str) -> str:
    return (
        f"{name}: it is fixed when the env is built, so build a new env; "
        f"what can be changed is {', '.join(_SETTINGS)}"
    )
