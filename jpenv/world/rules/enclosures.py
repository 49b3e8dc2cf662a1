"""Filling enclosures, and bringing escaped dinosaurs back."""

from ...compiled.events import emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import wide
from ...compiled.script import Script
from ...compiled.sets import count, has, lowest, only, without_lowest
from ..terms import DEFENCE, NUM_DIETS, Kind, Phase
from .conditions import update_conditions
from .dice import actor_passes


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
