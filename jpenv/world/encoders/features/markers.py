"""The part of `features` about the round under way: who is set to do what, and what should come of it."""

from ....compiled.jit import Array, Record, compiled, inlined
from ....compiled.primitives import count, has, only, put_set, record_type, scratch, wide
from ....core.encoders import Field
from ...estimates.attempts import Job
from ...estimates.forecast import FORECAST, TASKS, forecast_round, list_tasks
from ...rules.markers import clockwise
from ...rules.mission import missing_entertainment, missing_tiles
from ...terms import BUILDING_DECK, MAX_PENS, MAX_PLAYERS, NOBODY, NOWHERE, NUM_DIETS, Phase
from .codes import TRACK, flags, fractional, percent, put_fractional, put_percent, put_unary, unary
from .danger import put_danger
from .park import LACKING, ROW, STAGES, tiles_by_stage
from .team import put_employees, seat_of

# The jobs of a marker, and then penning in each size of enclosure above one.
_MARKER_JOBS = int(Job.NEUTRALISE) + 1
_KINDS = _MARKER_JOBS + MAX_PENS - 1
_PER_KIND = 2
_HALVES = 4
_STEPS = 8
_TOTALS = record_type([("markers", "i8", _KINDS), ("chance", "f8", _KINDS), ("hard_chance", "f8", _KINDS)])


def marker_fields(rules: Record) -> list[Field]:
    kinds = "nothing, dig, research, pen one, recage, shop, trade, entertain, neutralise, pen two, pen three"
    expected = "The round's expected"
    employees = (int(rules.num_employees),)
    return [
        flags("to_place", employees, "The employees who have yet to place their markers."),
        flags("deciding", employees, "The employee who decides."),
        flags("hammond", employees, "The employee with the Hammond marker."),
        unary("markers_to_place", (MAX_PLAYERS,), "The seats that have yet to place"),
        flags("jobs", (*employees, _KINDS), f"The job of each employee's marker: {kinds}."),
        flags(
            "jobs_in_order", (MAX_PLAYERS, _KINDS), "The same, in the order in which the seats should act."
        ),
        flags("manned_buildings", (int(rules.num_cards[BUILDING_DECK]),), "Buildings with a marker on them."),
        unary("job_counts", (_KINDS, _PER_KIND), "The markers on each job"),
        fractional("job_chances", (_KINDS, _PER_KIND), "The sum of their chances on the easiest test"),
        fractional("hard_chances", (3, _PER_KIND), "The sum for the hardest tile: to dig, research and pen"),
        percent("successes", (MAX_PLAYERS,), "In order, the chance that each seat achieves something"),
        fractional("dug", (_HALVES,), f"{expected} tiles dug, doubled"),
        fractional("researched", (_HALVES,), f"{expected} tiles researched, doubled"),
        fractional("penned", (NUM_DIETS, ROW), f"{expected} tiles penned, by diet"),
        fractional("enclosures_filled", (_HALVES,), f"{expected} enclosures filled, doubled"),
        fractional("blocked", (2, _PER_KIND), f"{expected} digs and researches that find their row full"),
        fractional("entertainment_gained", (_STEPS,), f"{expected} steps of entertainment"),
        fractional("entertainment_unlocked", (_HALVES,), f"{expected} further steps that penning unlocks"),
        fractional("shopped", (_HALVES,), f"{expected} cards turned up on Main Street, doubled"),
        fractional("rows_after", (2, ROW), "The top and the bottom row's expected tiles after the round"),
        fractional("missing_after", (STAGES, LACKING), "The tiles that the groups will lack then, by stage"),
        fractional("entertainment_after", (TRACK,), "The entertainment that the mission will lack then"),
    ]


@inlined
def _seats_to_place(rules: Record, state: Record) -> int:
    seats = 0
    for seat in range(rules.players if state.phase == Phase.PLACE else 0):
        seats |= only(seat) if state.marker[seat] == NOWHERE else 0
    return seats


@inlined
def _put_turn(rules: Record, state: Record, to_place: int, out: Array, at: int) -> int:
    deciding = 0 if state.unsettled else only(wide(state.seat))
    for seats in (to_place, deciding, only(state.hammond)):
        at = put_employees(rules, state, seats, out, at)
    return put_unary(out, at, count(to_place), MAX_PLAYERS)


@inlined
def _kind(tasks: Record, seat: int) -> int:
    """A marker on a space that is closed, and that nobody is opening, has nothing to do."""
    if has(tasks.closed, seat) and not tasks.is_neutralising:
        return wide(Job.NOTHING)
    pens = tasks.pens[seat]
    return _MARKER_JOBS + pens - 2 if pens > 1 else tasks.job[seat]


