"""Dealing a new game."""

from ...compiled.chance import below, shuffle
from ...compiled.jit import Record, compiled
from ...compiled.sets import count, first_n, nth
from ..terms import BRONZE, BRONZE_TILES_AT_SET_UP, NUM_DECKS
from .conditions import update_conditions
from .decks import shuffle_unseen
from .laboratory import refill_dig_site
from .markers import clear_markers


@compiled
def _seat_employees(rules: Record, state: Record) -> None:
    if rules.num_teams == 0:
        for seat in range(rules.players):
            state.employee[seat] = rules.line_up[seat]
        return
    team = rules.teams[below(state, rules.num_teams)]
    for seat in range(rules.players):
        state.employee[seat] = nth(team, seat)
    shuffle(state, state.employee, rules.players)


@compiled
def _deal_dig_site(rules: Record, state: Record) -> None:
    while True:
        state.bag = first_n(rules.num_tiles)
        state.dig_site = 0
        refill_dig_site(rules, state, None)
        # Ruling 2: with the errata, it is dealt again until it shows two bronze tiles.
        if not rules.errata or count(state.dig_site & rules.medal_tiles[BRONZE]) >= BRONZE_TILES_AT_SET_UP:
            return


@compiled
def set_up(rules: Record, state: Record) -> None:
    state.round_number = 1
    state.danger = 1
    state.entertainment = 1
    clear_markers(state)
    _seat_employees(rules, state)
    _deal_dig_site(rules, state)
    for deck in range(NUM_DECKS):
        state.deck_size[deck] = state.unseen[deck] = rules.num_cards[deck]
        for card in range(rules.num_cards[deck]):
            state.deck[deck, card] = card
        shuffle_unseen(state, deck)
    update_conditions(rules, state)
    state.revealed = 0
