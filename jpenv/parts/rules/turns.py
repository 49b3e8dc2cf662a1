"""The course of a turn, and which rule each action calls."""

from ...compiled.events import because, emit
from ...compiled.header import Status
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import wide
from ..terms import SHARPENED_EACH_TURN, Cause, Kind
from .chisels import crack, sharpen, take_back
from .hands import complete_with_bone_piles
from .items import peek, play_item
from .scoring import commit_bone_piles
from .splits import award, next_seat, pick
from .trade import buy_ignore_rocks, buy_piece, buy_sharpening, buy_tile, sell


@inlined
def reset_allowances(state: Record) -> None:
    state.purchases = 0
    state.ignore_rocks = 0
    state.discount = 0
    state.sales_left = 1
    state.may_save = 1


@inlined
def end_turn(rules: Record, state: Record) -> None:
    seat = wide(state.active)
    # Ruling 3: the chisels that may not be saved go dull.
    unsaved = max(state.sharp[seat] - state.may_save, 0)
    state.sharp[seat] -= unsaved
    state.dull[seat] += unsaved
    emit(state, Kind.DULL, seat, amount=unsaved, cause=Cause.END_OF_TURN)
    state.turn += 1
    reset_allowances(state)
    if state.slab == 0:
        state.status = Status.TERMINATED
        because(state, Cause.END_OF_GAME)
        # Ruling 18: clockwise from the active player.
        for _ in range(rules.players):
            commit_bone_piles(rules, state, seat)
            seat = next_seat(rules, seat)
    elif state.turn >= rules.max_turns:
        # Ruling 20: chisels could be moved for ever.
        state.status = Status.TRUNCATED
    else:
        state.active = state.seat = next_seat(rules, seat)
        emit(state, Kind.TURN, state.active)
        because(state, Cause.NEW_TURN)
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
