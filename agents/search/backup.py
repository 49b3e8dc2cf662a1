"""Back up: each seat's value flows from an evaluated leaf to the root."""

from jpenv.compiled.jit import Array, Record, compiled
from jpenv.compiled.primitives import record_type, scratch, wide
from jpenv.core.limits import MAX_SEATS

from .tree import NONE, edge_at, node_at

_SUM = record_type([("value", "f8", MAX_SEATS)])


@compiled
def back_up(nodes: Array, edges: Array, leaf: int, values: Array) -> None:
    """Gives the leaf its value for each seat, and updates every edge and node above it."""
    players = len(values)
    node = node_at(nodes, leaf)
    for seat in range(players):
        node.leaf_value[seat] = values[seat]
        node.value[seat] = values[seat]
    node.evaluated = 1
    update_ancestors(nodes, edges, node, players)


@compiled
def update_ancestors(nodes: Array, edges: Array, node: Record, players: int) -> None:
    """Averages the values again along the path from the node to the root."""
    while node.parent != NONE:
        parent = node.parent
        _update_edge_value(nodes, edge_at(edges, parent, node.parent_edge), players)
        node = node_at(nodes, parent)
        _update_node_value(node, edges, parent, players)


@compiled
def _update_edge_value(nodes: Array, edge: Record, players: int) -> None:
    """Q(s, a): the expected value of the edge's outcomes, each weighted by how often it was sampled."""
    # Outcomes that were sampled just once also stand for the samples that found no room.
    singletons = 0
    child = edge.child
    while child != NONE:
        node = node_at(nodes, child)
        singletons += wide(node.evaluated == 1 and node.samples == 1)
        child = node.sibling

    total = scratch(_SUM).value
    total_weight = 0.0
    child = edge.child
    while child != NONE:
        node = node_at(nodes, child)
        if node.evaluated:
            weight = 1 + edge.dropped_samples / singletons if node.samples == 1 else float(node.samples)
            total_weight += weight
            for seat in range(players):
                total[seat] += weight * node.value[seat]
        child = node.sibling
    for seat in range(players):
        edge.value[seat] = total[seat] / total_weight
    edge.evaluated = 1


@compiled
def _update_node_value(node: Record, edges: Array, index: int, players: int) -> None:
    """V(s): the mean of the edges' values by their visits, with the node's own evaluation as one visit."""
    total = scratch(_SUM).value
    visits = 1
    for each in range(node.num_edges):
        edge = edge_at(edges, index, each)
        if edge.evaluated:
            visits += edge.visits
            for seat in range(players):
                total[seat] += edge.visits * edge.value[seat]
    for seat in range(players):
        node.value[seat] = (node.leaf_value[seat] + total[seat]) / visits
