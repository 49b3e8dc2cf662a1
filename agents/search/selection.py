"""Select: the PUCT rule at a decision, and the most under-visited outcome at a chance node."""

import math

from jpenv.compiled.jit import Array, Record, compiled

from .tree import NONE, edge_at, node_at


@compiled
def select_edge(node: Record, edges: Array, index: int, c_puct: float) -> int:
    """PUCT: the edge with the highest Q(s, a) + c_puct * sqrt(N(s) + 1) * P(s, a) / (1 + N(s, a)).

    Returns NONE if the game is over, or if every edge waits for its leaf to be evaluated.
    """
    best_edge = NONE
    best_score = -math.inf
    exploration_scale = c_puct * math.sqrt(node.visits + 1)
    for each in range(node.num_edges):
        edge = edge_at(edges, index, each)
        if edge.child != NONE and not edge.evaluated:
            continue
        # First-play urgency: an untried action is taken to be as good as its node.
        q_value = edge.value[node.mover] if edge.evaluated else node.value[node.mover]
        exploration_bonus = exploration_scale * edge.prior / (1 + edge.visits)
        puct_score = q_value + exploration_bonus
        if puct_score > best_score:
            best_edge = each
            best_score = puct_score
    return best_edge


@compiled
def select_outcome(nodes: Array, edge: Record) -> int:
    """The child with the fewest visits for its probability, so that visits follow the chance node's odds."""
    best_child = NONE
    best_score = 0.0
    child = edge.child
    while child != NONE:
        node = node_at(nodes, child)
        samples_per_visit = node.samples / (1 + node.visits)
        if samples_per_visit > best_score:
            best_child = child
            best_score = samples_per_visit
        child = node.sibling
    return best_child