@inlined
def _put_kind(state: Record, tasks: Record, seat: int, out: Array, at: int) -> int:
    is_placed = seat != NOBODY and state.marker[seat] != NOWHERE
    return put_set(out, at, only(_kind(tasks, seat)) if is_placed else 0, _KINDS)


@inlined
def _put_jobs(rules: Record, state: Record, tasks: Record, first: int, out: Array, at: int) -> int:
    for employee in range(rules.num_employees):
        at = _put_kind(state, tasks, seat_of(rules, state, employee), out, at)
    for turn in range(MAX_PLAYERS):
        at = _put_kind(
            state, tasks, clockwise(rules, first, turn) if turn < rules.players else NOBODY, out, at
        )
    manned = 0
    for seat in range(rules.players):
        if tasks.job[seat] == Job.ENTERTAIN:
            manned |= only(wide(state.marker[seat]) - rules.first_building_space)
    return put_set(out, at, manned, rules.num_cards[BUILDING_DECK])


@inlined
def _put_totals(rules: Record, state: Record, tasks: Record, out: Array, at: int) -> int:
    totals = scratch(_TOTALS)
    for seat in range(rules.players):
        if state.marker[seat] != NOWHERE:
            kind = _kind(tasks, seat)
            totals.markers[kind] += 1
            totals.chance[kind] += tasks.chance[seat]
            totals.hard_chance[kind if kind < _MARKER_JOBS else wide(Job.PEN)] += tasks.hard_chance[seat]
    for kind in range(_KINDS):
        at = put_unary(out, at, totals.markers[kind], _PER_KIND)
    for kind in range(_KINDS):
        at = put_fractional(out, at, totals.chance[kind], _PER_KIND)
    for job in range(wide(Job.DIG), wide(Job.PEN) + 1):
        at = put_fractional(out, at, totals.hard_chance[job], _PER_KIND)
    return at


@inlined
def _put_gains(rules: Record, forecast: Record, out: Array, at: int) -> int:
    for turn in range(MAX_PLAYERS):
        success = forecast.successes[clockwise(rules, forecast.first, turn)] if turn < rules.players else 0.0
        at = put_percent(out, at, success)
    at = put_fractional(out, at, 2 * forecast.dug, _HALVES)
    at = put_fractional(out, at, 2 * forecast.researched, _HALVES)
    for diet in range(NUM_DIETS):
        at = put_fractional(out, at, forecast.penned_of_diet[diet], ROW)
    at = put_fractional(out, at, 2 * forecast.enclosures_filled, _HALVES)
    at = put_fractional(out, at, forecast.blocked_digs, _PER_KIND)
    at = put_fractional(out, at, forecast.blocked_research, _PER_KIND)
    at = put_fractional(out, at, forecast.entertainment, _STEPS)
    at = put_fractional(out, at, forecast.later_entertainment, _HALVES)
    return put_fractional(out, at, 2 * forecast.shopped, _HALVES)


@inlined
def _put_outlook(rules: Record, state: Record, forecast: Record, out: Array, at: int) -> None:
    at = put_fractional(out, at, count(state.top_row) + forecast.researched - forecast.penned, ROW)
    at = put_fractional(out, at, count(state.bottom_row) + forecast.dug - forecast.researched, ROW)
    penned, researched, dug = tiles_by_stage(state)
    at = put_fractional(out, at, missing_tiles(rules, penned) - forecast.penned, LACKING)
    at = put_fractional(out, at, missing_tiles(rules, researched) - forecast.researched, LACKING)
    at = put_fractional(out, at, missing_tiles(rules, dug) - forecast.dug, LACKING)
    put_fractional(out, at, missing_entertainment(rules, state) - forecast.entertainment, TRACK)


@compiled
def put_markers(rules: Record, state: Record, out: Array, at: int) -> None:
    tasks = scratch(TASKS)
    forecast = scratch(FORECAST)
    list_tasks(rules, state, tasks)
    forecast_round(rules, state, tasks, forecast)
    to_place = _seats_to_place(rules, state)
    at = put_danger(rules, state, forecast, to_place, out, at)
    at = _put_turn(rules, state, to_place, out, at)
    at = _put_jobs(rules, state, tasks, forecast.first, out, at)
    at = _put_totals(rules, state, tasks, out, at)
    at = _put_gains(rules, forecast, out, at)
    _put_outlook(rules, state, forecast, out, at)
