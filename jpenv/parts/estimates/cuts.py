"""Finds cuts: sets of open gaps that would split the slab if all were cracked.

Corners that chisels or missing tiles join count as one node, and open gaps run between nodes. A cut is then
a cycle. The tiles on one side of it are the exclusive-or of what hangs from its gaps in a spanning tree.
"""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import lowest, only, record_type, scratch, wide, without_lowest
from ..rules.splits import smaller_half
from ..terms import GAP_SLOTS, TILE_SLOTS

# All cuts up to this many gaps are found; of the longer ones, those along cheapest paths from the edge.
SHORT_CUT = 4
LONGEST_CUT = 14
MOST_CUTS = 256
# A planar graph has fewer than twice as many faces as it has vertices.
NODES = 2 * TILE_SLOTS
_ENDS = 2 * GAP_SLOTS + 2
_FAR = 10_000

CUTS = record_type(
    [
        ("found", "i8"),
        ("half", "i8", MOST_CUTS),  # The tiles that would be shared out.
        ("length", "u1", MOST_CUTS),
        ("gaps", "u1", (MOST_CUTS, LONGEST_CUT)),
        ("rocks", "u2", MOST_CUTS),  # The sum of its gaps' `rock_flags`.
        # The open gaps, in rising order.
        ("open_count", "i8"),
        ("open", "u1", GAP_SLOTS),
        ("edge", "i8"),  # The node that is the slab's edge.
        # By corner: the lowest corner that it is joined to.
        ("node", "u1", NODES),
        # By node.
        ("degree", "u2", NODES),
        ("closed", "u1", NODES),  # The search for short cuts may not enter it.
        # By node: its cheapest path to the edge. `via` is the end from which that path arrives.
        ("distance", "u2", NODES),
        ("steps", "u2", NODES),
        ("via", "u2", NODES),
        # The ends of the open gaps at each node, as linked lists with falling gaps. End 0 closes a list.
        ("first_end", "u2", NODES),
        ("next_end", "u2", _ENDS),
        ("far_node", "u1", _ENDS),
        # By gap.
        ("hanging", "i8", GAP_SLOTS),
        ("rock_flags", "u2", GAP_SLOTS),  # 1 in the low byte if it has a rock, and in the high byte if two.
    ]
)
_TREE = record_type([("below", "i8", TILE_SLOTS), ("order", "u1", TILE_SLOTS), ("parent", "u1", TILE_SLOTS)])
_GAPS = record_type([("gaps", "u1", GAP_SLOTS)])
# For each node, a linked list of the start's ends that lead to it, and whether it is beside such a node.
_WAYS_BACK = record_type(
    [("first", "u2", NODES), ("last", "u2", NODES), ("next", "u2", _ENDS), ("near", "u1", NODES)]
)
_QUEUE = record_type([("nodes", "u1", NODES), ("waiting", "u1", NODES)])


@compiled
def find_cuts(rules: Record, state: Record, cuts: Record) -> None:
    """Fills a zeroed CUTS record. The slab must be in one piece."""
    for gap in range(GAP_SLOTS):
        cuts.rock_flags[gap] = wide(state.rocks[gap] > 0) + 256 * wide(state.rocks[gap] > 1)
    _span_tiles(rules, state, cuts)
    _join_corners(rules, state, cuts)
    edge = _link_nodes(rules, cuts)
    cuts.edge = edge
    _short_cuts_through(state, cuts, edge)
    for node in range(rules.corners):
        # A cycle through plain corners alone has at least six gaps.
        if cuts.degree[node] > 3 and node != edge:
            _short_cuts_through(state, cuts, node)
    _find_cheapest_paths(state, cuts, edge)
    _long_cuts(state, cuts)


@inlined
def cut_cost(cuts: Record, cut: int, rock_free: int) -> int:
    """In chisels, with the rock-free ones put where they save most."""
    rocky = wide(cuts.rocks[cut]) & 255
    doubly_rocky = wide(cuts.rocks[cut]) >> 8
    return wide(cuts.length[cut]) + max(rocky - rock_free, 0) + max(doubly_rocky - rock_free, 0)


