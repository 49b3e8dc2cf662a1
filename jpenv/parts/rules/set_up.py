"""Dealing a game."""

from ...compiled.chance import below, shuffle, uniform
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import record_type, scratch, wide
from ...compiled.sets import count, first_n, nth, only
from ..terms import BONE_PILE, GAP_SLOTS, NOBODY, PLANT, SHARPENED_EACH_TURN, TILE_SLOTS
from .chisels import sharpen
from .slab import open_gap
from .turns import reset_allowances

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
