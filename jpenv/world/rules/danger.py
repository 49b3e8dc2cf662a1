"""Danger cards, the timer and the end of a round."""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.script import Script
from ...compiled.sets import has, lowest, only, without_lowest
from ..terms import DANGER_DECK, GREY_ICON, TIMER_ICONS
from .conditions import update_conditions
from .decks import draw, put_under
from .dice import actor_passes, chance_with, passes_with, working_developments
from .laboratory import return_to_bag


@inlined
def is_lost(rules: Record, state: Record) -> bool:
    return state.danger >= rules.danger_limit


@inlined
def raise_danger(rules: Record, state: Record, steps: int) -> None:
    state.danger = min(state.danger + steps, rules.danger_limit)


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
        put_under(state, DANGER_DECK, card)
        card = draw(state, DANGER_DECK, script)
    if has(rules.continuous_cards, card):
        state.continuous = only(card)
    else:
        put_under(state, DANGER_DECK, card)
    raise_danger(rules, state, rules.raised_danger[card])
    state.escaped |= state.park & rules.escaping[card]
    if has(rules.emptying_bottom_row, card):
        return_to_bag(rules, state, state.bottom_row, script)
    if has(rules.emptying_top_row, card):
        return_to_bag(rules, state, state.top_row, script)
    if rules.lost_entertainment[card]:
        state.entertainment = max(state.entertainment - rules.lost_entertainment[card], 1)
        update_conditions(rules, state)


@compiled
def play_timer_phase(rules: Record, state: Record, script: Script) -> None:
    # Ruling 17: the toll is counted first, so what this round's card brings costs nothing until the next.
    toll = escape_toll(rules, state.escaped) + card_toll(rules, state)
    icon = timer_icon(state)
    holder = state.hammond
    if icon == GREY_ICON:
        # Ruling 16: no roll, and no step of danger for failing one.
        _play_danger_card(rules, state, script)
        toll += rules.harder_sixth_round
    elif not passes_with(
        rules,
        state,
        holder,
        rules.timer_ability[icon],
        rules.timer_target,
        _timer_helps(rules, state, holder),
        script,
    ):
        raise_danger(rules, state, 1)
        if not is_lost(rules, state):
            _play_danger_card(rules, state, script)
    raise_danger(rules, state, toll)
