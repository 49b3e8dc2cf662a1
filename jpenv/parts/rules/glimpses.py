"""What a player remembers of a tile that they peeked at and another player then bought face down."""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import wide
from ...compiled.sets import has


@compiled
def note_glimpses(rules: Record, state: Record, tile: int, buyer: int) -> None:
    piece = wide(state.piece[tile])
    for seat in range(rules.players):
        if seat != buyer and has(state.peeked[seat], tile):
            holders = state.glimpsed_holder[seat]
            pieces = state.glimpsed_piece[seat]
            at = wide(state.glimpses[seat])
            while at > 0 and (
                holders[at - 1] > buyer or (holders[at - 1] == buyer and pieces[at - 1] > piece)
            ):
                holders[at] = holders[at - 1]
                pieces[at] = pieces[at - 1]
                at -= 1
            holders[at] = buyer
            pieces[at] = piece
            state.glimpses[seat] += 1


@compiled
def forget_glimpses(rules: Record, state: Record, holder: int, piece: int) -> None:
    """The holder showed a secret tile. Each player takes it for the one they knew of."""
    for seat in range(rules.players):
        holders = state.glimpsed_holder[seat]
        pieces = state.glimpsed_piece[seat]
        last = wide(state.glimpses[seat]) - 1
        for at in range(last + 1):
            if holders[at] == holder and pieces[at] == piece:
                for later in range(at, last):
                    holders[later] = holders[later + 1]
                    pieces[later] = pieces[later + 1]
                holders[last] = pieces[last] = 0
                state.glimpses[seat] = last
                break


@inlined
def glimpsed(state: Record, seat: int, holder: int, piece: int) -> int:
    found = 0
    for at in range(state.glimpses[seat]):
        if state.glimpsed_holder[seat, at] == holder and state.glimpsed_piece[seat, at] == piece:
            found += 1
    return found
