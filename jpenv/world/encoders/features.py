"""The `features` observation, for networks that value a position, and its parts on the team and markers.

It is the same for every seat. Most of it is flags, so that a network can update its first layer from the few
that an action changes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...compiled.jit import Array, Kernel, Record, compiled, inlined
from ...compiled.primitives import (
    copy_values,
    count,
    first_n,
    has,
    lowest,
    only,
    put,
    put_set,
    record_at,
    record_type,
    scratch,
    wide,
    without_lowest,
)
from ...core.encoders import CompiledEncoder, Field
from ..engine import ENGINE
from ..estimates.attempts import TYPICAL_TARGET, Job, building_yield
from ..estimates.forecast import FORECAST, TASKS, forecast_round, list_tasks
from ..records import STATE
from ..rules.cards import development_limit, held_developments
from ..rules.decks import possible_top_cards
from ..rules.dice import chance
from ..rules.mission import missing_entertainment, missing_tiles
from ..rules.turns import clockwise
from ..terms import (
    BUILDING_DECK,
    DEFENCE,
    DEVELOPMENT_DECK,
    FINANCE,
    MAX_PENS,
    MAX_PLAYERS,
    NOBODY,
    NOWHERE,
    NUM_ABILITIES,
    NUM_DIETS,
    RESEARCH,
    Phase,
)
from .park_features import (
    LACKING,
    ROW,
    STAGES,
    TRACK,
    danger_fields,
    flags,
    fractional,
    park_fields,
    percent,
    put_danger,
    put_fractional,
    put_park,
    put_percent,
    put_tracks,
    put_unary,
    same_park,
    tiles_by_stage,
    track_fields,
    unary,
)

_BEST = 3
_BUILDINGS = 5
_YIELD = 4
# The jobs of a marker, and then penning in each size of enclosure above one.
_MARKER_JOBS = int(Job.NEUTRALISE) + 1
_KINDS = _MARKER_JOBS + MAX_PENS - 1
_PER_KIND = 2
_HALVES = 4
_STEPS = 8
_TOTALS = record_type([("markers", "i8", _KINDS), ("chance", "f8", _KINDS), ("hard_chance", "f8", _KINDS)])
_rules_of = ENGINE.rules_of


def team_fields(rules: Record) -> list[Field]:
    employees = (int(rules.num_employees),)
    buildings = (int(rules.num_cards[BUILDING_DECK]),)
    developments = (int(rules.num_cards[DEVELOPMENT_DECK]),)
    return [
        flags("employees", employees, "The employees in the game."),
        flags("full_hands", employees, "Those who would have to discard for another development."),
        flags("developments", (*employees, *developments), "Each employee's developments."),
        flags("working_developments", developments, "Developments that are held, and whose condition holds."),
        flags("asked", developments, "The development that a trade asks for."),
        flags("ruled_out_developments", developments, "The developments that cannot come next."),
        percent(
            "skills", (NUM_ABILITIES, _BEST), f"By ability, the best seats' chances to roll {TYPICAL_TARGET}"
        ),
        percent("hard_skills", (3, _BEST), "The same for the hardest tile to dig, to research and to pen"),
        flags("working_buildings", buildings, "Buildings in the park whose condition holds."),
        flags("waiting_buildings", buildings, "The other buildings in the park."),
        flags("promising_buildings", buildings, "Buildings that may come next, and whose condition holds."),
        flags("ruled_out_buildings", buildings, "The buildings that cannot come next."),
        unary("building_count", (_BUILDINGS,), "The buildings in the park"),
        fractional("yields", (2, _YIELD), "The most and the second most entertainment expected of one use"),
    ]


@inlined
def seat_of(rules: Record, state: Record, employee: int) -> int:
    found = NOBODY
    for seat in range(rules.players):
        found = seat if state.employee[seat] == employee else found
    return found


@inlined
def put_employees(rules: Record, state: Record, seats: int, out: Array, at: int) -> int:
    employees = 0
    for seat in range(rules.players):
        employees |= only(wide(state.employee[seat])) if has(seats, seat) else 0
    return put_set(out, at, employees, rules.num_employees)


@inlined
def _put_seats(rules: Record, state: Record, out: Array, at: int) -> int:
    limit = development_limit(rules, state)
    full = 0
    for seat in range(rules.players):
        full |= only(seat) if count(state.developments[seat]) >= limit else 0
    at = put_employees(rules, state, first_n(rules.players), out, at)
    return put_employees(rules, state, full, out, at)


@inlined
def _put_developments(rules: Record, state: Record, out: Array, at: int) -> int:
    size = rules.num_cards[DEVELOPMENT_DECK]
    for employee in range(rules.num_employees):
        seat = seat_of(rules, state, employee)
        at = put_set(out, at, 0 if seat == NOBODY else state.developments[seat], size)
    at = put_set(out, at, held_developments(state) & state.met[DEVELOPMENT_DECK], size)
    at = put_set(out, at, state.asked, size)
    return put_set(out, at, first_n(size) & ~possible_top_cards(state, DEVELOPMENT_DECK), size)


@compiled
def _put_best_chances(rules: Record, state: Record, ability: int, target: int, out: Array, at: int) -> int:
    best = 0
    second = 0
    third = 0
    for seat in range(rules.players):
        passing = int(100 * chance(rules, state, seat, ability, target) + 0.5)
        third = max(third, min(second, passing))
        second = max(second, min(best, passing))
        best = max(best, passing)
    at = put(out, at, best)
    at = put(out, at, second)
    return put(out, at, third)


@inlined
def _put_skills(rules: Record, state: Record, out: Array, at: int) -> int:
    for ability in range(NUM_ABILITIES):
        at = _put_best_chances(rules, state, ability, wide(TYPICAL_TARGET), out, at)
    for ability, targets in ((FINANCE, rules.dig), (RESEARCH, rules.research), (DEFENCE, rules.defence)):
        hardest = 0
        for tile in range(rules.num_tiles):
            hardest = max(hardest, targets[tile])
        at = _put_best_chances(rules, state, ability, hardest, out, at)
    return at


@inlined
def _put_buildings(rules: Record, state: Record, out: Array, at: int) -> int:
    size = rules.num_cards[BUILDING_DECK]
    met = state.met[BUILDING_DECK]
    possible = possible_top_cards(state, BUILDING_DECK)
    for buildings in (
        state.buildings & met,
        state.buildings & ~met,
        possible & met,
        first_n(size) & ~possible,
    ):
        at = put_set(out, at, buildings, size)
    at = put_unary(out, at, count(state.buildings), _BUILDINGS)
    most = 0.0
    second = 0.0
    rest = state.buildings & met
    while rest:
        expected = building_yield(rules, state, lowest(rest))
        second = max(second, min(most, expected))
        most = max(most, expected)
        rest = without_lowest(rest)
    at = put_fractional(out, at, most, _YIELD)
    return put_fractional(out, at, second, _YIELD)


@inlined
def same_team(state: Record, other: Record) -> bool:
    """Whether two states agree on all that `put_team` reads."""
    differences = (state.buildings ^ other.buildings) | (state.asked ^ other.asked)
    differences |= (state.continuous ^ other.continuous) | (state.entertainment ^ other.entertainment)
    for seat in range(MAX_PLAYERS):
        differences |= state.developments[seat] ^ other.developments[seat]
        differences |= wide(state.employee[seat] ^ other.employee[seat])
    for deck in (BUILDING_DECK, DEVELOPMENT_DECK):
        differences |= state.met[deck] ^ other.met[deck]
        differences |= possible_top_cards(state, deck) ^ possible_top_cards(other, deck)
    return differences == 0


@compiled
def put_team(rules: Record, state: Record, out: Array, at: int) -> int:
    at = _put_seats(rules, state, out, at)
    at = _put_developments(rules, state, out, at)
    at = _put_skills(rules, state, out, at)
    return _put_buildings(rules, state, out, at)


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


class FeaturesEncoder(CompiledEncoder):
    """The outcomes of one position have much in common, so a row copies what it can from the row before."""

    def __init__(self, rules: Record) -> None:
        fields = [*track_fields(rules), *park_fields(rules), *team_fields(rules)]
        fields += [*danger_fields(rules), *marker_fields(rules)]
        super().__init__("features-v0", _write, fields)

    def encode(self, game: Any, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[np.int8]:
        observations = np.empty((len(states), *self.shape), np.int8)
        _write_rows.run(game.ruleset.data, states, observations)
        return observations


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    at = put_tracks(rules, state, out, wide(0))
    at = put_park(rules, state, out, at)
    at = put_team(rules, state, out, at)
    put_markers(rules, state, out, at)


@inlined
def _copy_from_above(observations: Array, row: int, start: int, stop: int) -> None:
    copy_values(observations[row], start, observations[row - 1, start:stop])


def _write_features(data: Array, states: Array, observations: Array) -> None:
    team_at = 0
    markers_at = 0
    for row in range(len(states)):
        state = record_at(states, row, STATE)
        above = record_at(states, max(row - 1, 0), STATE)
        rules = _rules_of(data, state)
        same_set = row > 0 and state.component_set == above.component_set
        park_at = put_tracks(rules, state, observations[row], wide(0))
        if same_set and same_park(state, above):
            _copy_from_above(observations, row, park_at, team_at)
        else:
            team_at = put_park(rules, state, observations[row], park_at)
        if same_set and same_team(state, above):
            _copy_from_above(observations, row, team_at, markers_at)
        else:
            markers_at = put_team(rules, state, observations[row], team_at)
        put_markers(rules, state, observations[row], markers_at)


_write_rows = Kernel(_write_features)
