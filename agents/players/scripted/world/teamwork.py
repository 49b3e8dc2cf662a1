"""What each seat could gain on each space, how to divide a round's work, and who holds the Hammond marker.

The seats are followed in order. Counts of tiles are expected values, and so need not be whole.
"""

from jpenv.compiled.jit import Record, compiled, inlined
from jpenv.compiled.primitives import count, has, lowest, only, without_lowest
from jpenv.world.api import (
    BUILDING_DECK,
    CARNIVORE,
    DANGER_CARD,
    DANGER_DECK,
    DEFENCE,
    DEVELOPMENT_DECK,
    DIG_SITE,
    FINANCE,
    FIRST_ENCLOSURE,
    HERBIVORE,
    LABORATORY,
    MAIN_STREET,
    MAX_PENS,
    NOWHERE,
    NUM_DIETS,
    RESEARCH,
    TRADE_ZONE,
    buildings_forbidden,
    card_chance,
    chance,
    clockwise,
    easiest,
    entertainment_cap,
    free_spaces,
    highest_defence,
    loose_tiles,
    met_with,
    open_decks,
    step_for,
    timer_chance,
    timer_favourite,
)

from .cards import best_trade, building_deck_gain, development_deck_gain
from .survey import W, neutralise_worth, recage_worth, timer_worth
from .tiles import best_tile

_MOST_PASSES = 3
_SLIGHT = 1e-6


@compiled
def best_deck(rules: Record, state: Record, survey: Record, seat: int) -> tuple[int, float]:
    """Among the open ones, with the gain."""
    decks = open_decks(rules, state)
    building = building_deck_gain(rules, state, survey, seat) if has(decks, BUILDING_DECK) else -1.0
    development = development_deck_gain(rules, state, survey, seat) if has(decks, DEVELOPMENT_DECK) else -1.0
    return BUILDING_DECK if building > development else DEVELOPMENT_DECK, max(building, development, 0.0)


@compiled
def _value_rows(rules: Record, state: Record, survey: Record, seat: int) -> None:
    for space, ability, tiles in (
        (DIG_SITE, FINANCE, state.dig_site),
        (LABORATORY, RESEARCH, state.bottom_row),
    ):
        _, passing, gain = best_tile(rules, state, seat, ability, tiles, survey.worth)
        survey.chance[seat, space] = passing
        survey.gain[seat, space] = gain
        survey.swap_gain[seat, space] = best_tile(rules, state, seat, ability, tiles, survey.swap_worth)[2]
    if survey.wanted and not state.bottom_row & survey.kept:
        # For a tile that a teammate digs up first.
        passing = chance(
            rules, state, seat, RESEARCH, rules.research[lowest(easiest(rules.dig, survey.wanted))]
        )
        survey.chance[seat, LABORATORY] = passing
        survey.gain[seat, LABORATORY] = passing * W.research


@compiled
def _look_ahead(rules: Record, state: Record, survey: Record) -> None:
    """Guesses which tiles move this round, and what that opens for the buildings."""
    rest = state.bottom_row
    most = 0.0
    while rest:
        if survey.worth[lowest(rest)] > most:
            most = survey.worth[lowest(rest)]
            survey.research_diet = CARNIVORE if has(rules.diet_tiles[CARNIVORE], lowest(rest)) else HERBIVORE
        rest = without_lowest(rest)
    park = state.park
    most = 0.0
    for seat in range(rules.players):
        for diet in range(NUM_DIETS):
            for pens in range(1, MAX_PENS + 1):
                tiles = survey.batch_tiles[seat, diet, pens]
                if survey.batch_gain[seat, diet, pens] > most and not tiles & ~state.top_row:
                    park = state.park | tiles
                    most = survey.batch_gain[seat, diet, pens]
    survey.next_usable = met_with(rules, state, BUILDING_DECK, state.buildings, park)
    level = state.entertainment
    wanted = rules.wanted_entertainment
    survey.headroom = max(min(entertainment_cap(rules, state.park), wanted) - level, 0)
    survey.next_headroom = max(min(entertainment_cap(rules, park), wanted) - level, 0)
    if state.continuous:
        survey.closed = rules.closed_spaces[lowest(state.continuous)]
        if buildings_forbidden(rules, state):
            survey.closed |= ~(only(rules.first_building_space) - 1)


@compiled
def value_linked_spaces(rules: Record, state: Record, survey: Record) -> None:
    """The spaces on which the order of acting matters."""
    _look_ahead(rules, state, survey)
    relief = neutralise_worth(rules, state, survey) if state.continuous else 0.0
    for seat in range(rules.players):
        _value_rows(rules, state, survey, seat)
        if state.continuous:
            passing = card_chance(rules, state, seat, DANGER_DECK, lowest(state.continuous))
            survey.chance[seat, DANGER_CARD] = passing
            survey.gain[seat, DANGER_CARD] = passing * relief
        rest = survey.next_usable if survey.next_headroom else 0
        while rest:
            space = rules.first_building_space + lowest(rest)
            passing = chance(
                rules, state, seat, rules.use_ability[lowest(rest)], rules.use_target[lowest(rest)]
            )
            survey.chance[seat, space] = passing
            survey.steps[seat, lowest(rest)] = step_for(rules, state, seat, lowest(rest))
            rest = without_lowest(rest)


@compiled
def value_other_spaces(rules: Record, state: Record, survey: Record, seat: int) -> None:
    shopping = chance(rules, state, seat, FINANCE, rules.main_street_target)
    survey.gain[seat, MAIN_STREET] = shopping * best_deck(rules, state, survey, seat)[1]
    survey.gain[seat, TRADE_ZONE] = best_trade(rules, state, survey, seat)[1]
    for enclosure in range(rules.num_enclosures if state.escaped else 0):
        loose = loose_tiles(state, enclosure)
        if loose:
            passing = chance(rules, state, seat, DEFENCE, highest_defence(rules, loose))
            survey.gain[seat, FIRST_ENCLOSURE + enclosure] = passing * recage_worth(rules, survey, loose)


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
