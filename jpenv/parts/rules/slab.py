"""How the slab hangs together.

A gap is open if both its tiles are there and it holds no chisel. Open gaps join the tiles (ruling 5).
"""

from ...compiled.events import emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import record_type, scratch, wide
from ...compiled.sets import count, has, lowest, only, without_lowest
from ..terms import MAX_TILES, NOBODY, Kind

_SEARCH = record_type([("touched", "i8", MAX_TILES), ("path", "i1", MAX_TILES)])


@inlined
def open_gap(rules: Record, state: Record, gap: int) -> None:
    a, b = rules.gap_tiles[gap, 0], rules.gap_tiles[gap, 1]
    state.links[a] |= only(b)
    state.links[b] |= only(a)
    state.crack_cost[gap] = 1 + state.rocks[gap]
    state.chisel[gap] = NOBODY


@inlined
def close_gap(rules: Record, state: Record, gap: int) -> None:
    a, b = rules.gap_tiles[gap, 0], rules.gap_tiles[gap, 1]
    state.links[a] &= ~only(b)
    state.links[b] &= ~only(a)
    state.crack_cost[gap] = 0


@compiled
def cut_off_by(rules: Record, state: Record, gap: int) -> int:
    """The tiles on one side of `gap`, if only that gap could join them to the rest; else none."""
    a, b = rules.gap_tiles[gap, 0], rules.gap_tiles[gap, 1]
    frontier = state.links[a] & ~only(b)
    side = only(a) | frontier
    far_side = state.links[b] & ~only(a)
    while frontier != 0 and side & far_side == 0:
        new = state.links[lowest(frontier)] & ~side
        side |= new
        frontier = without_lowest(frontier) | new
    return side if side & far_side == 0 else 0


@compiled
def linchpins(state: Record) -> int:
    """The tiles without which the slab would fall apart, by one depth-first search."""
    search = scratch(_SEARCH)
    root = lowest(state.slab)
    search.path[0] = root
    seen = only(root)
    above = seen
    found = 0
    depth = 0
    branches = 0
    while True:
        tile = wide(search.path[depth])
        unseen = state.links[tile] & ~seen
        if unseen != 0:
            branches += depth == 0
            depth += 1
            search.path[depth] = lowest(unseen)
            search.touched[depth] = state.links[lowest(unseen)]
            seen |= only(lowest(unseen))
            above |= only(lowest(unseen))
        elif depth == 0:
            return found & ~only(root) | (only(root) if branches > 1 else 0)
        else:
            above &= ~only(tile)
            depth -= 1
            parent = only(search.path[depth])
            # Nothing in this branch touches a tile above its parent, so it hangs by the parent alone.
            if search.touched[depth + 1] & above == parent:
                found |= parent
            search.touched[depth] |= search.touched[depth + 1]


@inlined
def smaller_half(state: Record, side: int) -> int:
    return side if 2 * count(side) <= count(state.slab) else state.slab & ~side


@compiled
def remove_tile(rules: Record, state: Record, tile: int, leaving: int) -> int:
    """Returns its piece. Its chisels go home dull, or sharp if their other tile is `leaving` with it."""
    others = rules.neighbours[tile] & state.slab
    while others != 0:
        gap = wide(rules.gap_between[tile, lowest(others)])
        owner = state.chisel[gap]
        # Ruling 6: chisels within the half come back sharp, and those along the break dull.
        if owner != NOBODY and has(leaving, lowest(others)):
            state.sharp[owner] += 1
            emit(state, Kind.RETURN_SHARP, owner)
        elif owner != NOBODY:
            state.dull[owner] += 1
            emit(state, Kind.RETURN_DULL, owner)
        close_gap(rules, state, gap)
        state.chisel[gap] = NOBODY
        state.rocks[gap] = 0
        others = without_lowest(others)
    state.slab &= ~only(tile)
    turn_up(rules, state, tile)
    piece = wide(state.piece[tile])
    state.piece[tile] = 0
    return piece


@inlined
def turn_up(rules: Record, state: Record, tile: int) -> None:
    if has(state.face_down, tile):
        state.revealed = 1
        state.face_down &= ~only(tile)
        for seat in range(rules.players):
            state.peeked[seat] &= ~only(tile)
