"""What a seat knows, and a fresh draw of all that it cannot know.

Rulings 21 and 22 say what that is. Encoders, text and resampling all ask here.
"""

from ..compiled.header import ALL_SEEING, below, shuffle
from ..compiled.jit import Record, compiled, inlined
from ..compiled.primitives import (
    clear,
    count,
    first_n,
    lowest,
    nth,
    record_type,
    scratch,
    where_between,
    wide,
    without_lowest,
)
from .rules.chisels import unpeeked
from .rules.hands import glimpsed, is_part, missing_parts
from .rules.turns import draw_cards
from .terms import BONE_PILE, MAX_PIECES, MAX_SEATS, PLANT, TILE_SLOTS

DRAW = record_type(
    [
        # The hidden pieces: first one for each of the `in_hands` places in hands, then those for the slab.
        ("pieces", "i1", TILE_SLOTS),
        ("holders", "i1", TILE_SLOTS),
        ("in_hands", "i8"),
        ("held_bone_piles", "i8"),
        ("movable", "i8"),  # The held bone piles and the parts. The other pieces can only be on the slab.
        ("total", "i8"),
        ("known", "i1", (MAX_SEATS, MAX_PIECES)),
    ]
)
_FAIR_TRIES = 2000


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


@compiled
def resample(rules: Record, state: Record, viewer: int) -> None:
    draw = scratch(DRAW)
    collect_hidden(rules, state, viewer, draw)
    deal_hidden(rules, state, viewer, draw, hidden_tiles(state, viewer))


@compiled
def resample_unseen(rules: Record, state: Record) -> None:
    """Shuffles only the tiles that no seat has seen."""
    tiles = state.face_down & state.slab
    for seat in range(rules.players):
        tiles &= hidden_tiles(state, seat)
    while tiles != 0:
        tile = lowest(tiles)
        other = nth(tiles, below(state, count(tiles)))
        state.piece[tile], state.piece[other] = state.piece[other], state.piece[tile]
        tiles = without_lowest(tiles)


@inlined
def deal_hidden(rules: Record, state: Record, viewer: int, draw: Record, tiles: int) -> None:
    """Deals the collected pieces into the hands and onto `tiles`, and then the others' cards."""
    _deal_hands(rules, state, draw)
    for place in range(draw.in_hands):
        if not rules.concealed:
            state.secret[draw.holders[place], draw.pieces[place]] += 1
    place = draw.in_hands
    while tiles != 0:
        _swap(draw, place, place + below(state, draw.total - place))
        state.piece[lowest(tiles)] = draw.pieces[place]
        tiles = without_lowest(tiles)
        place = place + 1
    cards = first_n(rules.items) & ~state.played_items & ~state.items[viewer]
    for seat in range(rules.players):
        if seat != viewer:
            state.items[seat] = draw_cards(state, cards, count(state.items[seat]))
            cards &= ~state.items[seat]
            # What they glimpsed may no longer be there.
            state.glimpses[seat] = 0
            clear(state.glimpsed_holder[seat])
            clear(state.glimpsed_piece[seat])


@inlined
def collect_hidden(rules: Record, state: Record, viewer: int, draw: Record) -> None:
    """Lists the hidden pieces in an order that says nothing of where they were."""
    hidden = hidden_tiles(state, viewer)
    buried_bone_piles = count(tiles_showing(state, BONE_PILE) & hidden)
    draw.held_bone_piles = unseen_copies(rules, state, viewer, BONE_PILE) - buried_bone_piles
    draw.total = draw.held_bone_piles
    for place in range(draw.held_bone_piles):
        draw.pieces[place] = BONE_PILE
    for piece in range(rules.pieces):
        if is_part(rules, piece):
            _add(draw, piece, unseen_copies(rules, state, viewer, piece))
    draw.movable = draw.total
    for piece in range(rules.pieces):
        if not is_part(rules, piece):
            _add(draw, piece, count(tiles_showing(state, piece) & hidden))
    for holder in range(rules.players):
        for piece in range(rules.pieces):
            copies = hidden_in_hand(rules, state, viewer, holder, piece)
            draw.known[holder, piece] = state.loose[holder, piece] - copies
            if not rules.concealed:
                state.secret[holder, piece] -= copies
            for _ in range(copies):
                draw.holders[draw.in_hands] = holder
                draw.in_hands += 1


@inlined
def _add(draw: Record, piece: int, copies: int) -> None:
    for _ in range(copies):
        draw.pieces[draw.total] = piece
        draw.total += 1


@inlined
def _swap(draw: Record, a: int, b: int) -> None:
    draw.pieces[a], draw.pieces[b] = draw.pieces[b], draw.pieces[a]


@inlined
def _deal_hands(rules: Record, state: Record, draw: Record) -> None:
    """Deals until no hand holds a whole skeleton, which would have been shown (ruling 23)."""
    if draw.in_hands == 0:
        return
    for _ in range(_FAIR_TRIES):
        front = 0
        for place in range(draw.in_hands):
            if draw.pieces[place] == BONE_PILE:
                _swap(draw, place, front)
                front += 1
        for place in range(draw.held_bone_piles, draw.in_hands):
            _swap(draw, place, place + below(state, draw.movable - place))
        shuffle(state, draw.pieces, draw.in_hands)
        if _fill_hands(rules, state, draw) == 0:
            return
    _repair_hands(rules, state, draw)


@inlined
def _repair_hands(rules: Record, state: Record, draw: Record) -> None:
    """For hands so full that fair deals keep failing. Its result is valid, but not quite evenly spread."""
    whole = _fill_hands(rules, state, draw)
    while whole > 0:
        a = below(state, draw.in_hands)
        b = below(state, draw.movable)
        if b < draw.in_hands or draw.pieces[a] != BONE_PILE:
            _swap(draw, a, b)
            after = _fill_hands(rules, state, draw)
            # A rare step backwards gets it out of dead ends.
            if after <= whole or below(state, 100) == 0:
                whole = after
            else:
                _swap(draw, a, b)


@compiled
def _fill_hands(rules: Record, state: Record, draw: Record) -> int:
    """Returns how many whole skeletons the hands then hold."""
    for holder in range(rules.players):
        for piece in range(rules.pieces):
            state.loose[holder, piece] = draw.known[holder, piece]
    for place in range(draw.in_hands):
        state.loose[draw.holders[place], draw.pieces[place]] += 1
    whole = 0
    for holder in range(rules.players):
        for kind in range(rules.kinds):
            whole += missing_parts(rules, state.loose[holder], kind) == 0
    return wide(whole)
