"""Buying buildings and developments."""

from ...compiled.events import emit
from ...compiled.jit import Record, inlined
from ...compiled.script import Script
from ...compiled.sets import count, only
from ..terms import BUILDING_DECK, DEVELOPMENT_DECK, FINANCE, Cause, Kind, Phase
from .buildings import buildings_forbidden
from .conditions import update_conditions
from .decks import any_card, draw, put_under
from .developments import receive_development
from .dice import actor_passes


@inlined
def open_decks(rules: Record, state: Record) -> int:
    """The set of decks that a buyer may choose."""
    decks = only(DEVELOPMENT_DECK) if state.deck_size[DEVELOPMENT_DECK] > 0 else 0
    may_build = rules.errata != 0 or count(state.buildings) < rules.building_spaces
    if may_build and state.deck_size[BUILDING_DECK] > 0 and not buildings_forbidden(rules, state):
        decks |= only(BUILDING_DECK)
    return decks


@inlined
def shop(rules: Record, state: Record, script: Script) -> bool:
    """Returns whether the action is over."""
    if actor_passes(rules, state, FINANCE, rules.main_street_target, script):
        state.phase = Phase.DECK
        return False
    return True


@inlined
def take_card(rules: Record, state: Record, deck: int, script: Script) -> bool:
    """Returns whether the action is over."""
    card = draw(state, deck, script)
    emit(state, Kind.DRAW, state.actor, any_card(deck, card))
    if not actor_passes(rules, state, rules.card_ability[deck, card], rules.card_target[deck, card], script):
        # Ruling 9: a failure puts the card under its deck.
        put_under(state, deck, card)
        emit(state, Kind.DISCARD, state.actor, any_card(deck, card), cause=Cause.FAILED_TEST)
        return True
    if deck == DEVELOPMENT_DECK:
        return receive_development(rules, state, card)
    state.buildings |= only(card)
    emit(state, Kind.BUILD, state.actor, card)
    update_conditions(rules, state)
    if count(state.buildings) <= rules.building_spaces:
        return True
    # Ruling 10: the builder discards one, perhaps the new one.
    state.phase = Phase.DISCARD_BUILDING
    return False
