"""Finds cuts: sets of open gaps that would split the slab if all were cracked.

Corners that chisels or missing tiles join count as one node, and open gaps run between nodes. A cut is then
a cycle. The tiles on one side of it are the exclusive-or of what hangs from its gaps in a spanning tree.
"""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import record_type, scratch, wide
from ...compiled.sets import lowest, only, without_lowest
from ..rules.slab import smaller_half
from ..terms import GAP_SLOTS, TILE_SLOTS

# All cuts up to this many gaps are found; of the longer ones, those along cheapest paths from the edge.
SHORT_CUT = 4
LONGEST_CUT = 14
_MOST_CUTS = 256
_NODES = 256
_FAR = 10_000

CUTS = record_type(
    [
        ("found", "i8"),
        ("half", "i8", _MOST_CUTS),  # The tiles that would be shared out.
        ("length", "u1", _MOST_CUTS),
        ("gaps", "u1", (_MOST_CUTS, LONGEST_CUT)),
        # By corner.
        ("node", "i2", _NODES),
        # By node.
        ("degree", "i2", _NODES),
        ("distance", "i2", _NODES),  # The cost of cracking through to the edge.
        # The ends of the open gaps at each node, as linked lists. End 0 closes a list.
        ("first_end", "i2", _NODES),
        ("next_end", "i2", 2 * GAP_SLOTS + 2),
        ("far_node", "i2", 2 * GAP_SLOTS + 2),
        # By gap.
        ("hanging", "i8", GAP_SLOTS),
        # The cycle being traced.
        ("path", "u1", LONGEST_CUT),
    ]
)
_TREE = record_type([("below", "i8", TILE_SLOTS), ("order", "i1", TILE_SLOTS), ("parent", "i1", TILE_SLOTS)])
_WALK = record_type([("closed", "i1", _NODES), ("ends", "i8", SHORT_CUT), ("nodes", "i8", SHORT_CUT)])
_PATHS = record_type([("queue", "i2", _NODES), ("waiting", "i1", _NODES), ("via", "i2", _NODES)])


@compiled
def find_cuts(rules: Record, state: Record, cuts: Record) -> None:
    """Fills a zeroed CUTS record. The slab must be in one piece."""
    _span_tiles(rules, state, cuts)
    edge = _join_corners(rules, state, cuts)
    walk = scratch(_WALK)
    _short_cuts_through(state, cuts, walk, edge)
    for node in range(rules.corners):
        # A cycle through plain corners alone has at least six gaps.
        if cuts.degree[node] > 3 and node != edge:
            _short_cuts_through(state, cuts, walk, node)
    _long_cuts(rules, state, cuts, edge)


@inlined
def _gap_of(end: int) -> int:
    return (wide(end) >> 1) - 1


@inlined
def _span_tiles(rules: Record, state: Record, cuts: Record) -> None:
    tree = scratch(_TREE)
    tree.order[0] = lowest(state.slab)
    seen = only(lowest(state.slab))
    size = 1
    at = 0
    while at < size:
        tile = wide(tree.order[at])
        new = state.links[tile] & ~seen
        seen |= new
        while new != 0:
            tree.order[size] = lowest(new)
            tree.parent[size] = tile
            size += 1
            new = without_lowest(new)
        at += 1
    for at in range(size - 1, 0, -1):
        tile = wide(tree.order[at])
        parent = wide(tree.parent[at])
        tree.below[tile] |= only(tile)
        tree.below[parent] |= tree.below[tile]
        cuts.hanging[rules.gap_between[tile, parent]] = tree.below[tile]


@inlined
def _root(cuts: Record, corner: int) -> int:
    while cuts.node[corner] != corner:
        cuts.node[corner] = cuts.node[cuts.node[corner]]
        corner = wide(cuts.node[corner])
    return corner


