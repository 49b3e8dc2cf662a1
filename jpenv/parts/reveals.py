"""The chance in a step, as its mover knows it: which pieces are on the hidden tiles that the step shows."""

from ..compiled.header import Status
from ..compiled.jit import Record, compiled, inlined
from ..compiled.primitives import (
    copy_record,
    count,
    lowest,
    nth,
    only,
    record_type,
    scratch,
    wide,
    without_lowest,
)
from ..compiled.script import Script, can_list, sample_seed, take_branch
from .knowledge import DRAW, collect_hidden, deal_hidden, hidden_tiles, unseen_in_hand
from .rules.hands import missing_parts
from .terms import BONE_PILE, MAX_PIECES

# The odds of a tile depend on what the hands may hide. Counting that takes too long for more tiles than this.
_MOST_IN_HANDS = 3

_COUNTING = record_type(
    [
        ("copies", "i8", MAX_PIECES),  # Those that are in no place yet.
        # By place in a hand: its piece or -1, and the number of ways to fill the places before it like this.
        ("piece", "i8", _MOST_IN_HANDS),
        ("ways", "i8", _MOST_IN_HANDS),
    ]
)


@compiled
def rearrange(rules: Record, before: Record, after: Record, script: Script) -> bool:
    """See `ChanceHooks`. Which tiles a step shows never depends on what is on them."""
    mover = wide(before.seat)
    hidden = hidden_tiles(before, mover)
    shown = hidden & ~hidden_tiles(after, mover)
    uses_hands = after.status == Status.TERMINATED and _may_complete_unseen(rules, before, mover)
    if shown == 0 and not uses_hands:
        return False
    seed = after.rng
    copy_record(after, before)
    after.rng = seed
    draw = scratch(DRAW)
    collect_hidden(rules, after, mover, draw)
    if uses_hands or draw.in_hands > _MOST_IN_HANDS or not _can_list_pieces(draw, count(shown), script):
        after.rng = sample_seed(script)
    else:
        _choose_pieces(rules, after, draw, shown, script)
        hidden &= ~shown
    if script.probability == 0.0:  # No hands fit the pieces that are left.
        return False
    deal_hidden(rules, after, mover, draw, hidden)
    return True


@inlined
def _may_complete_unseen(rules: Record, state: Record, viewer: int) -> bool:
    """Whether the others' last bone piles may join tiles that the viewer does not know (ruling 18)."""
    bone_piles = 0
    unseen = 0
    for holder in range(rules.players):
        if holder != viewer:
            bone_piles += wide(state.loose[holder, BONE_PILE])
            unseen += unseen_in_hand(rules, state, viewer, holder)
    return bone_piles > 0 and unseen > 0


@inlined
def _possible_pieces(draw: Record) -> int:
    """The set of pieces that may be on a hidden tile of the slab."""
    pieces = 0
    for place in range(draw.held_bone_piles, draw.total):
        pieces |= only(draw.pieces[place])
    return pieces


@inlined
def _can_list_pieces(draw: Record, tiles: int, script: Script) -> bool:
    """Spares a walk that is sure to run out of budget: each tile uses up at most one of the pieces."""
    pieces = count(_possible_pieces(draw))
    fewest_paths = 1
    for tile in range(tiles):
        fewest_paths *= max(pieces - tile, 1)
        if not can_list(script, fewest_paths):
            return False
    return True


@inlined
def _choose_pieces(rules: Record, state: Record, draw: Record, tiles: int, script: Script) -> None:
    """Puts the script's pieces on these tiles. Every arrangement that a resample may give is as likely."""
    arrangements = _ways_to_fill_hands(rules, draw)
    while tiles != 0:
        pieces = _possible_pieces(draw)
        piece = nth(pieces, take_branch(script, count(pieces)))
        hidden_on_slab = draw.total - draw.in_hands
        script.probability *= _take_out(draw, piece) / hidden_on_slab
        state.piece[lowest(tiles)] = piece
        tiles = without_lowest(tiles)
    script.probability *= _ways_to_fill_hands(rules, draw) / arrangements


@inlined
def _take_out(draw: Record, piece: int) -> int:
    """Takes a copy out of the draw, and keeps the others in order. Returns how many copies there were."""
    copies = 0
    last = 0
    for place in range(draw.held_bone_piles, draw.total):
        if draw.pieces[place] == piece:
            copies += 1
            last = place
    draw.total -= 1
    if last < draw.movable:
        draw.movable -= 1
    for place in range(last, draw.total):
        draw.pieces[place] = draw.pieces[place + 1]
    return copies


@compiled
def _ways_to_fill_hands(rules: Record, draw: Record) -> int:
    """Counts, by backtracking, the deals into the hands' hidden places that ruling 23 allows."""
    if draw.in_hands == 0:
        return 1
    counting = scratch(_COUNTING)
    for index in range(draw.movable):
        counting.copies[draw.pieces[index]] += 1
    counting.piece[0] = -1
    counting.ways[0] = 1
    total = 0
    place = 0
    while place >= 0:
        piece = _put_next_piece(rules, draw, counting, place)
        if piece < 0:
            place -= 1
        elif piece == BONE_PILE or missing_parts(
            rules, draw.known[draw.holders[place]], rules.kind_of[piece]
        ):
            ways = counting.ways[place] * (counting.copies[piece] + 1)
            if place + 1 < draw.in_hands:
                place += 1
                counting.piece[place] = -1
                counting.ways[place] = ways
            elif counting.copies[BONE_PILE] == 0:
                total += ways
    return total


@inlined
def _put_next_piece(rules: Record, draw: Record, counting: Record, place: int) -> int:
    """Exchanges the piece in a place for the next one that has a copy left. Returns that, or -1."""
    hand = draw.known[draw.holders[place]]
    last = counting.piece[place]
    if last >= 0:
        counting.copies[last] += 1
        hand[last] -= 1
    for piece in range(last + 1, rules.pieces):
        if counting.copies[piece] > 0:
            counting.copies[piece] -= 1
            hand[piece] += 1
            counting.piece[place] = piece
            return piece
    return -1
