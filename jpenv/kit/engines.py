"""A game's records, and its compiled rules gathered into an engine."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..compiled.engine import Engine, Measure
from ..compiled.header import RULES_HEADER, STATE_HEADER, Status
from ..compiled.jit import Record, compiled
from ..compiled.primitives import record_type
from ..compiled.successors import ChanceHooks
from ..errors import OptionError


def rules_record(fields: list[Any]) -> np.dtype[Any]:
    """The type of the rules record: `players` and `num_actions`, then the game's own fields.

    Args:
        fields: Numbers and arrays of numbers, written as for a NumPy dtype: `("target", "i8")`, or with a
            shape, `("costs", "i1", 6)`. A field that is named like an option gets the option's value.
    """
    return _record(RULES_HEADER, fields)


def state_record(fields: list[Any]) -> np.dtype[Any]:
    """The type of the state record: `rng`, `seat`, `status`, `revealed` and `legal`, then the game's own.

    Args:
        fields: Numbers and arrays of numbers, written as for `rules_record`.
    """
    return _record(STATE_HEADER, fields)


def _record(header: list[Any], fields: list[Any]) -> np.dtype[Any]:
    taken = [name for name, *_ in header]
    for name, kind, *_ in fields:
        if name in taken:
            raise OptionError(f"the record has a field {name!r} already; give this one another name")
        if np.dtype(kind).base.kind not in "biuf":
            raise OptionError(f"the field {name!r} has the type {kind!r}; a record holds only numbers")
    return record_type([*header, *fields])


def make_engine(
    rules_type: np.dtype[Any],
    state_type: np.dtype[Any],
    *,
    allow_legal: Callable[[Record, Record], None],
    apply: Callable[[Record, Record, int], None],
    outcome: Measure,
    set_up: Callable[[Record, Record], None] | None = None,
    resample: Callable[[Record, Record, int], None] | None = None,
    score: Measure | None = None,
    potential: Measure | None = None,
    chance: ChanceHooks | None = None,
) -> Engine:
    """Gathers a game's rules. Every function is `compiled`, and takes the rules and a state first.

    Args:
        rules_type: From `rules_record`.
        state_type: From `state_record`.
        allow_legal: `allow_legal(rules, state)` calls `allow` for each legal action, of which there must be
            at least one. It is called only while the game is in play.
        apply: `apply(rules, state, action)` plays a legal action. It sets `state.seat` to whoever decides
            next, `state.status` when the game ends, and `state.revealed = 1` when it draws from `state.rng`
            or shows something that was hidden.
        outcome: `outcome(rules, state, seat)` is the seat's result, and is asked only once the game has
            terminated. Rivals get `rival_outcome`. A team gets the same number from -1 to 1 for each seat,
            and has won if that is above 0.
        set_up: `set_up(rules, state)` deals a new game into a state that is all zeros but for `rng`. By
            default the game starts from those zeros.
        resample: `resample(rules, state, seat)` draws afresh all that the seat cannot know, such that the
            result does not depend on what was hidden. Leave it out only if nothing is hidden but future
            dice: otherwise agents can see the hidden things.
        score: `score(rules, state, seat)` is the seat's score at any time. By default it is the outcome.
        potential: `potential(rules, state, seat)` is the measure whose change in a step is the dense reward.
            By default it is the score.
        chance: The hooks that make `position.successors` exact; see docs/chance.md. Without them it samples.
    """

    @compiled
    def outcome_once_terminated(rules: Record, state: Record, seat: int) -> float:
        return float(outcome(rules, state, seat)) if state.status == Status.TERMINATED else 0.0

    score = score or outcome_once_terminated
    return Engine(
        rules_type=rules_type,
        state_type=state_type,
        set_up=set_up or _start_from_zeros,
        apply=apply,
        allow_legal=allow_legal,
        resample=resample or _nothing_is_hidden,
        score=score,
        outcome=outcome_once_terminated,
        potential=potential or score,
        chance=chance,
    )


@compiled
def rival_outcome(share: float, players: int) -> float:
    """A rival's outcome: 1 for a lone winner, and `-1 / (players - 1)` for a loser. All seats' sum to 0.

    Args:
        share: The seat's share of the win: 1 or True for a lone winner, `1 / k` for each of `k` who tie for
            first place, and 0 or False for the others.
        players: The number of seats.
    """
    return (share * players - 1) / (players - 1)


@compiled
def _start_from_zeros(rules: Record, state: Record) -> None:
    pass


@compiled
def _nothing_is_hidden(rules: Record, state: Record, seat: int) -> None:
    pass
