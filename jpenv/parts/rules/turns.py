"""The course of a turn: which actions are legal, and which rule each one calls."""

from ...compiled.header import Status, allow, allow_set
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import wide
from ..records import SHARPENED_EACH_TURN, Phase
from .chisels import allow_cracks, allow_taking_back, crack, sharpen, take_back
from .hands import allow_completions, complete_with_bone_piles
from .items import allow_items, peek, play_item, unpeeked
from .scoring import commit_bone_piles
from .splits import allow_picks, award, next_seat, pick
from .trade import allow_purchases, allow_sales, buy_ignore_rocks, buy_piece, buy_sharpening, buy_tile, sell


@inlined
def reset_allowances(state: Record) -> None:
    state.purchases = state.ignore_rocks = state.discount = 0
    state.sales_left = state.may_save = 1


@inlined
def end_turn(rules: Record, state: Record) -> None:
    seat = wide(state.active)
    unsaved = max(state.sharp[seat] - state.may_save, 0)
    state.sharp[seat] -= unsaved
    state.dull[seat] += unsaved
    state.turn += 1
    reset_allowances(state)
    if state.slab == 0:
        state.status = Status.TERMINATED
        for _ in range(rules.players):
            commit_bone_piles(rules, state, seat)
            seat = next_seat(rules, seat)
    elif state.turn >= rules.max_turns:
        state.status = Status.TRUNCATED
    else:
        state.active = state.seat = next_seat(rules, seat)
        sharpen(rules, state, SHARPENED_EACH_TURN)


@compiled
def apply(rules: Record, state: Record, action: int) -> None:
    if action < rules.take_back:
        crack(rules, state, action - rules.crack)
    elif action == rules.end_turn:
        end_turn(rules, state)
    elif action < rules.buy_tile:
        take_back(rules, state, action - rules.take_back)
    elif action < rules.peek:
        buy_tile(rules, state, action - rules.buy_tile)
    elif action < rules.pick:
        peek(state, action - rules.peek)
    elif action < rules.buy_piece:
        pick(rules, state, action - rules.pick)
    elif action < rules.sell:
        buy_piece(rules, state, action - rules.buy_piece)
    elif action < rules.complete:
        sell(rules, state, action - rules.sell)
    elif action < rules.play:
        complete_with_bone_piles(rules, state, wide(state.active), action - rules.complete, 1)
    elif action < rules.buy_ignore_rocks:
        play_item(rules, state, action - rules.play)
    elif action == rules.buy_ignore_rocks:
        buy_ignore_rocks(state)
    elif action == rules.buy_sharpening:
        buy_sharpening(rules, state)
    else:
        first = action == rules.award_first_half
        award(rules, state, state.first_half if first else state.slab & ~state.first_half)


@compiled
def allow_legal(rules: Record, state: Record) -> None:
    if state.phase == Phase.MAIN or state.phase == Phase.PLACE:
        can_crack = allow_cracks(rules, state)
        if state.phase == Phase.PLACE:
            return
        if state.sharp[state.active] <= state.may_save or not can_crack:
            allow(state, rules.end_turn)
        allow_purchases(rules, state)
        allow_sales(rules, state)
        allow_completions(rules, state)
        allow_items(rules, state)
    elif state.phase == Phase.PICK:
        allow_picks(rules, state)
    elif state.phase == Phase.CHOOSE_HALF:
        allow(state, rules.award_first_half)
        allow(state, rules.award_second_half)
    elif state.phase == Phase.PEEK:
        allow_set(state, rules.peek, unpeeked(state, state.active))
    else:
        allow_taking_back(rules, state)
