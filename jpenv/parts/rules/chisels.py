"""Sharpening, cracking and taking back, and the item cards that help with it."""

from ...compiled.events import emit
from ...compiled.header import allow, allow_set
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import WORD_BITS, count, lowest, only, where_between, wide, without_lowest
from ..terms import MAX_CRACK_COST, Cause, Effect, Kind, Phase
from .splits import close_gap, cut_off_by, open_gap, split


@inlined
def chisels_on_slab(rules: Record, state: Record, seat: int) -> int:
    return rules.chisels - state.sharp[seat] - state.dull[seat]


@inlined
def count_down(state: Record) -> None:
    """One decision of a phase is made."""
    state.pending -= 1
    if state.pending == 0:
        state.phase = Phase.MAIN


@compiled
def sharpen(rules: Record, state: Record, number: int) -> None:
    seat = state.active
    from_dull = min(number, wide(state.dull[seat]))
    state.dull[seat] -= from_dull
    state.sharp[seat] += from_dull
    emit(state, Kind.SHARPEN, seat, amount=from_dull)
    # Ruling 2: the rest is taken back from the slab, as far as there are any.
    state.pending = min(number - from_dull, chisels_on_slab(rules, state, seat))
    state.phase = Phase.TAKE_BACK if state.pending > 0 else Phase.MAIN


@inlined
def take_back(rules: Record, state: Record, gap: int) -> None:
    open_gap(rules, state, gap)
    if state.phase == Phase.LIFT:
        state.phase = Phase.PLACE
    else:
        state.sharp[state.active] += 1
        emit(state, Kind.SHARPEN, state.active)
        count_down(state)


@inlined
def price_of_crack(state: Record, gap: int) -> int:
    """The sharp chisels that the active player needs for an open gap."""
    if state.phase == Phase.PLACE:
        return 0
    return 1 if state.ignore_rocks > 0 else wide(state.crack_cost[gap])


@inlined
def crack(rules: Record, state: Record, gap: int) -> None:
    seat = state.active
    if state.phase == Phase.MAIN:
        price = price_of_crack(state, gap)
        state.sharp[seat] -= price
        state.dull[seat] += price - 1
        emit(state, Kind.DULL, seat, amount=price - 1, cause=Cause.ROCKS)
        # Ruling 11: it is used up on a gap without rocks too.
        state.ignore_rocks = max(state.ignore_rocks - 1, 0)
    state.phase = Phase.MAIN
    close_gap(rules, state, gap)
    state.chisel[gap] = seat
    side = cut_off_by(rules, state, gap)
    if side != 0:
        split(rules, state, side)


@inlined
def allow_cracks(rules: Record, state: Record) -> bool:
    """Returns whether the active player can afford any."""
    budget = min(wide(state.sharp[state.active]), MAX_CRACK_COST)
    if state.phase == Phase.PLACE or (budget > 0 and state.ignore_rocks > 0):
        budget = MAX_CRACK_COST
    found = 0
    for first in range(0, rules.gaps, WORD_BITS):
        affordable = where_between(state.crack_cost, first, 1, budget)
        allow_set(state, rules.crack + first, affordable)
        found |= affordable
    return found != 0


@inlined
def allow_taking_back(rules: Record, state: Record) -> None:
    for first in range(0, rules.gaps, WORD_BITS):
        own = where_between(state.chisel, first, state.active, state.active)
        allow_set(state, rules.take_back + first, own)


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
