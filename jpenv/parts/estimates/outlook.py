"""How a half would be shared out, and so what the cuts through each gap hold for the next two players.

So that they stay in registers, claims are packed into one integer, with a byte for each seat. So is an order
of claimants: each byte, from the lowest, holds 1 plus a seat.
"""

from ...compiled.header import next_legal
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import (
    count,
    has,
    lowest,
    only,
    record_type,
    scratch,
    shift_down,
    shift_up,
    where_between,
    wide,
    without_lowest,
)
from ..rules.splits import next_seat, share_of
from ..terms import (
    GAP_SLOTS,
    MAX_SEATS,
    ROCK_FREE_BY_PURCHASE,
    SHARPENED_BY_PURCHASE,
    SHARPENED_EACH_TURN,
    TILE_SLOTS,
    Phase,
)
from .cuts import CUTS, MOST_CUTS, cut_cost, find_cuts

# By tile and seat: the neighbours across that seat's chisels.
CHISELS = record_type([("across", "i8", (TILE_SLOTS, MAX_SEATS))])
# A half, and the last way of sharing it that was foreseen. Most halves go the same way for any splitter.
SHARE = record_type([("half", "i8"), ("order", "i8"), ("gain", "f8")])
# What a sharp chisel is taken to be worth when cuts are compared.
CHISEL_POINTS = 0.4
# Cuts are tallied for each cost from 1 to this. One more entry takes all the dearer ones.
COSTS = 9

# Gains and threats are changes in the active player's lead. Each field is the best over the cuts it covers.
OUTLOOK = record_type(
    [
        ("budget", "i8"),
        ("next_budget", "i8"),
        # Over all cuts: a gain less its chisels, as things are or after a purchase.
        ("best", "f8"),
        ("best_sharpened", "f8"),
        ("best_ignoring_rocks", "f8"),
        ("best_plan_rate", "f8"),
        # What the next player can take as the slab stands, without and with a purchase.
        ("standing_threat", "f8"),
        ("standing_far_threat", "f8"),
        # By cost less 1. The threats are the next player's cuts, and the others the active player's.
        ("cuts_by_cost", "i8", COSTS + 1),
        ("size_by_cost", "i8", COSTS + 1),
        ("gain_by_cost", "f8", COSTS + 1),
        ("threat_by_cost", "f8", COSTS + 1),
        # By gap: if cracking it splits the slab.
        ("split_size", "i1", GAP_SLOTS),
        ("split_own", "i1", GAP_SLOTS),
        ("split_others", "i1", GAP_SLOTS),
        ("split_gain", "f8", GAP_SLOTS),
        # The best cut that can be finished in this turn; its cost is 0 if there is none.
        ("cut_cost", "i1", GAP_SLOTS),
        ("cut_size", "i1", GAP_SLOTS),
        ("cut_gain", "f8", GAP_SLOTS),
        ("bought_gain", "f8", GAP_SLOTS),  # The best that needs one purchase.
        # What the next player could then take through this gap, without and with a purchase.
        ("threat", "f8", GAP_SLOTS),
        ("far_threat", "f8", GAP_SLOTS),
        # The cut for later turns with the best gain for each chisel.
        ("plan_rate", "f8", GAP_SLOTS),
        ("plan_cost", "i1", GAP_SLOTS),
        ("plan_size", "i1", GAP_SLOTS),
        ("plan_own", "i1", GAP_SLOTS),
        ("plan_others", "i1", GAP_SLOTS),
        # What one chisel saves if another player finishes a cut, over that cut's cost.
        ("foothold", "f8", GAP_SLOTS),
        # For a chisel that may be taken back: the best rate of a cut that it counts toward.
        ("duty", "f8", GAP_SLOTS),
        ("nearer_edge", "i1", GAP_SLOTS),
        ("farther_edge", "i1", GAP_SLOTS),
        # By tile: the best rate of a cut that would share it out.
        ("tile_rate", "f8", TILE_SLOTS),
    ]
)
_RATES = record_type([("by_cut", "f8", MOST_CUTS)])
# The cut being weighed.
_CUT = record_type(
    [
        ("half", "i8"),
        ("claims", "i8"),
        # For the active player, as things are and after buying rock-free chisels; and for the next player.
        ("cost", "i8"),
        ("cost_ignoring", "i8"),
        ("next_cost", "i8"),
        # As in SHARE, for the active player.
        ("order", "i8"),
        ("gain", "f8"),
    ]
)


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


