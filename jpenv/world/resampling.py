"""Draws afresh what the seats cannot know: the order of the unseen cards."""

from ..compiled.jit import Record, compiled
from ..compiled.sets import lowest, without_lowest
from .rules.decks import shuffle_unseen, unseen_cards
from .terms import NUM_DECKS


@compiled
def resample(rules: Record, state: Record, seat: int) -> None:
    for deck in range(NUM_DECKS):
        # Sorted first, so that the true order leaves no trace.
        cards = unseen_cards(state, deck)
        for place in range(state.unseen[deck]):
            state.deck[deck, place] = lowest(cards)
            cards = without_lowest(cards)
        shuffle_unseen(state, deck)
