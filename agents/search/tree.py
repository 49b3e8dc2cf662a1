"""The search tree's records.

A node is a decision: one determinisation of the information set of the seat to move. An edge is an action.
Where the action rolls dice or reveals something hidden, the edge is also a chance node, and has a child for
each outcome that has been sampled. Values are kept for every seat, and each mover maximises their own.
"""

from jpenv.compiled.jit import Array, Record, inlined
from jpenv.compiled.primitives import record_at, record_type
from jpenv.core.limits import MAX_SEATS

# In place of the index of a node or an edge.
NONE = -1

NODE = record_type(
    [
        ("parent", "i8"),
        ("parent_edge", "i8"),
        ("sibling", "i8"),  # The previous outcome of the same chance node.
        ("information_set", "i8"),  # A hash of what the mover observes.
        ("samples", "i8"),  # How often the chance node drew this outcome.
        ("visits", "i8"),
        ("mover", "i8"),
        ("num_edges", "i8"),
        ("evaluated", "i8"),
        ("leaf_value", "f8", MAX_SEATS),  # What the evaluator said.
        ("value", "f8", MAX_SEATS),
    ]
)
EDGE = record_type(
    [
        ("action", "i8"),
        ("prior", "f8"),
        ("visits", "i8"),
        ("child", "i8"),  # Its latest outcome.
        ("num_children", "i8"),
        ("samples", "i8"),  # 0 unless it is a chance node.
        ("dropped_samples", "i8"),  # Those whose outcome found no room among the children.
        ("evaluated", "i8"),
        ("value", "f8", MAX_SEATS),
    ]
)


@inlined
def node_at(nodes: Array, node: int) -> Record:
    return record_at(nodes, node, NODE)


@inlined
def edge_at(edges: Array, node: int, edge: int) -> Record:
    """`edges` has a row of bytes for each node."""
    return record_at(edges[node], edge, EDGE)
