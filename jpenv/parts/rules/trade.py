"""Buying from the Field Leader, and selling."""

from ...compiled.events import emit
from ...compiled.header import allow, allow_set
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import count, has, where_between, wide
from ..terms import BONE_PILE, MAX_PURCHASES, ROCK_FREE_BY_PURCHASE, SHARPENED_BY_PURCHASE, Cause, Kind
from .chisels import sharpen
from .hands import earn_amber, give_up, is_part, note_glimpses, receive
from .splits import linchpins, remove_tile, turn_up


@inlined
def price_of_purchase(state: Record) -> int:
    # Ruling 10: the purchases of a turn cost 1, 2 and 3.
    return max(wide(state.purchases) + 1 - wide(state.discount), 0)


@inlined
def can_buy(state: Record) -> bool:
    return state.purchases < MAX_PURCHASES and state.amber[state.active] >= price_of_purchase(state)


@compiled
def _pay(state: Record) -> None:
    price = price_of_purchase(state)
    state.amber[state.active] -= price
    state.supply += price
    emit(state, Kind.PAY, state.active, amount=price)
    state.purchases += 1
    state.discount = 0


@inlined
def buy_ignore_rocks(state: Record) -> None:
    _pay(state)
    state.ignore_rocks += ROCK_FREE_BY_PURCHASE


@inlined
def buy_sharpening(rules: Record, state: Record) -> None:
    _pay(state)
    sharpen(rules, state, SHARPENED_BY_PURCHASE)


@compiled
def buy_tile(rules: Record, state: Record, tile: int) -> None:
    seat = wide(state.active)
    piece = wide(state.piece[tile])
    if piece == BONE_PILE:
        # Ruling 13: a bone pile is turned up and left, at no cost.
        turn_up(rules, state, tile)
        emit(state, Kind.TURN_UP, seat, piece)
        return
    _pay(state)
    # Ruling 13: only the buyer sees a part that lay face down.
    is_secret = has(state.face_down, tile) and is_part(rules, piece)
    emit(state, Kind.DIG_OUT, seat, piece, secret=is_secret)
    if is_secret and not rules.concealed:
        state.secret[seat, piece] += 1
        note_glimpses(rules, state, tile, seat)
    receive(rules, state, seat, remove_tile(rules, state, tile, 0), False)


@inlined
def buy_piece(rules: Record, state: Record, piece: int) -> None:
    _pay(state)
    state.leader[piece] -= 1
    emit(state, Kind.BUY, state.active, piece)
    receive(rules, state, wide(state.active), piece, True)


@inlined
def sell(rules: Record, state: Record, piece: int) -> None:
    give_up(rules, state, wide(state.active), piece)
    state.leader[piece] += 1
    state.sales_left -= 1
    emit(state, Kind.SELL, state.active, piece)
    earn_amber(state, state.active, Cause.SALE)


@inlined
def allow_purchases(rules: Record, state: Record) -> None:
    if not can_buy(state):
        return
    allow(state, rules.buy_ignore_rocks)
    allow(state, rules.buy_sharpening)
    for piece in range(rules.pieces):
        if state.leader[piece] > 0:
            allow(state, rules.buy_piece + piece)
    allow_set(state, rules.buy_tile, tiles_for_sale(state))


@inlined
def tiles_for_sale(state: Record) -> int:
    # Ruling 12: the rest of the slab must stay in one piece.
    if count(state.slab) <= 2:
        return 0
    seen_bone_piles = where_between(state.piece, 0, BONE_PILE, BONE_PILE) & ~state.face_down
    return state.slab & ~seen_bone_piles & ~linchpins(state)


@inlined
def allow_sales(rules: Record, state: Record) -> None:
    # Rulings 14 and 15: any loose tile, while the supply has amber to pay with.
    if state.sales_left > 0 and state.supply > 0:
        held = 0
        for piece in range(rules.pieces):
            held |= wide(state.loose[state.active, piece] > 0) << piece
        allow_set(state, rules.sell, held)
