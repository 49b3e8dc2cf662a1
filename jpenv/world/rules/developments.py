"""Holding, trading and discarding developments."""

from ...compiled.events import emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.sets import count, lowest, only
from ..terms import DEVELOPMENT_DECK, MAX_CARDS, NOBODY, NUM_MEDALS, Kind, Phase
from .conditions import held_developments, update_conditions
from .decks import any_card, put_under


@inlined
def development_limit(rules: Record, state: Record) -> int:
    limit = 1
    for medal in range(NUM_MEDALS):
        limit += 1 if state.entertainment >= rules.medal_space[medal] else 0
    return limit if rules.errata else MAX_CARDS


@compiled
def receive_development(rules: Record, state: Record, card: int) -> bool:
    """Gives it to the actor. Returns whether the action is over, which it is unless a discard is due."""
    state.developments[state.actor] |= only(card)
    emit(state, Kind.DEVELOP, state.actor, card)
    update_conditions(rules, state)
    # Ruling 15: the limit is enforced only here, on receiving a card.
    if count(state.developments[state.actor]) <= development_limit(rules, state):
        return True
    state.phase = Phase.DISCARD_DEVELOPMENT
    state.seat = state.actor
    return False


@inlined
def discard_development(rules: Record, state: Record, card: int) -> None:
    state.developments[state.actor] &= ~only(card)
    put_under(state, DEVELOPMENT_DECK, card)
    emit(state, Kind.DISCARD, state.actor, any_card(DEVELOPMENT_DECK, card))
    update_conditions(rules, state)


@inlined
def held_by_others(state: Record, seat: int) -> int:
    return held_developments(state) & ~state.developments[seat]


@compiled
def holder_of(rules: Record, state: Record, card: int) -> int:
    for seat in range(rules.players):
        if state.developments[seat] & only(card):
            return seat
    return NOBODY


@inlined
def ask(rules: Record, state: Record, card: int) -> None:
    state.asked = only(card)
    # Ruling 14: the holder answers in a step of their own.
    state.phase = Phase.CONSENT
    state.seat = holder_of(rules, state, card)


@inlined
def answer(rules: Record, state: Record, accepted: bool) -> bool:
    """Returns whether the action is over."""
    card = lowest(state.asked)
    state.asked = 0
    # Ruling 6: a refusal ends the action and changes nothing.
    if not accepted:
        return True
    state.developments[state.seat] &= ~only(card)
    return receive_development(rules, state, card)
