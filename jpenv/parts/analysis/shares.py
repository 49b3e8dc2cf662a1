"""Foresees how a half would be shared out."""

from ...compiled.jit import Array, Record, compiled
from ...compiled.primitives import record_type, scratch
from ...compiled.sets import count, lowest, only, without_lowest
from ..rules.splits import first_in_rank, share_of
from ..terms import MAX_SEATS, NOBODY

CLAIMS = record_type([("chisels", "i8", MAX_SEATS)])


@compiled
def foresee_share(
    rules: Record, worth: Record, half: int, claims: Array, splitter: int, seat: int
) -> tuple[float, int, int]:
    """The change in the seat's lead, its tiles and the others' tiles, if all pick what they want most."""
    waiting = scratch(CLAIMS).chisels
    for each in range(rules.players):
        waiting[each] = claims[each]
    lead = 0.0
    own_tiles = 0
    other_tiles = 0
    while half != 0:
        claimant = first_in_rank(rules, waiting, splitter)
        if claimant == NOBODY:
            break
        waiting[claimant] = 0
        stakes = worth.tile_stake[claimant]
        share = share_of(count(half))
        taken = 0.0
        for _ in range(share):
            best = lowest(half)
            rest = without_lowest(half)
            while rest != 0:
                best = lowest(rest) if stakes[lowest(rest)] > stakes[best] else best
                rest = without_lowest(rest)
            taken += stakes[best]
            half &= ~only(best)
        if claimant == seat:
            lead = lead + taken
            own_tiles = share
        else:
            lead = lead - taken / (rules.players - 1)
            other_tiles = other_tiles + share
    return lead, own_tiles, other_tiles
