"""The course of a game: the deal, which actions are legal, and which rule each calls."""

from ...compiled.events import because, emit
from ...compiled.header import Status, allow, allow_set, below, shuffle, uniform
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import count, first_n, nth, only, record_type, scratch, wide
from ..terms import BONE_PILE, GAP_SLOTS, NOBODY, PLANT, SHARPENED_EACH_TURN, TILE_SLOTS, Cause, Kind, Phase
from .chisels import (
    allow_cracks,
    allow_items,
    allow_taking_back,
    crack,
    peek,
    play_item,
    sharpen,
    take_back,
    unpeeked,
)
from .hands import allow_completions, commit_bone_piles, complete_with_bone_piles
from .splits import allow_picks, award, next_seat, open_gap, pick
from .trade import allow_purchases, allow_sales, buy_ignore_rocks, buy_piece, buy_sharpening, buy_tile, sell

_DECK = record_type([("pieces", "i1", TILE_SLOTS), ("places", "i1", TILE_SLOTS)])


@compiled
def set_up(rules: Record, state: Record) -> None:
    _lay_tiles(rules, state)
    for gap in range(GAP_SLOTS):
        state.chisel[gap] = NOBODY
    for gap in range(rules.gaps):
        for _side in range(2):
            state.rocks[gap] += uniform(state) < rules.rock_chance
        open_gap(rules, state, gap)
    state.supply = rules.amber
    cards = first_n(rules.items)
    for seat in range(rules.players):
        state.sharp[seat] = rules.bonus_sharp[seat]
        state.dull[seat] = rules.chisels - rules.bonus_sharp[seat]
        state.amber[seat] = rules.bonus_amber[seat]
        state.supply -= rules.bonus_amber[seat]
        state.items[seat] = draw_cards(state, cards, rules.items_each)
        cards &= ~state.items[seat]
    reset_allowances(state)
    sharpen(rules, state, SHARPENED_EACH_TURN)


@inlined
def _lay_tiles(rules: Record, state: Record) -> None:
    deck = scratch(_DECK)
    fossils = 0
    for piece in range(PLANT, rules.pieces):
        for _ in range(rules.copies[piece]):
            deck.pieces[fossils] = piece
            fossils += 1
    shuffle(state, deck.pieces, fossils)
    for card in range(rules.tiles - 1):
        deck.places[card] = card if card < rules.centre else card + 1
    shuffle(state, deck.places, rules.tiles - 1)
    for card in range(rules.tiles - 1):
        tile = wide(deck.places[card])
        state.piece[tile] = deck.pieces[card] if card < fossils else BONE_PILE
        if card >= rules.face_up_fossils:
            state.face_down |= only(tile)
    state.piece[rules.centre] = BONE_PILE
    state.slab = first_n(rules.tiles)


@compiled
def draw_cards(state: Record, cards: int, number: int) -> int:
    drawn = 0
    for _ in range(number):
        left = cards & ~drawn
        drawn |= only(nth(left, below(state, count(left))))
    return drawn


@compiled
def allow_legal(rules: Record, state: Record) -> None:
    if state.phase == Phase.MAIN or state.phase == Phase.PLACE:
        can_crack = allow_cracks(rules, state)
        if state.phase == Phase.PLACE:
            return
        # Ruling 3: sharp chisels must be used while a gap is affordable.
        if state.sharp[state.active] <= state.may_save or not can_crack:
            allow(state, rules.end_turn)
        # Ruling 1: these may come in any order.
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