@compiled
def survey(rules: Record, state: Record, worth: Record, outlook: Record) -> None:
    """Fills a zeroed OUTLOOK record, but by gap and by tile only for the kinds of action that are legal."""
    survey_cuts(rules, state, worth, scratch(CUTS), scratch(CHISELS), outlook)


@inlined
def survey_cuts(
    rules: Record, state: Record, worth: Record, cuts: Record, chisels: Record, outlook: Record
) -> None:
    """As `survey`, for a caller who needs the CUTS and the CHISELS too."""
    moving = wide(state.phase == Phase.LIFT or state.phase == Phase.PLACE)
    taking_back = wide(state.pending) if state.phase == Phase.TAKE_BACK else 0
    outlook.budget = wide(state.sharp[state.active]) + moving + taking_back
    outlook.next_budget = wide(state.sharp[next_seat(rules, state.active)]) + SHARPENED_EACH_TURN
    if state.slab == 0 or state.phase == Phase.CHOOSE_HALF:
        return
    may_crack = 0 <= next_legal(state, -1) < rules.take_back
    may_take_back = state.phase == Phase.TAKE_BACK or state.phase == Phase.LIFT
    may_choose_tile = 0 <= next_legal(state, rules.buy_tile - 1) < rules.pick
    rock_free = wide(state.ignore_rocks) + wide(state.phase == Phase.PLACE)
    rates = scratch(_RATES).by_cut
    find_cuts(rules, state, cuts)
    map_chisels(rules, state, chisels)
    for index in range(cuts.found):
        gaps = cuts.gaps[index, : cuts.length[index]]
        cut = scratch(_CUT)
        cut.half = cuts.half[index]
        cut.claims = claims_on(rules, chisels, cut.half)
        cut.cost = cut_cost(cuts, index, rock_free)
        cut.cost_ignoring = cut_cost(cuts, index, rock_free + ROCK_FREE_BY_PURCHASE)
        cut.next_cost = cut_cost(cuts, index, 0)
        rates[index] = _weigh_for_active(rules, state, worth, cut, gaps, may_crack, outlook)
        _weigh_for_next(rules, state, worth, cut, gaps, may_crack, outlook)
    if may_choose_tile:
        _rate_tiles(cuts, rates, outlook)
    if may_take_back:
        _rate_chisels(rules, state, cuts, rates, outlook)
    if may_crack or may_take_back:
        _measure_to_edge(rules, cuts, outlook)


@inlined
def _weigh_for_active(
    rules: Record, state: Record, worth: Record, cut: Record, gaps: Array, by_gap: bool, outlook: Record
) -> float:
    """Returns the cut's gain for each chisel."""
    seat = wide(state.active)
    following = next_seat(rules, state.active)
    cost = cut.cost
    cost_ignoring = cut.cost_ignoring
    by_sharpening = cost <= outlook.budget + SHARPENED_BY_PURCHASE
    by_ignoring = cost_ignoring <= outlook.budget
    by_purchase = by_sharpening | by_ignoring
    # If the cut has to wait, there is time for the next player to join in.
    joins_in = wide(claim_of(cut.claims, following) == 0) & wide(not by_purchase)
    claims = cut.claims + claim(seat, len(gaps)) + claim(following, joins_in)
    cut.order = claim_order(rules, claims, seat, cut.half)
    gain, own_tiles, other_tiles = foresee_share(rules, worth, cut.half, cut.order, seat)
    cut.gain = gain
    net = gain - CHISEL_POINTS * cost
    net_ignoring = gain - CHISEL_POINTS * cost_ignoring
    rate = gain / (cost + 1)
    affordable = cost <= outlook.budget
    # Products stand in for branches here, since those would be mispredicted.
    outlook.best = max(outlook.best, net * affordable)
    outlook.best_sharpened = max(outlook.best_sharpened, net * by_sharpening)
    outlook.best_ignoring_rocks = max(outlook.best_ignoring_rocks, net_ignoring * by_ignoring)
    outlook.best_plan_rate = max(outlook.best_plan_rate, rate * (not affordable))
    entry = min(cost - 1, COSTS)
    outlook.cuts_by_cost[entry] += 1
    outlook.size_by_cost[entry] = max(outlook.size_by_cost[entry], count(cut.half))
    outlook.gain_by_cost[entry] = max(outlook.gain_by_cost[entry], gain)
    if not by_gap:
        return rate
    if len(gaps) == 1:
        outlook.split_size[gaps[0]] = count(cut.half)
        outlook.split_gain[gaps[0]] = gain
        outlook.split_own[gaps[0]] = own_tiles
        outlook.split_others[gaps[0]] = other_tiles
    if affordable:
        for gap in gaps:
            if outlook.cut_cost[gap] == 0 or net > net_gain(outlook, gap):
                outlook.cut_gain[gap] = gain
                outlook.cut_cost[gap] = cost
                outlook.cut_size[gap] = count(cut.half)
        return rate
    others = 0
    for other in range(MAX_SEATS):
        others = max(others, claim_of(cut.claims, other) * wide(other != seat))
    for gap in gaps:
        outlook.bought_gain[gap] = max(outlook.bought_gain[gap], gain * by_purchase)
        if rate > outlook.plan_rate[gap]:
            outlook.plan_rate[gap] = rate
            outlook.plan_cost[gap] = cost
            outlook.plan_size[gap] = count(cut.half)
            outlook.plan_own[gap] = claim_of(cut.claims, seat)
            outlook.plan_others[gap] = others
    return rate


