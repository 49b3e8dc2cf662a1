"""How the slab hangs together, and when it breaks, who claims what of the half that is awarded.

A gap is open if both its tiles are there and it holds no chisel. Open gaps join the tiles (ruling 5).
"""

from ...compiled.events import because, emit
from ...compiled.header import allow
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import clear, count, has, lowest, only, record_type, scratch, wide, without_lowest
from ..terms import MAX_TILES, NOBODY, Cause, Kind, Phase
from .hands import receive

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


@compiled
def split(rules: Record, state: Record, side: int) -> None:
    """`side` is either half."""
    if count(state.slab) == 2:
        # Ruling 9: both are shared out, so the splitter, as the only claimant, keeps one.
        count_claims(rules, state, side, state.claim)
        _emit_split(rules, state, state.slab)
        _break_off(rules, state, side)
        _break_off(rules, state, state.slab)
        _call_next_claimant(rules, state)
    elif 2 * count(side) == count(state.slab):
        # Ruling 8: the active player chooses before any tile is turned up.
        state.first_half = side if has(side, lowest(state.slab)) else state.slab & ~side
        state.phase = Phase.CHOOSE_HALF
        emit(state, Kind.EQUAL_HALVES, state.active, amount=count(side))
    else:
        award(rules, state, smaller_half(state, side))


@compiled
def award(rules: Record, state: Record, half: int) -> None:
    state.first_half = 0
    count_claims(rules, state, half, state.claim)
    _emit_split(rules, state, half)
    _break_off(rules, state, half)
    _call_next_claimant(rules, state)


@inlined
def _emit_split(rules: Record, state: Record, tiles: int) -> None:
    emit(state, Kind.SPLIT, state.active, amount=count(tiles))
    because(state, Cause.SPLIT)
    for seat in range(rules.players):
        emit(state, Kind.STAKE, seat, amount=state.claim[seat])


@compiled
def count_claims(rules: Record, state: Record, half: int, claims: Array) -> None:
    """Adds each seat's chisels that lie between `half` and the rest (ruling 6)."""
    tiles = half
    while tiles != 0:
        across = rules.neighbours[lowest(tiles)] & state.slab & ~half & ~state.links[lowest(tiles)]
        while across != 0:
            claims[state.chisel[rules.gap_between[lowest(tiles), lowest(across)]]] += 1
            across = without_lowest(across)
        tiles = without_lowest(tiles)


@compiled
def _break_off(rules: Record, state: Record, half: int) -> None:
    tiles = half
    while tiles != 0:
        piece = remove_tile(rules, state, lowest(tiles), half)
        state.pool[piece] += 1
        emit(state, Kind.BREAK_OFF, subject=piece)
        tiles = without_lowest(tiles)


@inlined
def next_seat(rules: Record, seat: int) -> int:
    return wide(seat) + 1 if seat + 1 < rules.players else 0


@inlined
def first_in_rank(rules: Record, claims: Array, splitter: int) -> int:
    """The seat with the most chisels, or NOBODY. Ties go clockwise from the splitter."""
    best = NOBODY
    most = 0
    seat = wide(splitter)
    for _ in range(rules.players):
        if claims[seat] > most:
            best = seat
            most = wide(claims[seat])
        seat = next_seat(rules, seat)
    return best


@inlined
def _why_first(rules: Record, claims: Array, claimant: int) -> Cause:
    equals = 0
    for seat in range(rules.players):
        equals += claims[seat] == claims[claimant]
    return Cause.TIE_BREAK if equals > 1 else Cause.MOST_CHISELS


@inlined
def share_of(tiles: int) -> int:
    # Ruling 7: half of what is left, rounded up.
    return (tiles + 1) // 2


@compiled
def _call_next_claimant(rules: Record, state: Record) -> None:
    left = 0
    for piece in range(rules.pieces):
        left += wide(state.pool[piece])
    claimant = first_in_rank(rules, state.claim, state.active)
    if left > 0 and claimant != NOBODY:
        cause = _why_first(rules, state.claim, claimant)
        emit(state, Kind.CLAIM, claimant, amount=share_of(left), cause=cause)
        state.claim[claimant] = 0
        state.phase = Phase.PICK
        state.seat = claimant
        state.pending = share_of(left)
        return
    for piece in range(rules.pieces):
        state.leader[piece] += state.pool[piece]
        emit(state, Kind.LEFTOVER, subject=piece, amount=state.pool[piece], cause=Cause.SPLIT)
    clear(state.pool)
    clear(state.claim)
    state.phase = Phase.MAIN
    state.seat = state.active


@inlined
def pick(rules: Record, state: Record, piece: int) -> None:
    state.pool[piece] -= 1
    emit(state, Kind.PICK, state.seat, piece)
    receive(rules, state, wide(state.seat), piece, False)
    state.pending -= 1
    if state.pending == 0:
        _call_next_claimant(rules, state)


@inlined
def allow_picks(rules: Record, state: Record) -> None:
    for piece in range(rules.pieces):
        if state.pool[piece] > 0:
            allow(state, rules.pick + piece)
