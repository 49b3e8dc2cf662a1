"""What each seat could gain on each space, if the tiles and the room for it are there when it acts."""

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.primitives import has, lowest, only, without_lowest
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
    NUM_DIETS,
    RESEARCH,
    TRADE_ZONE,
    buildings_forbidden,
    card_chance,
    chance,
    easiest,
    entertainment_cap,
    highest_defence,
    loose_tiles,
    met_with,
    open_decks,
    step_for,
)

from .cards import best_trade, building_deck_gain, development_deck_gain
from .survey import W, neutralise_worth, recage_worth
from .tiles import best_tile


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