@inlined
def _join_corners(rules: Record, state: Record, cuts: Record) -> int:
    """Returns the node with the most gaps, which is the slab's edge."""
    for corner in range(rules.corners):
        cuts.node[corner] = corner
    for gap in range(rules.gaps):
        if state.crack_cost[gap] == 0:
            a = _root(cuts, rules.gap_corners[gap, 0])
            b = _root(cuts, rules.gap_corners[gap, 1])
            cuts.node[max(a, b)] = min(a, b)
    for corner in range(rules.corners):
        cuts.node[corner] = cuts.node[cuts.node[corner]]
    edge = 0
    for end in range(2, 2 * rules.gaps + 2):
        gap = _gap_of(end)
        if state.crack_cost[gap] > 0:
            node = wide(cuts.node[rules.gap_corners[gap, end & 1]])
            cuts.next_end[end] = cuts.first_end[node]
            cuts.first_end[node] = end
            cuts.far_node[end ^ 1] = node
            cuts.degree[node] += 1
            if cuts.degree[node] > cuts.degree[edge]:
                edge = node
    return edge


@compiled
def _keep(state: Record, cuts: Record, length: int) -> None:
    if cuts.found < _MOST_CUTS:
        side = 0
        for step in range(length):
            cuts.gaps[cuts.found, step] = cuts.path[step]
            side ^= cuts.hanging[cuts.path[step]]
        cuts.half[cuts.found] = smaller_half(state, side)
        cuts.length[cuts.found] = length
        cuts.found += 1


@compiled
def _short_cuts_through(state: Record, cuts: Record, walk: Record, start: int) -> None:
    """Leaves `start` closed, so that no cut is found twice."""
    depth = 0
    walk.closed[start] = 1
    walk.ends[0] = cuts.first_end[start]
    while depth >= 0:
        end = walk.ends[depth]
        if end == 0:
            walk.closed[walk.nodes[depth]] &= depth == 0
            depth -= 1
            continue
        walk.ends[depth] = cuts.next_end[end]
        cuts.path[depth] = _gap_of(end)
        node = wide(cuts.far_node[end])
        if node == start:
            # Each cycle is met in both directions.
            if (end & 1 == 0) if depth == 0 else (cuts.path[depth] > cuts.path[0]):
                _keep(state, cuts, depth + 1)
        elif depth + 1 < SHORT_CUT and not walk.closed[node]:
            depth += 1
            walk.closed[node] = 1
            walk.nodes[depth] = node
            walk.ends[depth] = cuts.first_end[node]


@inlined
def _long_cuts(rules: Record, state: Record, cuts: Record, edge: int) -> None:
    """Each gap that is on no cheapest path closes one cycle with the paths to its two ends."""
    paths = scratch(_PATHS)
    _find_cheapest_paths(rules, state, cuts, edge, paths)
    for gap in range(rules.gaps):
        if state.crack_cost[gap] > 0:
            a = wide(cuts.far_node[2 * gap + 2])
            b = wide(cuts.far_node[2 * gap + 3])
            if _gap_of(paths.via[a]) == gap or _gap_of(paths.via[b]) == gap:
                continue
            cuts.path[0] = gap
            length = 1
            while a != b and length < LONGEST_CUT:
                if cuts.distance[a] < cuts.distance[b]:
                    a, b = b, a
                cuts.path[length] = _gap_of(paths.via[a])
                a = wide(cuts.far_node[paths.via[a] ^ 1])
                length += 1
            if a == b and length > SHORT_CUT:
                _keep(state, cuts, length)


@inlined
def _find_cheapest_paths(rules: Record, state: Record, cuts: Record, edge: int, paths: Record) -> None:
    for node in range(rules.corners):
        cuts.distance[node] = _FAR
    cuts.distance[edge] = 0
    paths.queue[0] = edge
    head = 0
    tail = 1
    while head < tail:
        node = wide(paths.queue[head % _NODES])
        paths.waiting[node] = 0
        head += 1
        end = wide(cuts.first_end[node])
        while end != 0:
            other = wide(cuts.far_node[end])
            distance = wide(cuts.distance[node]) + wide(state.crack_cost[_gap_of(end)])
            if distance < cuts.distance[other]:
                cuts.distance[other] = distance
                paths.via[other] = end
                if not paths.waiting[other]:
                    paths.queue[tail % _NODES] = other
                    paths.waiting[other] = 1
                    tail += 1
            end = wide(cuts.next_end[end])
