"""The dig site and the two rows of the laboratory."""

from ...compiled.events import emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.script import Script, pick_below
from ...compiled.sets import count, nth, only
from ..terms import DIG_SITE, FINANCE, RESEARCH, Kind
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
