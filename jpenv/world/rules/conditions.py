"""The conditions on buildings and developments."""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.sets import count, first_n, lowest, only, without_lowest
from ..terms import DEVELOPMENT_DECK, MAX_PLAYERS, Measure


@compiled
def holds(
    rules: Record, deck: int, card: int, park: int, entertainment: int, buildings: int, developments: int
) -> bool:
    """Whether a card's condition would hold, with these tiles, this level and so many cards in play."""
    for alternative in range(rules.num_alternatives[deck, card]):
        for part in range(rules.num_parts[deck, card, alternative]):
            measure = rules.part_measure[deck, card, alternative, part]
            if measure == Measure.TILES:
                reached = count(park & rules.part_tiles[deck, card, alternative, part])
            elif measure == Measure.ENTERTAINMENT:
                reached = entertainment
            else:
                reached = buildings if measure == Measure.BUILDINGS else developments
            if reached < rules.part_minimum[deck, card, alternative, part]:
                break
        else:
            return True
    return rules.num_alternatives[deck, card] == 0


@inlined
def held_developments(state: Record) -> int:
    held = 0
    for seat in range(MAX_PLAYERS):
        held |= state.developments[seat]
    return held


@compiled
def met_with(rules: Record, state: Record, deck: int, cards: int, park: int) -> int:
    """Those of the cards whose condition would hold if the park had these tiles."""
    buildings = count(state.buildings)
    developments = count(held_developments(state))
    rest = cards & rules.conditional[deck]
    while rest:
        if not holds(rules, deck, lowest(rest), park, state.entertainment, buildings, developments):
            cards &= ~only(lowest(rest))
        rest = without_lowest(rest)
    return cards


@compiled
def update_conditions(rules: Record, state: Record) -> None:
    """Due after each change to the park, the entertainment level or the cards in play."""
    for deck in range(DEVELOPMENT_DECK + 1):
        state.met[deck] = met_with(rules, state, deck, first_n(rules.num_cards[deck]), state.park)
