"""Dividing a round's work among the seats, and choosing who holds the Hammond marker."""

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.sets import count, has, lowest, only, without_lowest
from jpenv.world.api import (
    CARNIVORE,
    FIRST_ENCLOSURE,
    HERBIVORE,
    MAX_PENS,
    NOWHERE,
    free_spaces,
    timer_chance,
    timer_favourite,
)

from .priorities import timer_worth
from .rounds import round_worth

_MOST_PASSES = 3
_SLIGHT = 1e-6


@compiled
def _worth_a_marker(rules: Record, state: Record, survey: Record, seats: int) -> int:
    """The free spaces on which one of these seats could gain, without needless twins among the enclosures."""
    free = free_spaces(rules, state)
    spaces = 0
    for seat in range(rules.players):
        rest = free & ~spaces if has(seats, seat) else 0
        while rest:
            if survey.gain[seat, lowest(rest)] > 0 or survey.chance[seat, lowest(rest)] > 0:
                spaces |= only(lowest(rest))
            rest = without_lowest(rest)
        for pens in range(1, MAX_PENS + 1):
            if survey.batch_tiles[seat, CARNIVORE, pens] | survey.batch_tiles[seat, HERBIVORE, pens]:
                empty = (rules.enclosures_with[pens] & ~state.filled) << FIRST_ENCLOSURE & free
                rest = without_lowest(empty)
                spaces |= empty & ~(without_lowest(rest) if pens == 1 else rest)
    return spaces


@compiled
def _has_hexagon(rules: Record, survey: Record, space: int) -> bool:
    taken = 0
    for seat in range(rules.players):
        taken += survey.space[seat] == space
    return taken < rules.hexagons[space]


@compiled
def _try_spaces(rules: Record, state: Record, survey: Record, seat: int, spaces: int, most: float) -> float:
    """Moves one seat to its best space, if that beats `most`. Returns the round's worth."""
    best = survey.space[seat]
    while spaces:
        space = lowest(spaces)
        if space != best and _has_hexagon(rules, survey, space):
            survey.space[seat] = space
            worth = round_worth(rules, state, survey)
            if worth > most + _SLIGHT:
                best = space
                most = worth
            survey.space[seat] = best
        spaces = without_lowest(spaces)
    return most


@compiled
def _try_exchanges(
    rules: Record, state: Record, survey: Record, seats: int, spaces: int, most: float
) -> float:
    """Lets each seat take over a teammate's space, while that teammate finds the best other one."""
    for seat in range(rules.players):
        for other in range(rules.players):
            own = survey.space[seat]
            theirs = survey.space[other]
            if not (has(seats, seat) and has(seats, other)) or theirs in (own, NOWHERE):
                continue
            survey.space[seat] = theirs
            survey.space[other] = own
            worth = round_worth(rules, state, survey)
            if (
                survey.chance[seat, theirs] + survey.gain[seat, theirs]
                >= survey.chance[other, theirs] + survey.gain[other, theirs]
            ):
                worth = _try_spaces(rules, state, survey, other, spaces, worth)
            if worth > most + _SLIGHT:
                most = worth
            else:
                survey.space[seat] = own
                survey.space[other] = theirs
    return most


@compiled
def _try_starters(rules: Record, state: Record, survey: Record, starters: int, most: float) -> float:
    best = survey.first
    starters &= ~only(best)
    while starters:
        survey.first = lowest(starters)
        worth = round_worth(rules, state, survey)
        if worth > most + _SLIGHT:
            best = lowest(starters)
            most = worth
        starters = without_lowest(starters)
    survey.first = best
    return most


@compiled
def choose_space(rules: Record, state: Record, survey: Record, seats: int) -> int:
    """Plans for the `seats` that are still to place, by small improvements. Returns the mover's part."""
    spaces = _worth_a_marker(rules, state, survey, seats)
    starters = 0
    survey.first = timer_favourite(rules, state)
    for seat in range(rules.players):
        survey.space[seat] = state.marker[seat]
        if timer_chance(rules, state, seat) >= timer_chance(rules, state, survey.first):
            starters |= only(seat)
    most = round_worth(rules, state, survey)
    for _ in range(_MOST_PASSES):
        before = most
        for seat in range(rules.players):
            if has(seats, seat):
                most = _try_spaces(rules, state, survey, seat, spaces, most)
        most = _try_starters(rules, state, survey, starters, most)
        if count(seats) > 1:
            most = _try_exchanges(rules, state, survey, seats, spaces, most)
        if most == before:
            break
    if survey.space[state.seat] != NOWHERE:
        return survey.space[state.seat]
    # With nothing to do, it keeps out of the way.
    free = free_spaces(rules, state)
    return lowest(free & ~spaces if free & ~spaces else free)


@compiled
def choose_holder(rules: Record, state: Record, survey: Record) -> int:
    for seat in range(rules.players):
        survey.space[seat] = state.marker[seat]
    best = 0
    most = 0.0
    for seat in range(rules.players):
        survey.first = seat
        worth = round_worth(rules, state, survey) + timer_worth(rules, state, survey, seat)
        if seat == 0 or worth > most:
            best = seat
            most = worth
    return best
