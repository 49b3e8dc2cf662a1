"""What a round can bring, how to divide its work among the seats, and who holds the Hammond marker.

What the team can expect from a round, given who goes where and who starts. The seats are followed in order.
Counts of tiles are expected values, and so need not be whole.
"""

from jpenv.compiled.jit import Record, compiled, inlined
from jpenv.compiled.primitives import count, has, lowest, only, without_lowest
from jpenv.world.api import (
    BUILDING_DECK,
    CARNIVORE,
    DANGER_CARD,
    DIG_SITE,
    FIRST_ENCLOSURE,
    HERBIVORE,
    LABORATORY,
    MAIN_STREET,
    MAX_PENS,
    NOWHERE,
    clockwise,
    free_spaces,
    timer_chance,
    timer_favourite,
)

from .survey import W, timer_worth

_MOST_PASSES = 3
_SLIGHT = 1e-6


@inlined
def _as_chance(amount: float) -> float:
    return min(max(amount, 0.0), 1.0)


@compiled
def round_worth(rules: Record, state: Record, survey: Record) -> float:
    """For the markers in `survey.space`, with `survey.first` holding the Hammond marker."""
    kept = survey.kept
    fed_diet = survey.research_diet
    other_diet = CARNIVORE + HERBIVORE - fed_diet
    # Tiles that the plan does not use take up no room if they can be swapped out.
    filling = kept if rules.errata else -1
    clutter = count(state.bottom_row & filling & ~kept)
    dug = float(count(state.bottom_row & kept))
    undug = float(survey.to_dig)
    feed = float(count(state.bottom_row & kept & rules.diet_tiles[fed_diet]))
    fed = float(count(state.top_row & kept & rules.diet_tiles[fed_diet]))
    others = float(count(state.top_row & kept & rules.diet_tiles[other_diet]))
    tile_worth = 0.0
    worth = 0.0
    cleared = 0.0
    penned = 0.0
    steps = 0.0
    shopping = 1.0
    for turn in range(rules.players):
        seat = clockwise(rules, survey.first, turn)
        space = survey.space[seat]
        if space == NOWHERE:
            continue
        is_open = cleared if has(survey.closed, space) else 1.0
        passing = is_open * survey.chance[seat, space]
        gain = is_open * survey.gain[seat, space]
        if space == DIG_SITE:
            room = _as_chance(rules.row_tiles - dug - clutter)
            needed = _as_chance(undug)
            tile_worth += needed * (room * gain + (1 - room) * is_open * survey.swap_gain[seat, space])
            moved = needed * room * passing if survey.wanted else 0.0
            dug = dug + moved
            undug = undug - moved
        elif space == LABORATORY:
            room = _as_chance(rules.row_tiles - fed - others)
            stock = _as_chance(dug)
            tile_worth += stock * (room * gain + (1 - room) * is_open * survey.swap_gain[seat, space])
            moved = stock * room * passing
            alike = min(moved, feed)
            dug = dug - moved
            feed = feed - alike
            fed = fed + alike
            others = others + moved - alike
        elif space < FIRST_ENCLOSURE or has(state.filled, space - FIRST_ENCLOSURE):
            worth += gain * shopping if space == MAIN_STREET else gain
            shopping *= W.second_shopper if space == MAIN_STREET else 1.0
            cleared += passing if space == DANGER_CARD else 0.0
        elif space < rules.first_building_space:
            pens = rules.pens[space - FIRST_ENCLOSURE]
            fed_ready = _as_chance(fed - pens + 1)
            others_ready = _as_chance(others - pens + 1)
            fed_gain = fed_ready * survey.batch_gain[seat, fed_diet, pens]
            others_gain = others_ready * survey.batch_gain[seat, other_diet, pens]
            if fed_gain > others_gain:
                moved = fed_ready * survey.batch_chance[seat, fed_diet, pens]
                fed -= moved * pens
            else:
                moved = others_ready * survey.batch_chance[seat, other_diet, pens]
                others -= moved * pens
            tile_worth = tile_worth + max(fed_gain, others_gain)
            penned = max(penned, moved)
        else:
            building = space - rules.first_building_space
            step = float(survey.steps[seat, building])
            before = (
                min(max(survey.headroom - steps, 0.0), step)
                if has(state.met[BUILDING_DECK], building)
                else 0.0
            )
            after = min(max(survey.next_headroom - steps, 0.0), step)
            steps += passing * (before + penned * (after - before))
    # The rows that the next round starts with
    tile_worth += W.stocked * min(dug, 1.0) + W.well_stocked * min(dug, 2.0)
    tile_worth -= W.crowded * _as_chance(fed + others - rules.row_tiles + 1) * _as_chance(dug + undug)
    return worth + survey.tile_urgency * tile_worth + survey.step_worth * steps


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