@inlined
def gap_of(end: int) -> int:
    # The mask changes no gap. It tells the compiler that the result is no negative index.
    return ((wide(end) >> 1) - 1) & 255


@inlined
def _span_tiles(rules: Record, state: Record, cuts: Record) -> None:
    tree = scratch(_TREE)
    spanned = only(lowest(state.slab))
    frontier = wide(state.links[lowest(state.slab)])
    size = 0
    while frontier != 0:
        tile = lowest(frontier)
        tree.order[size] = tile
        tree.parent[size] = lowest(state.links[tile] & spanned)
        size += 1
        spanned |= only(tile)
        frontier = (without_lowest(frontier) | state.links[tile]) & ~spanned
    for at in range(size - 1, -1, -1):
        tile = wide(tree.order[at])
        parent = wide(tree.parent[at])
        below = tree.below[tile] | only(tile)
        tree.below[parent] |= below
        cuts.hanging[rules.gap_between[tile, parent]] = below


@inlined
def _join_corners(rules: Record, state: Record, cuts: Record) -> None:
    """The loops have no branches to mispredict, which makes them quicker than a union-find."""
    shut = scratch(_GAPS).gaps
    open_count = 0
    for gap in range(rules.gaps):
        cuts.open[open_count] = gap
        shut[gap - open_count] = gap
        open_count += wide(state.crack_cost[gap] > 0)
    cuts.open_count = open_count
    for corner in range(NODES):
        cuts.node[corner] = corner
    for index in range(rules.gaps - open_count):
        a = cuts.node[rules.gap_corners[shut[index], 0]]
        b = cuts.node[rules.gap_corners[shut[index], 1]]
        higher = a if a > b else b
        lower = b if a > b else a
        for corner in range(NODES):
            node = cuts.node[corner]
            cuts.node[corner] = lower if node == higher else node


@inlined
def _link_nodes(rules: Record, cuts: Record) -> int:
    """Returns the node with the most gaps, which is the slab's edge."""
    for index in range(cuts.open_count):
        gap = wide(cuts.open[index])
        for side in range(2):
            end = 2 * gap + 2 + side
            node = wide(cuts.node[rules.gap_corners[gap, side]])
            cuts.next_end[end] = cuts.first_end[node]
            cuts.first_end[node] = end
            cuts.far_node[end ^ 1] = node
            cuts.degree[node] += 1
    edge = 0
    most = 0
    for node in range(rules.corners):
        # Among equals it is the one whose last end comes first.
        merit = wide(cuts.degree[node]) * _ENDS - wide(cuts.first_end[node])
        edge = node if merit > most else edge
        most = max(most, merit)
    return edge


@inlined
def _keep(state: Record, cuts: Record, length: int, side: int, rocks: int) -> None:
    """The cut's gaps must be in place."""
    cuts.half[cuts.found] = smaller_half(state, side)
    cuts.length[cuts.found] = length
    cuts.rocks[cuts.found] = rocks
    cuts.found += 1


@inlined
def _keep_short(state: Record, cuts: Record, length: int, ends: tuple[int, int, int, int]) -> None:
    if cuts.found < MOST_CUTS:
        gaps = cuts.gaps[cuts.found]
        side = 0
        rocks = 0
        for step in range(length):
            gap = gap_of(ends[step])
            gaps[step] = gap
            side ^= cuts.hanging[gap]
            rocks += wide(cuts.rock_flags[gap])
        _keep(state, cuts, length, side, rocks)


@compiled
def _short_cuts_through(state: Record, cuts: Record, start: int) -> None:
    """Leaves `start` closed, so that no cut is found twice.

    Each cycle could be walked in both directions. It counts in the one that comes back by the higher gap,
    which is one that the walk has set out by before.
    """
    back = scratch(_WAYS_BACK)
    cuts.closed[start] = 1
    first = wide(cuts.first_end[start])
    while first != 0:
        node = wide(cuts.far_node[first])
        if not cuts.closed[node]:
            cuts.closed[node] = 1
            _second_steps(state, cuts, back, start, first)
            cuts.closed[node] = 0
            back.next[back.last[node]] = first
            back.first[node] = back.first[node] or first
            back.last[node] = first
            back.near[node] = 1
        elif node == start and first & 1 == 0:
            _keep_short(state, cuts, 1, (first, 0, 0, 0))
        first = wide(cuts.next_end[first])


