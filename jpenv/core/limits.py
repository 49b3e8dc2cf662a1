"""The limits on a game, and the checks that refuse one beyond them. docs/new-game.md explains each.

What only play can show, such as the outcomes, is checked by `jpenv.kit.check`.
"""

import inspect
import json
from typing import Any

import numpy as np

from ..compiled.engine import Engine
from ..compiled.header import MAX_ACTIONS, RULES_HEADER, STATE_HEADER
from ..compiled.primitives import record_type
from ..errors import OptionError
from ..files.schema import key_form, require_distinct, tidy
from .encoders import CompiledEncoder
from .registration import Registration
from .ruleset import ActionKind, Ruleset

__all__ = ["MAX_ACTIONS", "MAX_MOVES", "MAX_SEATS", "MAX_STATE_BYTES", "RESERVED_OPTIONS"]

# A node of the search holds a value for each seat, and pictures have a colour for each.
MAX_SEATS = 8
# Compiled players keep states on the stack, and a search keeps up to 200,000.
MAX_STATE_BYTES = 16_384
# A random game that is longer is taken to be endless.
MAX_MOVES = 100_000
# The envs, the batch and OpenSpiel take a game's options beside arguments of their own.
RESERVED_OPTIONS = frozenset(
    {"game", "observation", "reward", "dtype", "channels_first", "mask_in_observation", "render_mode"}
    | {"opponents", "seat", "seed", "on_illegal", "max_episode_steps", "disable_env_checker"}
    | {"num_envs", "threads", "copy", "history", "autoreset", "autoreset_mode"}
)
_INT8 = np.iinfo(np.int8)


def check_options(entry: Registration) -> None:
    for name, option in entry.options_type.model_fields.items():
        if name in RESERVED_OPTIONS:
            raise OptionError(f"{entry.id}: the envs have an argument {name!r}; give the option another name")
        if name != key_form(name):
            raise OptionError(f"{entry.id}: write the option {name!r} in small letters")
        if option.is_required():
            raise OptionError(f"{entry.id}: the option {name!r} needs a default")


def check_ruleset_type(kind: type[Ruleset]) -> None:
    game = kind.registration.id
    if inspect.isabstract(kind):
        missing = ", ".join(sorted(kind.__abstractmethods__))
        raise OptionError(f"{game}: {kind.__name__} must define {missing}")
    if not isinstance(getattr(kind, "engine", None), Engine):
        raise OptionError(f"{game}: {kind.__name__} needs an `engine`; make one with jpenv.kit.make_engine")
    if not _starts_with(kind.engine.rules_type, RULES_HEADER):
        raise OptionError(f"{game}: the rules record must start with the shared fields; use rules_record")
    if not _starts_with(kind.engine.state_type, STATE_HEADER):
        raise OptionError(f"{game}: the state record must start with the shared fields; use state_record")
    size = kind.engine.state_type.itemsize
    if size > MAX_STATE_BYTES:
        raise OptionError(f"{game}: its state has {size:,} bytes, and the limit is {MAX_STATE_BYTES:,}")
    if kind.dense_reward == "outcome":
        raise OptionError(f"{game}: every game has the reward 'outcome'; give dense_reward another name")


def check_ruleset(ruleset: Ruleset) -> None:
    try:
        _check_data(ruleset)
        _check_seats(ruleset)
        _check_actions(ruleset)
        _check_flat_encoder(ruleset)
    except ValueError as fault:
        raise OptionError(f"{ruleset.registration.id}: {fault}") from None


def _starts_with(record: np.dtype[Any], header: list[Any]) -> bool:
    wanted = list((record_type(header).fields or {}).items())
    return list((record.fields or {}).items())[: len(wanted)] == wanted


def _check_data(ruleset: Ruleset) -> None:
    size = ruleset.engine.rules_type.itemsize
    data = getattr(ruleset, "data", None)
    if not (isinstance(data, np.ndarray) and data.dtype == np.uint8 and data.size == size):
        raise ValueError(f"`data` must hold the rules record as {size} bytes; call super().__init__(options)")
    try:
        json.dumps(ruleset.options)
    except (TypeError, ValueError) as fault:
        raise ValueError(f"its options must be JSON data, since files store them: {fault}") from None


def _check_seats(ruleset: Ruleset) -> None:
    players = int(ruleset.rules.players)
    if not 1 <= players <= MAX_SEATS:
        raise ValueError(f"it has {players} seats, and a game may have 1 to {MAX_SEATS}")
    if players == 1 and not ruleset.cooperative:
        raise ValueError("one seat has no rivals; a solitaire game sets cooperative = True")


def _check_actions(ruleset: Ruleset) -> None:
    kinds = getattr(ruleset, "action_kinds", None)
    if not (isinstance(kinds, tuple | list) and all(isinstance(kind, ActionKind) for kind in kinds)):
        raise ValueError("`action_kinds` must be a tuple of ActionKind")
    if any(isinstance(kind.names, str) for kind in kinds):
        raise ValueError("an ActionKind's names must be a tuple, also if there is only one")
    names = ruleset.action_names
    if not 1 <= len(names) <= MAX_ACTIONS:
        raise ValueError(f"it has {len(names)} actions, and a game may have 1 to {MAX_ACTIONS}")
    for name in names:
        # Where an action is typed, a number is read as its id.
        if not (isinstance(name, str) and tidy(name) and name.isprintable() and not tidy(name).isdecimal()):
            raise ValueError(f"the action name {name!r} is not valid; give printable text that is no number")
    require_distinct("action", names)


def _check_flat_encoder(ruleset: Ruleset) -> None:
    builders = ruleset.encoders()
    flat = builders["flat-v0"]() if "flat-v0" in builders else None
    if not (isinstance(flat, CompiledEncoder) and flat.name == "flat-v0" and len(flat.shape) == 1):
        raise ValueError("it needs a CompiledEncoder of one axis that is named 'flat-v0'")
    if flat.shape[0] == 0:
        raise ValueError("its flat observation has no fields")
    for field in flat.fields:
        if not (_INT8.min <= np.min(field.low, initial=0) and np.max(field.high, initial=0) <= _INT8.max):
            raise ValueError(
                f"observations are int8, so the bounds of {field.name!r} must lie in {_INT8.min} to "
                f"{_INT8.max}; scale the value down, or split it over two fields"
            )
