"""What a seat knows (rulings 21 and 22). Encoders, text and resampling all ask here."""

from ..compiled.header import ALL_SEEING
from ..compiled.jit import Record, inlined
from ..compiled.primitives import where_between, wide
from ..compiled.sets import count
from .rules.glimpses import glimpsed
from .rules.items import unpeeked
from .terms import MAX_PIECES, PLANT


@inlined
def hidden_tiles(state: Record, viewer: int) -> int:
    return 0 if viewer == ALL_SEEING else unpeeked(state, viewer)


@inlined
def sees_hand(viewer: int, holder: int) -> bool:
    return (viewer == holder) | (viewer == ALL_SEEING)


@inlined
def hides_tiles(rules: Record, state: Record, viewer: int, holder: int) -> bool:
    """False only if `hidden_in_hand` is 0 for every piece, which is quicker to tell."""
    secrets = 0
    for piece in range(MAX_PIECES):
        secrets |= wide(state.secret[holder, piece])
    return not sees_hand(viewer, holder) and (secrets != 0 or rules.concealed != 0)


@inlined
def hidden_in_hand(rules: Record, state: Record, viewer: int, holder: int, piece: int) -> int:
    """How many of the holder's loose copies of `piece` the viewer does not know of. Show only sums of it."""
    if sees_hand(viewer, holder):
        return 0
    if rules.concealed:
        return 0 if piece == PLANT else wide(state.loose[holder, piece])
    return wide(state.secret[holder, piece]) - glimpsed(state, viewer, holder, piece)


@inlined
def known_in_hand(rules: Record, state: Record, viewer: int, holder: int, piece: int) -> int:
    return wide(state.loose[holder, piece]) - hidden_in_hand(rules, state, viewer, holder, piece)


@inlined
def unseen_in_hand(rules: Record, state: Record, viewer: int, holder: int) -> int:
    unseen = 0
    for piece in range(rules.pieces):
        unseen += hidden_in_hand(rules, state, viewer, holder, piece)
    return unseen


@inlined
def tiles_showing(state: Record, piece: int) -> int:
    """The tiles with this piece, hidden ones included."""
    return where_between(state.piece, 0, piece, piece) & state.slab


@inlined
def unseen_copies(rules: Record, state: Record, viewer: int, piece: int) -> int:
    """The copies whose place the viewer does not know. Anyone can work it out by counting the others."""
    unseen = count(tiles_showing(state, piece) & hidden_tiles(state, viewer))
    for holder in range(rules.players):
        unseen += hidden_in_hand(rules, state, viewer, holder, piece)
    return unseen


@inlined
def known_items(state: Record, viewer: int, holder: int) -> int:
    return state.items[holder] if sees_hand(viewer, holder) else 0