@inlined
def _second_steps(state: Record, cuts: Record, back: Record, start: int, first: int) -> None:
    second = wide(cuts.first_end[cuts.far_node[first]])
    while second != 0:
        node = wide(cuts.far_node[second])
        if back.near[node] > cuts.closed[node]:
            cuts.closed[node] = 1
            _last_steps(state, cuts, back, start, first, second)
            cuts.closed[node] = 0
        elif (node == start) & (second > first | 1):
            _keep_short(state, cuts, 2, (first, second, 0, 0))
        back.near[node] = 1
        second = wide(cuts.next_end[second])


@inlined
def _last_steps(state: Record, cuts: Record, back: Record, start: int, first: int, second: int) -> None:
    third = wide(cuts.first_end[cuts.far_node[second]])
    while third != 0:
        node = wide(cuts.far_node[third])
        if (node == start) & (third > first | 1):
            _keep_short(state, cuts, 3, (first, second, third, 0))
        fourth = wide(back.first[node]) * (1 - wide(cuts.closed[node]))
        while fourth != 0:
            _keep_short(state, cuts, 4, (first, second, third, fourth))
            fourth = wide(back.next[fourth])
        third = wide(cuts.next_end[third])


@compiled
def _find_cheapest_paths(state: Record, cuts: Record, edge: int) -> None:
    queue = scratch(_QUEUE)
    for node in range(NODES):
        cuts.distance[node] = _FAR
    cuts.distance[edge] = 0
    queue.nodes[0] = edge
    head = 0
    tail = 1
    while head < tail:
        node = wide(queue.nodes[head % NODES])
        queue.waiting[node] = 0
        head += 1
        end = wide(cuts.first_end[node])
        while end != 0:
            other = wide(cuts.far_node[end])
            distance = wide(cuts.distance[node]) + wide(state.crack_cost[gap_of(end)])
            if distance < cuts.distance[other]:
                cuts.distance[other] = distance
                cuts.steps[other] = cuts.steps[node] + 1
                cuts.via[other] = end
                queue.nodes[tail % NODES] = other
                tail += 1 - wide(queue.waiting[other])
                queue.waiting[other] = 1
            end = wide(cuts.next_end[end])


@compiled
def _long_cuts(state: Record, cuts: Record) -> None:
    """Each gap that is on no cheapest path closes one cycle with the paths to its two ends."""
    candidates = scratch(_GAPS).gaps
    size = 0
    for index in range(cuts.open_count):
        gap = wide(cuts.open[index])
        a = wide(cuts.far_node[2 * gap + 2])
        b = wide(cuts.far_node[2 * gap + 3])
        on_no_path = (gap_of(cuts.via[a]) != gap) & (gap_of(cuts.via[b]) != gap)
        candidates[size] = gap
        size += wide(on_no_path & (wide(cuts.steps[a]) + wide(cuts.steps[b]) >= SHORT_CUT))
    for index in range(size):
        if cuts.found < MOST_CUTS:
            _close_cycle(state, cuts, wide(candidates[index]))


@inlined
def _close_cycle(state: Record, cuts: Record, gap: int) -> None:
    gaps = cuts.gaps[cuts.found]
    gaps[0] = gap
    side = wide(cuts.hanging[gap])
    rocks = wide(cuts.rock_flags[gap])
    length = 1
    a = wide(cuts.far_node[2 * gap + 2])
    b = wide(cuts.far_node[2 * gap + 3])
    while a != b and length < LONGEST_CUT:
        farther = b if cuts.distance[a] < cuts.distance[b] else a
        b = a ^ b ^ farther
        end = wide(cuts.via[farther])
        a = wide(cuts.far_node[end ^ 1])
        gaps[length] = gap_of(end)
        side ^= cuts.hanging[gap_of(end)]
        rocks += wide(cuts.rock_flags[gap_of(end)])
        length += 1
    if a == b and length > SHORT_CUT:
        _keep(state, cuts, length, side, rocks)
