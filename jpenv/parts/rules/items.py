"""Item cards."""

from ...compiled.events import emit
from ...compiled.header import allow
from ...compiled.jit import Record, compiled, inlined
from ...compiled.sets import count, lowest, only, without_lowest
from ..terms import Effect, Kind, Phase
from .chisels import chisels_on_slab, count_down, sharpen


@inlined
def unpeeked(state: Record, seat: int) -> int:
    """The face-down tiles that the seat has not seen."""
    return state.face_down & ~state.peeked[seat]


@compiled
def play_item(rules: Record, state: Record, item: int) -> None:
    state.items[state.active] &= ~only(item)
    state.played_items |= only(item)
    state.revealed = 1
    effect = rules.item_effect[item]
    amount = rules.item_amount[item]
    if effect == Effect.SAVE:
        state.may_save += amount
    elif effect == Effect.DISCOUNT:
        state.discount += amount
    elif effect == Effect.SHARPEN:
        sharpen(rules, state, amount)
    elif effect == Effect.IGNORE_ROCKS:
        state.ignore_rocks += amount
    elif effect == Effect.EXTRA_SALE:
        state.sales_left += amount
    elif effect == Effect.PEEK:
        state.phase = Phase.PEEK
        state.pending = min(amount, count(unpeeked(state, state.active)))
    else:
        state.phase = Phase.LIFT


@inlined
def peek(state: Record, tile: int) -> None:
    state.peeked[state.active] |= only(tile)
    state.revealed = 1
    emit(state, Kind.PEEK, state.active, state.piece[tile], secret=True)
    count_down(state)


@inlined
def _can_finish(rules: Record, state: Record, effect: int) -> bool:
    if effect == Effect.PEEK:
        return unpeeked(state, state.active) != 0
    return effect != Effect.MOVE_CHISEL or chisels_on_slab(rules, state, state.active) > 0


@inlined
def allow_items(rules: Record, state: Record) -> None:
    cards = state.items[state.active]
    while cards != 0:
        if _can_finish(rules, state, rules.item_effect[lowest(cards)]):
            allow(state, rules.play + lowest(cards))
        cards = without_lowest(cards)
