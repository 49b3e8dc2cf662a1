"""What the markers placed so far leave for each seat, given the order in which the seats act."""

from ...compiled.jit import Record, compiled
from ...compiled.primitives import record_type, wide
from ...compiled.sets import count
from ..rules.buildings import entertainment_cap, step_for
from ..rules.danger import timer_chance
from ..rules.markers import clockwise
from ..terms import CARNIVORE, FIRST_ENCLOSURE, HERBIVORE
from .attempts import Job, job_on

# Counts only: which tiles the seats will choose is not known.
FLOW = record_type([("bottom_row", "i8"), ("top_row", "i8"), ("alike", "i8"), ("headroom", "i8")])


@compiled
def timer_favourite(rules: Record, state: Record) -> int:
    """The seat with the best chance on this round's timer test; among equals, the first from the holder."""
    favourite = state.hammond
    best = 0.0
    for steps in range(rules.players):
        seat = clockwise(rules, state.hammond, steps)
        passing = timer_chance(rules, state, seat)
        if passing > best:
            favourite = seat
            best = passing
    return favourite


@compiled
def stock_on(rules: Record, state: Record, flow: Record, space: int) -> int:
    """How many attempts on a space would find their tiles. It is 1 where none are taken."""
    job = job_on(rules, state, space)
    if job == Job.PEN:
        return flow.alike - rules.pens[space - FIRST_ENCLOSURE] + 1
    if job == Job.RESEARCH:
        return flow.bottom_row
    return count(state.dig_site) if job == Job.DIG else wide(job != Job.NOTHING)


@compiled
def room_on(rules: Record, state: Record, flow: Record, space: int) -> int:
    """The free places of the row that a space fills, or the free steps of entertainment. Elsewhere 1."""
    job = job_on(rules, state, space)
    if job == Job.DIG:
        return rules.row_tiles - flow.bottom_row
    if job == Job.RESEARCH:
        return rules.row_tiles - flow.top_row
    return flow.headroom if job == Job.ENTERTAIN else wide(job != Job.NOTHING)


@compiled
def follow_flow(rules: Record, state: Record, first: int, seats: int, flow: Record) -> int:
    """Fills `flow` as if so many seats from `first` on succeeded. Returns how many found stock and room."""
    top_row = state.top_row
    flow.bottom_row = count(state.bottom_row)
    flow.top_row = count(top_row)
    flow.alike = max(
        count(top_row & rules.diet_tiles[CARNIVORE]), count(top_row & rules.diet_tiles[HERBIVORE])
    )
    flow.headroom = (
        min(entertainment_cap(rules, state.park), rules.wanted_entertainment) - state.entertainment
    )
    busy = 0
    for steps in range(seats):
        seat = clockwise(rules, first, steps)
        space = wide(state.marker[seat])
        if stock_on(rules, state, flow, space) < 1 or room_on(rules, state, flow, space) < 1:
            continue
        busy += 1
        job = job_on(rules, state, space)
        if job == Job.DIG:
            flow.bottom_row += 1
        elif job == Job.RESEARCH:
            flow.bottom_row -= 1
            flow.top_row += 1
            flow.alike += 1
        elif job == Job.PEN:
            flow.top_row -= rules.pens[space - FIRST_ENCLOSURE]
            flow.alike = min(flow.top_row, max(flow.alike - rules.pens[space - FIRST_ENCLOSURE], 1))
        elif job == Job.ENTERTAIN:
            flow.headroom -= step_for(rules, state, seat, space - rules.first_building_space)
    return busy
