"""Finds the cuts that buying a tile would open, and weighs them for the active player and the next one.

A bought tile leaves a hole, which a cut crosses for nothing. Strong play lives on this: one amber and a few
chisels can break off a third of the slab. Such a cut is a path from the slab's edge to the tile, and a way
back. Every cheap path is tried, but only the cheapest way back from each of the tile's corners.
"""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import count, has, lowest, only, record_type, scratch, wide, without_lowest
from ..rules.splits import next_seat
from ..rules.trade import tiles_for_sale
from ..terms import GAP_SLOTS, TILE_SLOTS
from .cuts import NODES, gap_of
from .outlook import CHISEL_POINTS, SHARE, claim, claims_between, gain_from

# No cut costs more than this, so none has more gaps.
MOST_COST = 6
_SIDES = 6
_NO_WAY = 100

# Gains and threats are changes in the active player's lead, without the bought tile itself.
HOLES = record_type(
    [
        # Over all tiles: the best gain less its chisels, now and with one more chisel; and the same threats.
        ("best", "f8"),
        ("best_with_one_more", "f8"),
        ("threat", "f8"),
        ("threat_with_one_more", "f8"),
        # By tile: the best cut through it that this turn can finish, and the worst that the next one can.
        ("tile_gain", "f8", TILE_SLOTS),
        ("tile_cost", "i1", TILE_SLOTS),
        ("tile_cut_size", "i1", TILE_SLOTS),
        ("tile_gain_with_one_more", "f8", TILE_SLOTS),
        ("tile_threat", "f8", TILE_SLOTS),
        # By gap: the same, and the threat once the active player has a chisel there.
        ("gap_gain", "f8", GAP_SLOTS),
        ("gap_threat", "f8", GAP_SLOTS),
        ("gap_threat_after", "f8", GAP_SLOTS),
    ]
)
# Each tile's corners, as nodes. A `side` is the exclusive-or of what hangs from some gaps, as in cuts.py.
_RINGS = record_type(
    [
        ("tiles_at", "i8", NODES),
        ("corners", "u1", TILE_SLOTS),
        ("node", "u1", (TILE_SLOTS, _SIDES)),
        ("side", "i8", (TILE_SLOTS, _SIDES)),  # Of the tile's own gaps, from its first corner to this one.
        ("way_back", "u1", (TILE_SLOTS, _SIDES)),  # The cost of the cheapest path from there to the edge.
    ]
)
# The path so far, with an entry for each of its nodes. The way back follows its `gaps`.
_PATH = record_type(
    [
        ("node", "i8", MOST_COST + 1),
        ("next_end", "i8", MOST_COST + 1),
        ("cost", "i8", MOST_COST + 1),
        ("side", "i8", MOST_COST + 1),
        ("beside", "i8", MOST_COST + 1),  # The tiles along it. Buying one would make a part of it needless.
        ("gaps", "u1", MOST_COST + 1),
        ("on_path", "u1", NODES),
    ]
)
_ENDS = record_type([("gap", "u1", _SIDES), ("one", "u1", _SIDES), ("other", "u1", _SIDES)])


@compiled
def survey_holes(
    rules: Record, state: Record, worth: Record, cuts: Record, chisels: Record, outlook: Record, holes: Record
) -> None:
    """Fills a zeroed HOLES record. `cuts`, `chisels` and `outlook` are as `survey_cuts` left them."""
    if cuts.open_count == 0:
        return
    rings = scratch(_RINGS)
    path = scratch(_PATH)
    tiles = tiles_for_sale(state)
    while tiles != 0:
        _trace_ring(rules, state, cuts, lowest(tiles), rings)
        tiles = without_lowest(tiles)

    # A depth-first search from the edge.
    limit = min(max(outlook.budget, outlook.next_budget) + 1, MOST_COST)
    path.on_path[cuts.edge] = 1
    path.next_end[0] = cuts.first_end[cuts.edge]
    length = 0
    while length > 0 or path.next_end[0] != 0:
        end = path.next_end[length]
        if end == 0:
            path.on_path[path.node[length]] = 0
            length -= 1
            continue
        path.next_end[length] = cuts.next_end[end]
        node = wide(cuts.far_node[end])
        cost = path.cost[length] + wide(state.crack_cost[gap_of(end)])
        if cost > limit or path.on_path[node]:
            continue
        _extend(rules, cuts, path, length, end, cost)
        length += 1
        tiles = rings.tiles_at[node] & ~path.beside[length]
        while tiles != 0:
            tile = lowest(tiles)
            for corner in range(rings.corners[tile]):
                way_back = wide(rings.way_back[tile, corner])
                # A cut with a dearer way back is found from its other end.
                if way_back <= min(cost, limit - cost) and rings.node[tile, corner] != node:
                    half, gaps = _close_cut(state, cuts, rings, path, length, tile, corner)
                    # A small half is not worth many chisels.
                    if half != 0 and count(half) + 1 >= cost + way_back:
                        cut = (tile, half, cost + way_back, gaps)
                        _weigh(rules, state, worth, chisels, outlook, path, cut, holes)
            tiles = without_lowest(tiles)


