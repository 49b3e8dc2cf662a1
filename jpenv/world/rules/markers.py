"""The preparation phase: placing markers and passing the Hammond marker (ruling 3)."""

from ...compiled.events import emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import only, shift_up, wide
from ..terms import DANGER_CARD, MAX_PLAYERS, NOBODY, NOWHERE, Kind, Phase


@inlined
def clockwise(rules: Record, seat: int, steps: int) -> int:
    """For up to `players` steps."""
    reached = wide(seat) + steps
    return reached - rules.players if reached >= rules.players else reached


@inlined
def seats_after(rules: Record, first: int, seat: int) -> int:
    """How many steps clockwise lead from `first` to `seat`."""
    steps = wide(seat) - wide(first)
    return steps + rules.players if steps < 0 else steps


@inlined
def markers_on(state: Record, space: int) -> int:
    markers = 0
    for seat in range(MAX_PLAYERS):
        markers += 1 if state.marker[seat] == space else 0
    return markers


@inlined
def spaces_in_play(rules: Record, state: Record) -> int:
    spaces = rules.permanent_spaces | shift_up(state.buildings, rules.first_building_space)
    return spaces | only(DANGER_CARD) if state.continuous else spaces


@inlined
def free_spaces(rules: Record, state: Record) -> int:
    spaces = spaces_in_play(rules, state)
    for seat in range(rules.players):
        space = wide(state.marker[seat])
        if space != NOWHERE and markers_on(state, space) >= rules.hexagons[space]:
            spaces &= ~only(space)
    return spaces


@inlined
def place_marker(rules: Record, state: Record, space: int) -> None:
    state.marker[state.seat] = space
    state.seat = clockwise(rules, state.seat, 1)
    if state.seat == state.hammond:
        state.phase = Phase.HAMMOND


@inlined
def pass_hammond(rules: Record, state: Record, steps: int) -> None:
    state.hammond = clockwise(rules, state.hammond, steps)
    emit(state, Kind.HAMMOND, state.hammond)
    state.seat = state.actor = state.hammond
    state.phase = Phase.ACT


@compiled
def clear_markers(state: Record) -> None:
    """Also hands the next decision to the Hammond holder."""
    for seat in range(MAX_PLAYERS):
        state.marker[seat] = NOWHERE
    state.actor = NOBODY
    state.seat = state.hammond
