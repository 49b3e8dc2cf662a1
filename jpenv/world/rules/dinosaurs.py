"""The dinosaurs' way: the dig site, the laboratory, the enclosures, and bringing escaped ones back."""

from ...compiled.events import emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import count, has, lowest, nth, only, wide, without_lowest
from ...compiled.script import Script, pick_below
from ..terms import DEFENCE, DIG_SITE, FINANCE, NUM_DIETS, RESEARCH, Kind, Phase
from .cards import update_conditions
from .dice import actor_passes


@inlined
def tiles_to_take(state: Record, space: int) -> int:
    """For a marker on the dig site or the laboratory."""
    return state.dig_site if space == DIG_SITE else state.bottom_row


@inlined
def row_to_fill(state: Record, space: int) -> int:
    return state.bottom_row if space == DIG_SITE else state.top_row


@inlined
def has_room(rules: Record, row: int) -> bool:
    return count(row) < rules.row_tiles


@compiled
def refill_dig_site(rules: Record, state: Record, script: Script) -> None:
    while state.bag and count(state.dig_site) < rules.dig_site_tiles:
        tile = only(nth(state.bag, pick_below(state, script, count(state.bag))))
        state.bag &= ~tile
        state.dig_site |= tile
        emit(state, Kind.FROM_BAG, subject=tile)
        state.revealed = 1


@compiled
def return_to_bag(rules: Record, state: Record, tiles: int, script: Script) -> None:
    """Takes them out of the laboratory, and then refills the dig site."""
    state.bottom_row &= ~tiles
    state.top_row &= ~tiles
    state.bag |= tiles
    emit(state, Kind.TO_BAG, subject=tiles)
    refill_dig_site(rules, state, script)


@inlined
def dig(rules: Record, state: Record, tile: int, script: Script) -> None:
    if actor_passes(rules, state, FINANCE, rules.dig[tile], script):
        state.dig_site &= ~only(tile)
        state.bottom_row |= only(tile)
        emit(state, Kind.DIG, state.actor, tile)
        # Ruling 7: the named tile goes into the bag before the dig site is refilled.
        return_to_bag(rules, state, state.swap, script)
    state.swap = 0


@inlined
def research(rules: Record, state: Record, tile: int, script: Script) -> None:
    if actor_passes(rules, state, RESEARCH, rules.research[tile], script):
        state.bottom_row &= ~only(tile)
        state.top_row |= only(tile)
        emit(state, Kind.RESEARCH, state.actor, tile)
        return_to_bag(rules, state, state.swap, script)
    state.swap = 0


@compiled
def highest_defence(rules: Record, tiles: int) -> int:
    highest = 0
    while tiles:
        highest = max(highest, rules.defence[lowest(tiles)])
        tiles = without_lowest(tiles)
    return highest


@inlined
def loose_tiles(state: Record, enclosure: int) -> int:
    return wide(state.penned[enclosure]) & state.escaped


@inlined
def pennable(rules: Record, state: Record, enclosure: int, row: int, chosen: int) -> int:
    """The tiles of `row` that can join `chosen` in filling an enclosure."""
    tiles = 0
    for diet in range(NUM_DIETS):
        alike = row & rules.diet_tiles[diet]
        if chosen & ~alike == 0 and count(alike) >= rules.pens[enclosure]:
            tiles |= alike
    return 0 if has(state.filled, enclosure) else tiles & ~chosen


@inlined
def pen(rules: Record, state: Record, enclosure: int, tile: int, script: Script) -> bool:
    """Names a tile. Returns whether it was the last, so that the action is over."""
    tiles = state.chosen | only(tile)
    if count(tiles) < rules.pens[enclosure]:
        state.chosen = tiles
        state.phase = Phase.PEN
        return False
    state.chosen = 0
    # Ruling 8: one roll fills the whole enclosure.
    if actor_passes(rules, state, DEFENCE, highest_defence(rules, tiles), script):
        state.top_row &= ~tiles
        state.park |= tiles
        state.penned[enclosure] = tiles
        state.filled |= only(enclosure)
        emit(state, Kind.PEN, state.actor, tiles)
        update_conditions(rules, state)
    return True


@inlined
def recage(rules: Record, state: Record, enclosure: int, script: Script) -> None:
    tiles = loose_tiles(state, enclosure)
    if actor_passes(rules, state, DEFENCE, highest_defence(rules, tiles), script):
        state.escaped &= ~tiles
        emit(state, Kind.RECAGE, state.actor, tiles)
