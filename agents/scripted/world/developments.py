"""What each development is worth in each seat's hands."""

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.sets import count, has, lowest, only, without_lowest
from jpenv.world.api import (
    DEFENCE,
    DEVELOPMENT_DECK,
    FINANCE,
    NUM_ABILITIES,
    RESEARCH,
    TYPICAL_TARGET,
    card_chance,
    chance,
    chance_with,
    development_limit,
    held_by_others,
    held_developments,
    helped_ability,
    holder_of,
    possible_top_cards,
    working_developments,
)

from .buildings import park_rate, prospect, uses_left
from .survey import NEVER
from .weights import W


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
    """Those that are held, and those that may be on top of the deck."""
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
