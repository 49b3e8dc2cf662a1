"""What the cuts through each gap hold for the active player, and for the next one."""

from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import record_type, scratch, wide
from ...compiled.sets import count, has, lowest, without_lowest
from ..rules.splits import count_claims, next_seat
from ..terms import (
    GAP_SLOTS,
    ROCK_FREE_BY_PURCHASE,
    SHARPENED_BY_PURCHASE,
    SHARPENED_EACH_TURN,
    TILE_SLOTS,
    Phase,
)
from .cuts import CUTS, find_cuts
from .shares import CLAIMS, foresee_share

# What a sharp chisel is taken to be worth when cuts are compared.
CHISEL_POINTS = 0.4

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
        # By gap: if cracking it splits the slab.
        ("split_size", "i1", GAP_SLOTS),
        ("split_own", "i1", GAP_SLOTS),
        ("split_others", "i1", GAP_SLOTS),
        ("split_gain", "f8", GAP_SLOTS),
        # The best cut that can be finished in this turn; its cost is 0 if there is none.
        ("cut_cost", "i1", GAP_SLOTS),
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


@compiled
def survey(rules: Record, state: Record, worth: Record, outlook: Record) -> None:
    """Fills a zeroed OUTLOOK record."""
    moving = wide(state.phase == Phase.LIFT or state.phase == Phase.PLACE)
    taking_back = wide(state.pending) if state.phase == Phase.TAKE_BACK else 0
    outlook.budget = wide(state.sharp[state.active]) + moving + taking_back
    outlook.next_budget = wide(state.sharp[next_seat(rules, state.active)]) + SHARPENED_EACH_TURN
    if state.slab == 0 or state.phase == Phase.CHOOSE_HALF:
        return
    cuts = scratch(CUTS)
    find_cuts(rules, state, cuts)
    for cut in range(cuts.found):
        gaps = cuts.gaps[cut, : cuts.length[cut]]
        claims = scratch(CLAIMS).chisels
        count_claims(rules, state, cuts.half[cut], claims)
        rate = _weigh_for_active(rules, state, worth, cuts.half[cut], gaps, claims, outlook)
        _weigh_for_next(rules, state, worth, cuts.half[cut], gaps, claims, outlook)
        _note_rate(rules, state, cuts.half[cut], rate, outlook)
    for gap in range(rules.gaps):
        a = cuts.distance[cuts.node[rules.gap_corners[gap, 0]]]
        b = cuts.distance[cuts.node[rules.gap_corners[gap, 1]]]
        outlook.nearer_edge[gap] = min(a, b, 99)
        outlook.farther_edge[gap] = min(max(a, b), 99)


@compiled
def _cost(state: Record, gaps: Array, rock_free: int) -> int:
    """With the rock-free chisels put where they save most."""
    rocky = doubly_rocky = 0
    for gap in gaps:
        rocky += wide(state.rocks[gap] > 0)
        doubly_rocky += wide(state.rocks[gap] > 1)
    return len(gaps) + max(rocky - rock_free, 0) + max(doubly_rocky - rock_free, 0)


