"""What buildings are worth, and each development in each seat's hands.

A building's rate is the entertainment that the team counts on from one use.
"""

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.primitives import count, has, lowest, only, without_lowest
from jpenv.world.api import (
    BUILDING_DECK,
    DEFENCE,
    DEVELOPMENT_DECK,
    FINANCE,
    NUM_ABILITIES,
    NUM_GROUPS,
    RESEARCH,
    TYPICAL_TARGET,
    building_yield,
    card_chance,
    chance,
    chance_with,
    development_limit,
    held_by_others,
    held_developments,
    helped_ability,
    holder_of,
    holds,
    missing_entertainment,
    missing_of_group,
    possible_top_cards,
    working_developments,
)

from .survey import NEVER, W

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


@compiled
def _count_tests(rules: Record, state: Record, survey: Record) -> None:
    """Roughly how many rolls in each ability the game still has, and how good each seat is at them."""
    unresearched = survey.to_dig + count(survey.kept & state.bottom_row)
    unpenned = unresearched + count(survey.kept & state.top_row)
    for ability in range(NUM_ABILITIES):
        survey.tests[ability] = W.any_tests
        for seat in range(rules.players):
            survey.skill[seat, ability] = chance(rules, state, seat, ability, TYPICAL_TARGET)
    survey.tests[FINANCE] += W.finance_tests * survey.to_dig
    survey.tests[RESEARCH] += unresearched
    survey.tests[DEFENCE] += W.defence_tests * unpenned + W.recage_tests
    if survey.best_building >= 0:
        uses = uses_left(rules, state, park_rate(survey, 0.0))
        survey.tests[rules.use_ability[survey.best_building]] += W.building_tests * uses


@compiled
def _help_with_tests(
    rules: Record, state: Record, survey: Record, seat: int, card: int, ability: int
) -> float:
    helps = working_developments(state, seat)
    other = chance_with(rules, state, seat, ability, TYPICAL_TARGET, helps ^ only(card))
    without = min(other, survey.skill[seat, ability])
    with_it = max(other, survey.skill[seat, ability])
    # The better a seat is at a test, the more often it is the one that takes it.
    worth = survey.tests[ability] * (with_it - without) * (1 + W.convex * (with_it + without))
    for teammate in range(rules.players):
        if teammate != seat and survey.skill[teammate, ability] > with_it:
            worth *= W.backup
    return worth


@compiled
def _help_with_steps(rules: Record, state: Record, survey: Record, seat: int, card: int) -> float:
    building = survey.best_building
    passing = 0.5
    rate = park_rate(survey, 0.0)
    if building >= 0:
        passing = chance(rules, state, seat, rules.use_ability[building], rules.use_target[building])
    faster = rate + passing * rules.extra_entertainment[card]
    return W.extra_step * passing * (uses_left(rules, state, rate) - uses_left(rules, state, faster))


@compiled
def worst_development(state: Record, survey: Record, seat: int) -> int:
    worst = -1
    least = NEVER
    rest = state.developments[seat]
    while rest:
        if survey.development_worth[seat, lowest(rest)] < least:
            worst = lowest(rest)
            least = survey.development_worth[seat, lowest(rest)]
        rest = without_lowest(rest)
    return worst


@compiled
def value_developments(rules: Record, state: Record, survey: Record) -> None:
    """Values the developments that are held, and those that may be on top of the deck."""
    _count_tests(rules, state, survey)
    cards = held_developments(state) | possible_top_cards(state, DEVELOPMENT_DECK)
    rest = cards
    while rest:
        card = lowest(rest)
        ability = helped_ability(rules, card)
        counted = survey.development_urgency * prospect(rules, state, survey, DEVELOPMENT_DECK, card)
        for seat in range(rules.players):
            worth = _help_with_tests(rules, state, survey, seat, card, ability) if ability >= 0 else 0.0
            if rules.extra_entertainment[card]:
                worth += _help_with_steps(rules, state, survey, seat, card)
            survey.development_worth[seat, card] = counted * worth
        rest = without_lowest(rest)
    for seat in range(rules.players):
        if count(state.developments[seat]) >= development_limit(rules, state):
            survey.discard_cost[seat] = survey.development_worth[seat, worst_development(state, survey, seat)]
        for card in range(rules.num_cards[DEVELOPMENT_DECK]):
            if has(cards, card):
                passed_on = survey.development_worth[seat, card] - survey.discard_cost[seat] - W.pass_on
                survey.resale[card] = max(survey.resale[card], passed_on)


@compiled
def development_deck_gain(rules: Record, state: Record, survey: Record, seat: int) -> float:
    cards = possible_top_cards(state, DEVELOPMENT_DECK)
    rest = cards
    total = 0.0
    while rest:
        card = lowest(rest)
        worth = max(survey.development_worth[seat, card], survey.resale[card]) - survey.discard_cost[seat]
        if worth > 0:
            total += worth * card_chance(rules, state, seat, DEVELOPMENT_DECK, card)
        rest = without_lowest(rest)
    return total / max(count(cards), 1)


@compiled
def trade_gain(rules: Record, state: Record, survey: Record, receiver: int, card: int) -> float:
    gain = survey.development_worth[receiver, card] - survey.discard_cost[receiver]
    return W.trade * (gain - survey.development_worth[holder_of(rules, state, card), card])


@compiled
def best_trade(rules: Record, state: Record, survey: Record, seat: int) -> tuple[int, float]:
    """The card to ask for and the gain; or -1 if no trade helps the team."""
    best = -1
    most = 0.0
    rest = held_by_others(state, seat)
    while rest:
        gain = trade_gain(rules, state, survey, seat, lowest(rest))
        if gain > most:
            best = lowest(rest)
            most = gain
        rest = without_lowest(rest)
    return best, most
