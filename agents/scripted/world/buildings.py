"""What buildings are worth. A building's rate is the entertainment that the team counts on from one use."""

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.sets import count, has, lowest, without_lowest
from jpenv.world.api import (
    BUILDING_DECK,
    NUM_GROUPS,
    building_yield,
    card_chance,
    held_developments,
    holds,
    missing_entertainment,
    missing_of_group,
    possible_top_cards,
)

from .survey import NEVER
from .weights import W

# A condition on the level is of use only if it holds this far before the mission's.
_LAST_STEPS = 3
# Discarding a building costs the teammate on it an action.
_AWAITED = 1.5


@compiled
def prospect(rules: Record, state: Record, survey: Record, deck: int, card: int) -> float:
    """How far a card can be counted on: fully if its condition holds, less the further off that is."""
    if has(state.met[deck], card):
        return 1.0
    developments = count(held_developments(state))
    park = survey.kept
    if holds(rules, deck, card, park, state.entertainment, count(state.buildings), developments):
        return W.soon
    for group in range(NUM_GROUPS):
        if missing_of_group(rules, survey.kept, group):
            park |= rules.group_tiles[group]
    level = rules.wanted_entertainment - _LAST_STEPS
    return W.later if holds(rules, deck, card, park, level, rules.building_spaces, developments) else 0.0


@compiled
def _rate(rules: Record, state: Record, survey: Record, building: int) -> float:
    counted = prospect(rules, state, survey, BUILDING_DECK, building)
    if has(rules.single_use, building):
        counted *= W.single_use
    return counted * building_yield(rules, state, building) if counted else 0.0


@compiled
def _best_three(survey: Record, rate: float) -> tuple[float, float, float]:
    first = survey.rates[0]
    second = survey.rates[1]
    third = survey.rates[2]
    return max(first, rate), max(second, min(first, rate)), max(third, min(second, rate))


@compiled
def park_rate(survey: Record, new_rate: float) -> float:
    """The entertainment that a round's uses bring, were there one more building."""
    first, second, third = _best_three(survey, new_rate)
    return first + W.second * second + W.third * third


@compiled
def value_park(rules: Record, state: Record, survey: Record) -> None:
    rest = state.buildings
    survey.best_building = -1
    while rest:
        rate = _rate(rules, state, survey, lowest(rest))
        if rate > survey.rates[0]:
            survey.best_building = lowest(rest)
        survey.rates[0], survey.rates[1], survey.rates[2] = _best_three(survey, rate)
        rest = without_lowest(rest)
    survey.step_worth = survey.fun_urgency * W.step / (park_rate(survey, 0.0) + W.step_rate)


@compiled
def uses_left(rules: Record, state: Record, rate: float) -> float:
    return missing_entertainment(rules, state) / (rate + W.least_rate)


@compiled
def value_building_deck(rules: Record, state: Record, survey: Record) -> None:
    rest = possible_top_cards(state, BUILDING_DECK)
    uses = uses_left(rules, state, park_rate(survey, 0.0))
    while rest and uses:
        saved = uses - uses_left(rules, state, park_rate(survey, _rate(rules, state, survey, lowest(rest))))
        survey.building_worth[lowest(rest)] = W.build * survey.fun_urgency * saved
        rest = without_lowest(rest)


@compiled
def building_deck_gain(rules: Record, state: Record, survey: Record, seat: int) -> float:
    cards = possible_top_cards(state, BUILDING_DECK)
    rest = cards
    total = 0.0
    while rest:
        if survey.building_worth[lowest(rest)] > 0:
            total += survey.building_worth[lowest(rest)] * card_chance(
                rules, state, seat, BUILDING_DECK, lowest(rest)
            )
        rest = without_lowest(rest)
    return total / max(count(cards), 1)


@compiled
def worst_building(rules: Record, state: Record, survey: Record) -> int:
    worst = -1
    least = NEVER
    rest = state.buildings
    while rest:
        rate = _rate(rules, state, survey, lowest(rest))
        for seat in range(rules.players):
            if state.marker[seat] == rules.first_building_space + lowest(rest):
                rate *= _AWAITED
        if rate < least:
            worst = lowest(rest)
            least = rate
        rest = without_lowest(rest)
    return worst