@inlined
def _trace_ring(rules: Record, state: Record, cuts: Record, tile: int, rings: Record) -> None:
    """Follows the open gaps round a tile. They form one cycle, since the rest would stay in one piece."""
    ends = scratch(_ENDS)
    sides = 0
    neighbours = wide(state.links[tile])
    while neighbours != 0:
        gap = wide(rules.gap_between[tile, lowest(neighbours)])
        ends.gap[sides] = gap
        ends.one[sides] = cuts.node[rules.gap_corners[gap, 0]]
        ends.other[sides] = cuts.node[rules.gap_corners[gap, 1]]
        sides += 1
        neighbours = without_lowest(neighbours)
    rings.corners[tile] = sides
    node = wide(ends.one[0])
    side = 0
    last = -1
    for corner in range(sides):
        rings.tiles_at[node] |= only(tile)
        rings.node[tile, corner] = node
        rings.side[tile, corner] = side
        rings.way_back[tile, corner] = _way_back(rules, cuts, tile, node)
        following = 0
        for each in range(sides):
            leads_on = ((ends.one[each] == node) | (ends.other[each] == node)) & (each != last)
            following = each if leads_on else following
        last = following
        node = wide(ends.one[last]) ^ wide(ends.other[last]) ^ node
        side ^= cuts.hanging[ends.gap[last]]


@inlined
def _way_back(rules: Record, cuts: Record, tile: int, node: int) -> int:
    """A path that starts along the tile is only another corner's."""
    if node == cuts.edge:
        return 0
    along_tile = has(_tiles_beside(rules, gap_of(cuts.via[node])), tile)
    return _NO_WAY if along_tile else min(wide(cuts.distance[node]), _NO_WAY)


@inlined
def _tiles_beside(rules: Record, gap: int) -> int:
    return only(rules.gap_tiles[gap, 0]) | only(rules.gap_tiles[gap, 1])


@inlined
def _extend(rules: Record, cuts: Record, path: Record, length: int, end: int, cost: int) -> None:
    gap = gap_of(end)
    node = wide(cuts.far_node[end])
    path.gaps[length] = gap
    path.node[length + 1] = node
    path.next_end[length + 1] = cuts.first_end[node]
    path.cost[length + 1] = cost
    path.side[length + 1] = path.side[length] ^ cuts.hanging[gap]
    path.beside[length + 1] = path.beside[length] | _tiles_beside(rules, gap)
    path.on_path[node] = 1


@inlined
def _close_cut(
    state: Record, cuts: Record, rings: Record, path: Record, length: int, tile: int, corner: int
) -> tuple[int, int]:
    """Adds the way back to `path.gaps`. Returns the half, or none if the two cross, and how many gaps."""
    side = path.side[length] ^ rings.side[tile, corner]
    for each in range(rings.corners[tile]):
        side ^= rings.side[tile, each] * (rings.node[tile, each] == path.node[length])
    node = wide(rings.node[tile, corner])
    gaps = length
    while not path.on_path[node]:
        end = wide(cuts.via[node])
        path.gaps[gaps] = gap_of(end)
        side ^= cuts.hanging[gap_of(end)]
        node = wide(cuts.far_node[end ^ 1])
        gaps += 1
    rest = state.slab & ~only(tile)
    side &= rest
    half = side if 2 * count(side) <= count(rest) else rest & ~side
    return half * (node == cuts.edge), gaps


@compiled
def _weigh(
    rules: Record,
    state: Record,
    worth: Record,
    chisels: Record,
    outlook: Record,
    path: Record,
    cut: tuple[int, int, int, int],
    holes: Record,
) -> None:
    tile, half, cost, length = cut
    gaps = path.gaps[:length]
    seat = wide(state.active)
    following = next_seat(rules, seat)
    # The chisels round the bought tile go home.
    claims = claims_between(rules, chisels, half, ~(half | only(tile)))
    share = scratch(SHARE)
    share.half = half
    if cost <= outlook.budget + 1:
        gain = gain_from(rules, worth, share, claims + claim(seat, length), seat, seat)
        net = gain - CHISEL_POINTS * cost
        holes.best_with_one_more = max(holes.best_with_one_more, net)
        holes.tile_gain_with_one_more[tile] = max(holes.tile_gain_with_one_more[tile], gain)
        if cost <= outlook.budget:
            holes.best = max(holes.best, net)
            for gap in gaps:
                holes.gap_gain[gap] = max(holes.gap_gain[gap], gain)
            if net > holes.tile_gain[tile] - CHISEL_POINTS * wide(holes.tile_cost[tile]):
                holes.tile_gain[tile] = gain
                holes.tile_cost[tile] = cost
                holes.tile_cut_size[tile] = count(half)
    if cost <= outlook.next_budget + 1:
        claims += claim(following, length)
        threat = -gain_from(rules, worth, share, claims, following, seat)
        after = -gain_from(
            rules, worth, share, claims - claim(following, 1) + claim(seat, 1), following, seat
        )
        holes.threat_with_one_more = max(holes.threat_with_one_more, threat)
        threat *= cost <= outlook.next_budget
        holes.threat = max(holes.threat, threat)
        holes.tile_threat[tile] = max(holes.tile_threat[tile], threat)
        for gap in gaps:
            holes.gap_threat[gap] = max(holes.gap_threat[gap], threat)
            holes.gap_threat_after[gap] = max(holes.gap_threat_after[gap], after)
