"""The columns for an action that gains, trades or discards a card."""

from ....compiled.jit import Record, compiled
from ....compiled.sets import count, has, lowest, only, without_lowest
from ...analysis.attempts import NO_CARD, Job
from ...analysis.decks import boost, building_yield, card_chance, deck_chance, helped_ability
from ...knowledge import possible_top_cards
from ...rules.conditions import met_with
from ...rules.developments import held_by_others, holder_of
from ...rules.main_street import open_decks
from ...terms import BUILDING_DECK, DEFENCE, DEVELOPMENT_DECK, FINANCE, RESEARCH
from .columns import PERCENT, TENTHS, rounded


@compiled
def _in_prospect(rules: Record, state: Record, deck: int, cards: int) -> int:
    """The cards whose condition holds once the laboratory's tiles are in the park."""
    return met_with(rules, state, deck, cards, state.park | state.top_row | state.bottom_row)


@compiled
def _expected_from_deck(rules: Record, state: Record, seat: int, deck: int) -> float:
    cards = possible_top_cards(state, deck)
    rest = _in_prospect(rules, state, deck, cards)
    total = 0.0
    while rest:
        card = lowest(rest)
        gain = (
            building_yield(rules, state, card) if deck == BUILDING_DECK else boost(rules, state, seat, card)
        )
        total += gain * card_chance(rules, state, seat, deck, card)
        rest = without_lowest(rest)
    return total / max(count(cards), 1)


@compiled
def _trade_boost(rules: Record, state: Record, seat: int, card: int) -> float:
    if not _in_prospect(rules, state, DEVELOPMENT_DECK, only(card)):
        return 0.0
    return boost(rules, state, seat, card) - boost(rules, state, holder_of(rules, state, card), card)


@compiled
def _best_trade(rules: Record, state: Record, seat: int) -> int:
    best = NO_CARD
    most = -2.0
    rest = held_by_others(state, seat)
    while rest:
        gain = _trade_boost(rules, state, seat, lowest(rest))
        if gain > most:
            best = lowest(rest)
            most = gain
        rest = without_lowest(rest)
    return best


@compiled
def _write_development(rules: Record, state: Record, seat: int, card: int, row: Record) -> None:
    """It reads the context, which is already in the row."""
    ability = helped_ability(rules, card)
    rest = state.buildings
    if ability < 0:
        return
    row.dice = rules.dice[state.employee[seat], ability]
    if ability == FINANCE:
        row.boost_uses = row.to_dig
    elif ability == RESEARCH:
        row.boost_uses = row.to_research
    elif ability == DEFENCE:
        row.boost_uses = row.to_pen
    while rest:
        row.boost_uses += rules.use_ability[lowest(rest)] == ability
        rest = without_lowest(rest)


@compiled
def write_card_facts(rules: Record, state: Record, attempt: Record, row: Record) -> None:
    job = attempt.job
    seat = attempt.seat
    card = attempt.card
    decks = open_decks(rules, state) if job == Job.SHOP else 0
    if job == Job.TAKE_BUILDING or has(decks, BUILDING_DECK):
        row.build_chance = rounded(PERCENT * deck_chance(rules, state, seat, BUILDING_DECK))
        row.new_yield = rounded(TENTHS * _expected_from_deck(rules, state, seat, BUILDING_DECK))
    if job == Job.TAKE_DEVELOPMENT or has(decks, DEVELOPMENT_DECK):
        row.boost = rounded(PERCENT * _expected_from_deck(rules, state, seat, DEVELOPMENT_DECK))
    if job == Job.DISCARD_BUILDING and _in_prospect(rules, state, BUILDING_DECK, only(card)):
        row.new_yield = rounded(-TENTHS * building_yield(rules, state, card))
    if job == Job.DISCARD_DEVELOPMENT:
        if _in_prospect(rules, state, DEVELOPMENT_DECK, only(card)):
            row.boost = rounded(-PERCENT * boost(rules, state, seat, card))
        row.extra_steps = -rules.extra_entertainment[card]
        _write_development(rules, state, seat, card, row)
    if job == Job.TRADE:
        card = _best_trade(rules, state, seat) if card == NO_CARD else card
        if card != NO_CARD:
            row.boost = rounded(PERCENT * _trade_boost(rules, state, seat, card))
            row.extra_steps = rules.extra_entertainment[card]
            _write_development(rules, state, seat, card, row)
