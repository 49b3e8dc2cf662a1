"""The part of `features` about the options, the phase and the entertainment track."""

from ....compiled.jit import Array, Record, compiled, inlined
from ....compiled.primitives import only, put, put_set
from ....core.encoders import Field
from ...rules.cards import entertainment_cap
from ...rules.danger import timer_icon
from ...rules.mission import missing_entertainment
from ...terms import MAX_PLAYERS, MIN_PLAYERS, NUM_PHASES, TIMER_ICONS
from .codes import TRACK, flags, put_unary, unary

_TABLE_SIZES = MAX_PLAYERS - MIN_PLAYERS + 1
_HEADROOM = 8


def track_fields(rules: Record) -> list[Field]:
    return [
        flags("players", (_TABLE_SIZES,), "The number of players, from two."),
        flags("options", (3,), "`errata`, `harder_continuous` and `harder_sixth_round`."),
        flags("phase", (NUM_PHASES,), "The kind of decision that is due; none while the timer is."),
        flags("timer_due", (1,), "Whether all have acted. Only a halfway state in compiled code has this."),
        flags("timer", (TIMER_ICONS,), "The icon that the timer reaches this round; the first is grey."),
        unary("missing_entertainment", (TRACK,), "The steps of entertainment that the mission lacks"),
        flags("entertainment", (int(rules.entertainment_limit),), "The entertainment level, from 1."),
        unary("headroom", (2, _HEADROOM), "The steps up to the next gate: now, and with the top row penned"),
    ]


@inlined
def _put_clock(rules: Record, state: Record, out: Array, at: int) -> int:
    at = put_set(out, at, only(rules.players - MIN_PLAYERS), _TABLE_SIZES)
    at = put(out, at, rules.errata)
    at = put(out, at, rules.harder_continuous)
    at = put(out, at, rules.harder_sixth_round)
    at = put_set(out, at, 0 if state.unsettled else only(state.phase), NUM_PHASES)
    at = put(out, at, state.unsettled)
    return put_set(out, at, only(timer_icon(state)), TIMER_ICONS)


@compiled
def put_tracks(rules: Record, state: Record, out: Array, at: int) -> int:
    at = _put_clock(rules, state, out, at)
    at = put_unary(out, at, missing_entertainment(rules, state), TRACK)
    for level in range(rules.entertainment_limit):
        out[at + level] = level + 1 == state.entertainment
    at += rules.entertainment_limit
    for park in (state.park, state.park | state.top_row):
        at = put_unary(out, at, entertainment_cap(rules, park) - state.entertainment, _HEADROOM)
    return at
