"""What the seats know. All know the same: everything but the order of the unseen cards (ruling 20)."""

from ..compiled.jit import Record, compiled
from ..compiled.sets import only
from .rules.decks import unseen_cards


@compiled
def possible_top_cards(state: Record, deck: int) -> int:
    """As far as the players know. All are equally likely."""
    if state.unseen[deck] == 0 and state.deck_size[deck] > 0:
        return only(state.deck[deck, 0])
    return unseen_cards(state, deck)
