"""Danger cards, the timer and the end of a round."""

from ...compiled.events import because, emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import has, lowest, only, without_lowest
from ...compiled.script import Script
from ..terms import CARD_CAUSES, DANGER_DECK, GREY_ICON, TIMER_ICONS, Cause, Kind
from .cards import update_conditions
from .decks import draw, put_under
from .dice import actor_passes, chance_with, passes_with, working_developments
from .dinosaurs import return_to_bag


@inlined
def is_lost(rules: Record, state: Record) -> bool:
    return state.danger >= rules.danger_limit


@inlined
def raise_danger(rules: Record, state: Record, steps: int) -> None:
    level = min(state.danger + steps, rules.danger_limit)
    emit(state, Kind.DANGER, amount=level - state.danger)
    state.danger = level


@inlined
def is_closed(rules: Record, state: Record, space: int) -> bool:
    return state.continuous != 0 and has(rules.closed_spaces[lowest(state.continuous)], space)


@inlined
def neutralise(rules: Record, state: Record, script: Script) -> None:
    card = lowest(state.continuous)
    if actor_passes(
        rules, state, rules.card_ability[DANGER_DECK, card], rules.card_target[DANGER_DECK, card], script
    ):
        # Ruling 18: the card goes under its deck.
        state.continuous = 0
        emit(state, Kind.NEUTRALISE, state.actor, card)
        put_under(state, DANGER_DECK, card)


@compiled
def escape_toll(rules: Record, tiles: int) -> int:
    toll = 0
    while tiles:
        toll += rules.escape[lowest(tiles)]
        tiles = without_lowest(tiles)
    return toll


@inlined
def card_toll(rules: Record, state: Record) -> int:
    """What the continuous card adds to danger if it is still in play at the end of this round."""
    if not state.continuous:
        return 0
    return rules.danger_each_round[lowest(state.continuous)] + rules.harder_continuous


@inlined
def timer_icon(state: Record) -> int:
    """The one that the timer reaches at the end of this round."""
    return state.round_number % TIMER_ICONS


@inlined
def _timer_helps(rules: Record, state: Record, seat: int) -> int:
    # Ruling 1: with the errata, no development affects the timer.
    return 0 if rules.errata else working_developments(state, seat)


@compiled
def timer_chance(rules: Record, state: Record, seat: int) -> float:
    """The chance that no card is drawn this round, if `seat` holds the Hammond marker."""
    if timer_icon(state) == GREY_ICON:
        return 0.0
    ability = rules.timer_ability[timer_icon(state)]
    return chance_with(rules, state, seat, ability, rules.timer_target, _timer_helps(rules, state, seat))


@compiled
def _play_danger_card(rules: Record, state: Record, script: Script) -> None:
    card = draw(state, DANGER_DECK, script)
    while state.continuous and has(rules.continuous_cards, card):
        emit(state, Kind.SKIP, subject=card, cause=CARD_CAUSES + lowest(state.continuous))
        put_under(state, DANGER_DECK, card)
        card = draw(state, DANGER_DECK, script)
    emit(state, Kind.DANGER_CARD, subject=card)
    because(state, CARD_CAUSES + card)
    if has(rules.continuous_cards, card):
        state.continuous = only(card)
    else:
        put_under(state, DANGER_DECK, card)
    raise_danger(rules, state, rules.raised_danger[card])
    emit(state, Kind.ESCAPE, subject=state.park & rules.escaping[card] & ~state.escaped)
    state.escaped |= state.park & rules.escaping[card]
    if has(rules.emptying_bottom_row, card):
        return_to_bag(rules, state, state.bottom_row, script)
    if has(rules.emptying_top_row, card):
        return_to_bag(rules, state, state.top_row, script)
    if rules.lost_entertainment[card]:
        level = max(state.entertainment - rules.lost_entertainment[card], 1)
        emit(state, Kind.ENTERTAINMENT, amount=level - state.entertainment)
        state.entertainment = level
        update_conditions(rules, state)


@compiled
def play_timer_phase(rules: Record, state: Record, script: Script) -> None:
    # Ruling 17: the toll is counted first, so what this round's card brings costs nothing until the next.
    for_escapes = escape_toll(rules, state.escaped)
    for_card = card_toll(rules, state)
    icon = timer_icon(state)
    holder = state.hammond
    because(state, Cause.TIMER)
    if icon == GREY_ICON:
        # Ruling 16: no roll, and no step of danger for failing one.
        because(state, Cause.GREY_ICON)
        _play_danger_card(rules, state, script)
    elif not passes_with(
        rules,
        state,
        holder,
        rules.timer_ability[icon],
        rules.timer_target,
        _timer_helps(rules, state, holder),
        script,
    ):
        because(state, Cause.FAILED_TIMER)
        raise_danger(rules, state, 1)
        if not is_lost(rules, state):
            _play_danger_card(rules, state, script)
    because(state, Cause.ESCAPED_DINOSAURS)
    raise_danger(rules, state, for_escapes)
    if for_card:
        because(state, CARD_CAUSES + lowest(state.continuous))
        raise_danger(rules, state, for_card)
    if icon == GREY_ICON:
        because(state, Cause.HARDER_SIXTH_ROUND)
        raise_danger(rules, state, rules.harder_sixth_round)
