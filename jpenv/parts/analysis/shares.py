"""Foresees how a half would be shared out.

So that they stay in registers, claims are packed into one integer, with a byte for each seat. So is an order
of claimants: each byte, from the lowest, holds 1 plus a seat.
"""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import record_type, shift_down, shift_up, where_between, wide
from ...compiled.sets import count, lowest, only, without_lowest
from ..rules.splits import next_seat, share_of
from ..terms import MAX_SEATS, TILE_SLOTS

# By tile and seat: the neighbours across that seat's chisels.
CHISELS = record_type([("across", "i8", (TILE_SLOTS, MAX_SEATS))])
# A half, and the last way of sharing it that was foreseen. Most halves go the same way for any splitter.
SHARE = record_type([("half", "i8"), ("order", "i8"), ("gain", "f8")])


@compiled
def map_chisels(rules: Record, state: Record, chisels: Record) -> None:
    """Fills a zeroed CHISELS record."""
    for first in range(0, rules.gaps, 64):
        gaps = where_between(state.chisel, first, 0, MAX_SEATS)
        while gaps != 0:
            gap = first + lowest(gaps)
            a, b = rules.gap_tiles[gap, 0], rules.gap_tiles[gap, 1]
            chisels.across[a, state.chisel[gap]] |= only(b)
            chisels.across[b, state.chisel[gap]] |= only(a)
            gaps = without_lowest(gaps)


@inlined
def claim(seat: int, chisels: int) -> int:
    """One seat's claim, to add to the others."""
    return shift_up(chisels, 8 * seat)


@inlined
def claim_of(claims: int, seat: int) -> int:
    return shift_down(claims, 8 * seat) & 255


@inlined
def claims_on(rules: Record, chisels: Record, half: int) -> int:
    """Each seat's chisels that lie between the half and the rest."""
    return claims_between(rules, chisels, half, ~half)


@inlined
def claims_between(rules: Record, chisels: Record, half: int, others: int) -> int:
    claims = 0
    tiles = half
    while tiles != 0:
        for seat in range(MAX_SEATS):
            if seat < rules.players:
                claims += claim(seat, count(chisels.across[lowest(tiles), seat] & others))
        tiles = without_lowest(tiles)
    return claims


@inlined
def claim_order(rules: Record, claims: int, splitter: int, half: int) -> int:
    """The seats that get tiles, by falling claims. Ties go clockwise from the splitter."""
    order = 0
    place = 0
    tiles = count(half)
    while (tiles > 0) & (claims != 0):
        first = splitter
        most = claim_of(claims, splitter)
        seat = next_seat(rules, splitter)
        while seat != splitter:
            chisels = claim_of(claims, seat)
            first = seat if chisels > most else first
            most = chisels if chisels > most else most
            seat = next_seat(rules, seat)
        claims -= claim(first, most)
        order |= shift_up(first + 1, place)
        place += 8
        tiles -= share_of(tiles)
    return order


@inlined
def foresee_share(rules: Record, worth: Record, half: int, order: int, seat: int) -> tuple[float, int, int]:
    """The change in the seat's lead, its tiles and the others' tiles, if all pick what they want most."""
    lead = 0.0
    own_tiles = 0
    other_tiles = 0
    while order != 0:
        claimant = (order - 1) & 7
        order = shift_down(order, 8)
        share = share_of(count(half))
        taken, half = _pick(worth, claimant, half, share)
        if claimant == seat:
            lead = lead + taken
            own_tiles = share
        else:
            lead = lead - taken / (rules.players - 1)
            other_tiles = other_tiles + share
    return lead, own_tiles, other_tiles


@inlined
def gain_from(rules: Record, worth: Record, share: Record, claims: int, splitter: int, seat: int) -> float:
    """The change in the seat's lead. `share` has the fields of SHARE, and serves just this seat."""
    order = claim_order(rules, claims, splitter, share.half)
    if order != share.order:
        share.order = order
        share.gain = foresee_share(rules, worth, share.half, order, seat)[0]
    return share.gain


@inlined
def _pick(worth: Record, seat: int, tiles: int, share: int) -> tuple[float, int]:
    """What the seat's favourites among the tiles are worth to it, and the tiles that are left."""
    if without_lowest(tiles) == 0:
        return worth.tile_stake[seat, lowest(tiles)], 0
    ranks = 0
    rest = tiles
    while rest != 0:
        ranks |= only(worth.rank[seat, lowest(rest)])
        rest = without_lowest(rest)
    taken = 0.0
    while share > 0:
        tile = wide(worth.by_rank[seat, lowest(ranks)])
        taken += worth.tile_stake[seat, tile]
        tiles &= ~only(tile)
        ranks = without_lowest(ranks)
        share -= 1
    return taken, tiles
