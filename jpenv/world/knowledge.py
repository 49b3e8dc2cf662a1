"""What the seats know, and a fresh draw of what they cannot know.

All know the same: everything but the order of the unseen cards (ruling 20).
"""

from ..compiled.jit import Record, compiled
from ..compiled.primitives import lowest, only, without_lowest
from .rules.decks import shuffle_unseen, unseen_cards
from .terms import NUM_DECKS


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