@inlined
def _weigh_for_active(
    rules: Record, state: Record, worth: Record, half: int, gaps: Array, claims: Array, outlook: Record
) -> float:
    seat = wide(state.active)
    following = next_seat(rules, state.active)
    own = claims[seat]
    next_had = claims[following]
    others = 0
    for other in range(rules.players):
        others = max(others, claims[other] if other != seat else 0)
    rock_free = wide(state.ignore_rocks) + wide(state.phase == Phase.PLACE)
    cost = _cost(state, gaps, rock_free)
    cost_ignoring = _cost(state, gaps, rock_free + ROCK_FREE_BY_PURCHASE)
    by_sharpening = cost <= outlook.budget + SHARPENED_BY_PURCHASE
    by_ignoring = cost_ignoring <= outlook.budget
    claims[seat] += len(gaps)
    if not (by_sharpening or by_ignoring):
        claims[following] = max(next_had, 1)  # There is time for them to join in.
    gain, own_tiles, other_tiles = foresee_share(rules, worth, half, claims, seat, seat)
    claims[seat] = own
    claims[following] = next_had
    if len(gaps) == 1:
        outlook.split_size[gaps[0]] = count(half)
        outlook.split_gain[gaps[0]] = gain
        outlook.split_own[gaps[0]] = own_tiles
        outlook.split_others[gaps[0]] = other_tiles
    net = gain - CHISEL_POINTS * cost
    rate = gain / (cost + 1)
    if by_sharpening:
        outlook.best_sharpened = max(outlook.best_sharpened, net)
    if by_ignoring:
        outlook.best_ignoring_rocks = max(outlook.best_ignoring_rocks, gain - CHISEL_POINTS * cost_ignoring)
    if cost <= outlook.budget:
        outlook.best = max(outlook.best, net)
        for gap in gaps:
            if outlook.cut_cost[gap] == 0 or net > net_gain(outlook, gap):
                outlook.cut_gain[gap] = gain
                outlook.cut_cost[gap] = cost
        return rate
    outlook.best_plan_rate = max(outlook.best_plan_rate, rate)
    for gap in gaps:
        if by_sharpening or by_ignoring:
            outlook.bought_gain[gap] = max(outlook.bought_gain[gap], gain)
        if rate > outlook.plan_rate[gap]:
            outlook.plan_rate[gap] = rate
            outlook.plan_cost[gap] = cost
            outlook.plan_size[gap] = count(half)
            outlook.plan_own[gap] = own
            outlook.plan_others[gap] = others
    return rate


@inlined
def net_gain(outlook: Record, gap: int) -> float:
    return outlook.cut_gain[gap] - CHISEL_POINTS * wide(outlook.cut_cost[gap])


@inlined
def _weigh_for_next(
    rules: Record, state: Record, worth: Record, half: int, gaps: Array, claims: Array, outlook: Record
) -> None:
    seat = wide(state.active)
    following = next_seat(rules, state.active)
    cost = _cost(state, gaps, 0)
    near = outlook.next_budget
    far = near + SHARPENED_BY_PURCHASE
    contested = claims[following] > 0 and count(half) > 1
    if not contested and cost - 1 > far:
        return
    claims[following] += len(gaps)
    standing = -foresee_share(rules, worth, half, claims, following, seat)[0]
    outlook.standing_threat = max(outlook.standing_threat, standing * (cost <= near))
    outlook.standing_far_threat = max(outlook.standing_far_threat, standing * (cost <= far))
    if len(gaps) == 1:
        return
    claims[following] -= 1
    claims[seat] += 1
    threat = -foresee_share(rules, worth, half, claims, following, seat)[0]
    for gap in gaps:
        left = cost - wide(state.crack_cost[gap])
        outlook.threat[gap] = max(outlook.threat[gap], threat * (left <= near))
        outlook.far_threat[gap] = max(outlook.far_threat[gap], threat * (left <= far))
        if contested:
            outlook.foothold[gap] = max(outlook.foothold[gap], (standing - threat) / cost)


@inlined
def _note_rate(rules: Record, state: Record, half: int, rate: float, outlook: Record) -> None:
    tiles = half
    while tiles != 0:
        outlook.tile_rate[lowest(tiles)] = max(outlook.tile_rate[lowest(tiles)], rate)
        tiles = without_lowest(tiles)
    if state.phase == Phase.TAKE_BACK or state.phase == Phase.LIFT:
        for gap in range(rules.gaps):
            across = has(half, rules.gap_tiles[gap, 0]) != has(half, rules.gap_tiles[gap, 1])
            if across and state.chisel[gap] == state.active:
                outlook.duty[gap] = max(outlook.duty[gap], rate)
