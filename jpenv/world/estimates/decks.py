"""What buildings and developments would do, and what the decks may bring."""

from ...compiled.jit import Record, compiled
from ...compiled.primitives import count, lowest, only, without_lowest
from ..knowledge import possible_top_cards
from ..rules.cards import step_for
from ..rules.dice import chance, chance_with, working_developments
from ..terms import DANGER_DECK, NUM_ABILITIES

# The test on which abilities are compared: two dice pass it 42% of the time, and three 84%.
TYPICAL_TARGET = 8


@compiled
def card_chance(rules: Record, state: Record, seat: int, deck: int, card: int) -> float:
    return chance(rules, state, seat, rules.card_ability[deck, card], rules.card_target[deck, card])


@compiled
def deck_chance(rules: Record, state: Record, seat: int, deck: int) -> float:
    """The chance of acquiring the top card, averaged over the cards that it may be."""
    cards = possible_top_cards(state, deck)
    rest = cards
    total = 0.0
    while rest:
        total += card_chance(rules, state, seat, deck, lowest(rest))
        rest = without_lowest(rest)
    return total / max(count(cards), 1)


@compiled
def best_chance(rules: Record, state: Record, ability: int, target: int) -> float:
    best = 0.0
    for seat in range(rules.players):
        best = max(best, chance(rules, state, seat, ability, target))
    return best


@compiled
def building_yield(rules: Record, state: Record, building: int) -> float:
    """The entertainment that the best seat for it expects from one use, conditions and gates aside."""
    best = 0.0
    for seat in range(rules.players):
        passing = chance(rules, state, seat, rules.use_ability[building], rules.use_target[building])
        best = max(best, passing * step_for(rules, state, seat, building))
    return best


@compiled
def helped_ability(rules: Record, card: int) -> int:
    """The first ability that a development helps with, or -1."""
    for ability in range(NUM_ABILITIES):
        if (rules.giving_bonus[ability] | rules.giving_die[ability] | rules.giving_reroll[ability]) & only(
            card
        ):
            return ability
    return -1


@compiled
def boost(rules: Record, state: Record, seat: int, card: int) -> float:
    """What a working development adds to a seat's chance on a typical test, whether or not it holds it."""
    ability = helped_ability(rules, card)
    others = working_developments(state, seat) & ~only(card)
    if ability < 0:
        return 0.0
    without = chance_with(rules, state, seat, ability, TYPICAL_TARGET, others)
    return chance_with(rules, state, seat, ability, TYPICAL_TARGET, others | only(card)) - without


@compiled
def next_card_danger(rules: Record, state: Record) -> float:
    """By how much the top danger card raises danger at once, averaged over the cards that it may be."""
    cards = possible_top_cards(state, DANGER_DECK)
    rest = cards
    total = 0
    while rest:
        total += rules.raised_danger[lowest(rest)]
        rest = without_lowest(rest)
    return total / max(count(cards), 1)


@compiled
def share_raising_by(rules: Record, state: Record, steps: int) -> float:
    """The chance that the top danger card raises danger by at least so many steps."""
    cards = possible_top_cards(state, DANGER_DECK)
    rest = cards
    found = 0
    while rest:
        found += 1 if rules.raised_danger[lowest(rest)] >= steps else 0
        rest = without_lowest(rest)
    return found / max(count(cards), 1)
