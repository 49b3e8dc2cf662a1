"""The part of `features` about the team's means: its employees, developments and buildings."""

from ....compiled.jit import Array, Record, compiled, inlined
from ....compiled.primitives import count, first_n, has, lowest, only, put, put_set, wide, without_lowest
from ....core.encoders import Field
from ...estimates.decks import TYPICAL_TARGET, building_yield
from ...knowledge import possible_top_cards
from ...rules.cards import development_limit, held_developments
from ...rules.dice import chance
from ...terms import (
    BUILDING_DECK,
    DEFENCE,
    DEVELOPMENT_DECK,
    FINANCE,
    MAX_PLAYERS,
    NOBODY,
    NUM_ABILITIES,
    RESEARCH,
)
from .codes import flags, fractional, percent, put_fractional, put_unary, unary

_BEST = 3
_BUILDINGS = 5
_YIELD = 4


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
