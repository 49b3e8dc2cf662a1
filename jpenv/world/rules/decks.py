"""The three decks, what the seats know of them, and a fresh draw of the rest.

Cards leave at the top and come back at the bottom, in everyone's sight. All seats know the same: everything
but the order of the unseen cards (ruling 20).
"""

from ...compiled.header import below
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import lowest, nth, only, wide, without_lowest
from ...compiled.script import Script, pick_below
from ..terms import MAX_CARDS, NUM_DECKS


@compiled
def shuffle_unseen(state: Record, deck: int) -> None:
    for last in range(wide(state.unseen[deck]) - 1, 0, -1):
        other = below(state, last + 1)
        state.deck[deck, last], state.deck[deck, other] = state.deck[deck, other], state.deck[deck, last]


@compiled
def draw(state: Record, deck: int, script: Script) -> int:
    if script is not None:
        _stack_top_card(state, deck, script)
    card = wide(state.deck[deck, 0])
    left = wide(state.deck_size[deck]) - 1
    for place in range(left):
        state.deck[deck, place] = state.deck[deck, place + 1]
    state.deck[deck, left] = 0
    state.deck_size[deck] = left
    state.unseen[deck] = max(wide(state.unseen[deck]) - 1, 0)
    state.revealed = 1
    return card


@inlined
def _stack_top_card(state: Record, deck: int, script: Script) -> None:
    """Brings the unseen card that the script names to the top. The true order has no say in which it is."""
    if state.unseen[deck] > 0:
        card = nth(unseen_cards(state, deck), pick_below(state, script, state.unseen[deck]))
        for place in range(state.unseen[deck]):
            if state.deck[deck, place] == card:
                state.deck[deck, place] = state.deck[deck, 0]
        state.deck[deck, 0] = card


@inlined
def any_card(deck: int, card: int) -> int:
    """A card's number among those of all decks, for events."""
    return deck * MAX_CARDS + card


@inlined
def put_under(state: Record, deck: int, card: int) -> None:
    state.deck[deck, state.deck_size[deck]] = card
    state.deck_size[deck] += 1


@inlined
def unseen_cards(state: Record, deck: int) -> int:
    cards = 0
    for place in range(state.unseen[deck]):
        cards |= only(state.deck[deck, place])
    return cards


@compiled
def possible_top_cards(state: Record, deck: int) -> int:
    """As far as the players know. All are equally likely."""
    if state.unseen[deck] == 0 and state.deck_size[deck] > 0:
        return only(state.deck[deck, 0])
    return unseen_cards(state, deck)


@compiled
def resample(rules: Record, state: Record, seat: int) -> None:
    for deck in range(NUM_DECKS):
        # Sorted first, so that the true order leaves no trace.
        cards = unseen_cards(state, deck)
        for place in range(state.unseen[deck]):
            state.deck[deck, place] = lowest(cards)
            cards = without_lowest(cards)
        shuffle_unseen(state, deck)