@inlined
def net_gain(outlook: Record, gap: int) -> float:
    return outlook.cut_gain[gap] - CHISEL_POINTS * wide(outlook.cut_cost[gap])


@inlined
def _weigh_for_next(
    rules: Record, state: Record, worth: Record, cut: Record, gaps: Array, by_gap: bool, outlook: Record
) -> None:
    seat = wide(state.active)
    following = next_seat(rules, state.active)
    cost = cut.next_cost
    near = outlook.next_budget
    far = near + SHARPENED_BY_PURCHASE
    contested = (claim_of(cut.claims, following) > 0) & (count(cut.half) > 1)
    matters_by_gap = by_gap & (len(gaps) > 1) & (contested | (cost - 1 <= far))
    if not (matters_by_gap | (cost <= far)):
        return
    claims = cut.claims + claim(following, len(gaps))
    standing = _loss(rules, worth, cut, claims, seat)
    outlook.standing_threat = max(outlook.standing_threat, standing * (cost <= near))
    outlook.standing_far_threat = max(outlook.standing_far_threat, standing * (cost <= far))
    entry = min(cost - 1, COSTS)
    outlook.threat_by_cost[entry] = max(outlook.threat_by_cost[entry], standing * (cost <= far))
    if not matters_by_gap:
        return
    threat = _loss(rules, worth, cut, claims - claim(following, 1) + claim(seat, 1), seat)
    foothold = (standing - threat) / cost * contested
    for gap in gaps:
        left = cost - wide(state.crack_cost[gap])
        outlook.threat[gap] = max(outlook.threat[gap], threat * (left <= near))
        outlook.far_threat[gap] = max(outlook.far_threat[gap], threat * (left <= far))
        outlook.foothold[gap] = max(outlook.foothold[gap], foothold)


@inlined
def _loss(rules: Record, worth: Record, cut: Record, claims: int, seat: int) -> float:
    """What the seat loses if the next player finishes the cut with these claims."""
    return -gain_from(rules, worth, cut, claims, next_seat(rules, seat), seat)


@inlined
def _rate_tiles(cuts: Record, rates: Array, outlook: Record) -> None:
    for index in range(cuts.found):
        tiles = wide(cuts.half[index])
        while tiles != 0:
            outlook.tile_rate[lowest(tiles)] = max(outlook.tile_rate[lowest(tiles)], rates[index])
            tiles = without_lowest(tiles)


@inlined
def _rate_chisels(rules: Record, state: Record, cuts: Record, rates: Array, outlook: Record) -> None:
    for first in range(0, rules.gaps, 64):
        own = where_between(state.chisel, first, state.active, state.active)
        while own != 0:
            gap = first + lowest(own)
            a, b = rules.gap_tiles[gap, 0], rules.gap_tiles[gap, 1]
            duty = 0.0
            for index in range(cuts.found):
                duty = max(duty, rates[index] * (has(cuts.half[index], a) != has(cuts.half[index], b)))
            outlook.duty[gap] = duty
            own = without_lowest(own)


@inlined
def _measure_to_edge(rules: Record, cuts: Record, outlook: Record) -> None:
    for gap in range(rules.gaps):
        a = wide(cuts.distance[cuts.node[rules.gap_corners[gap, 0]]])
        b = wide(cuts.distance[cuts.node[rules.gap_corners[gap, 1]]])
        outlook.nearer_edge[gap] = min(min(a, b), 99)
        outlook.farther_edge[gap] = min(max(a, b), 99)
