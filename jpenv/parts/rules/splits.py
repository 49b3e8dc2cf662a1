"""What happens when the slab breaks: the half that is awarded, the claimants and their picks."""

from ...compiled.events import because, emit
from ...compiled.header import allow
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import clear, wide
from ...compiled.sets import count, has, lowest, without_lowest
from ..terms import NOBODY, Cause, Kind, Phase
from .hands import receive
from .slab import remove_tile, smaller_half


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
