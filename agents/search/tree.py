"""The search tree's records, and how values flow up it.

A node is a real choice in one resampled position. An edge is an action, and has a child for each outcome
that has been drawn. Values are kept for every seat, and each mover follows their own.
"""

import math

from jpenv.compiled.header import HEADER, next_legal
from jpenv.compiled.jit import Array, Kernel, Record, compiled, inlined
from jpenv.compiled.primitives import record_at, record_type, scratch, wide

MAX_SEATS = 8
MAX_EDGES = 20
NONE = -1
# An action whose prior is below this share of the highest one is left out.
_FAINTEST_PRIOR = 0.004

NODE = record_type(
    [
        ("parent", "i8"),
        ("via", "i8"),  # The parent's edge.
        ("sibling", "i8"),  # The same edge's previous outcome.
        ("key", "i8"),
        ("draws", "i8"),
        ("visits", "i8"),
        ("mover", "i8"),
        ("edges", "i8"),
        ("judged", "i8"),
        ("first_guess", "f8", MAX_SEATS),
        ("value", "f8", MAX_SEATS),
    ]
)
EDGE = record_type(
    [
        ("action", "i8"),
        ("prior", "f8"),
        ("visits", "i8"),
        ("child", "i8"),  # Its latest outcome.
        ("outcomes", "i8"),
        ("draws", "i8"),  # 0 if nothing is left to chance.
        ("missed", "i8"),  # Draws of outcomes for which there was no room.
        ("judged", "i8"),
        ("value", "f8", MAX_SEATS),
    ]
)
_SUM = record_type([("value", "f8", MAX_SEATS)])


@inlined
def edge_at(edges: Array, node: int, edge: int) -> Record:
    return record_at(edges, node * MAX_EDGES + edge, EDGE)


@Kernel
def back_up(
    states: Array, nodes: Array, edges: Array, first: int, priors: Array, values: Array, temperature: float
) -> None:
    """Takes the guide's word on the nodes from `first` on."""
    players = values.shape[1]
    for row in range(len(values)):
        index = first + row
        node = record_at(nodes, index, NODE)
        for seat in range(players):
            node.first_guess[seat] = node.value[seat] = values[row, seat]
        node.edges = _add_edges(record_at(states[index], 0, HEADER), priors[row], temperature, edges, index)
        node.judged = 1
        while node.parent != NONE:
            _average_outcomes(nodes, edge_at(edges, node.parent, node.via), players)
            index = node.parent
            node = record_at(nodes, index, NODE)
            _average_edges(node, edges, index, players)


@compiled
def _add_edges(state: Record, priors: Array, temperature: float, edges: Array, node: int) -> int:
    """The likeliest actions, best first. It uses up `priors`."""
    added = 0
    total = 0.0
    while added < MAX_EDGES:
        best = action = next_legal(state, -1)
        while action >= 0:
            best = action if priors[action] > priors[best] else best
            action = next_legal(state, action)
        if best < 0 or priors[best] < 0:
            break
        prior = math.pow(priors[best], 1 / temperature)
        if added > 0 and prior < _FAINTEST_PRIOR * edge_at(edges, node, 0).prior:
            break
        edge = edge_at(edges, node, added)
        edge.action = best
        edge.prior = prior
        edge.child = NONE
        edge.visits = edge.outcomes = edge.draws = edge.missed = edge.judged = 0
        priors[best] = -1.0
        total = total + prior
        added = added + 1
    for each in range(added):
        edge_at(edges, node, each).prior /= total
    return added


@compiled
def _average_outcomes(nodes: Array, edge: Record, players: int) -> None:
    """Outcomes that were drawn just once also stand for those that found no room."""
    rare = 0
    child = edge.child
    while child != NONE:
        node = record_at(nodes, child, NODE)
        rare = rare + wide(node.judged == 1 and node.draws == 1)
        child = node.sibling
    total = scratch(_SUM).value
    weights = 0.0
    child = edge.child
    while child != NONE:
        node = record_at(nodes, child, NODE)
        if node.judged:
            weight = 1 + edge.missed / rare if node.draws == 1 else float(node.draws)
            weights += weight
            for seat in range(players):
                total[seat] += weight * node.value[seat]
        child = node.sibling
    for seat in range(players):
        edge.value[seat] = total[seat] / weights
    edge.judged = 1


@compiled
def _average_edges(node: Record, edges: Array, index: int, players: int) -> None:
    total = scratch(_SUM).value
    weights = 1
    for each in range(node.edges):
        edge = edge_at(edges, index, each)
        if edge.judged:
            weights += edge.visits
            for seat in range(players):
                total[seat] += edge.visits * edge.value[seat]
    for seat in range(players):
        node.value[seat] = (node.first_guess[seat] + total[seat]) / weights


@compiled
def most_promising(node: Record, edges: Array, index: int, exploration: float) -> int:
    """By the PUCT rule; an untried action is taken to be as good as the node. NONE if all await the guide."""
    best = NONE
    highest = -math.inf
    reach = exploration * math.sqrt(node.visits + 1)
    for each in range(node.edges):
        edge = edge_at(edges, index, each)
        if edge.judged or edge.child == NONE:
            value = edge.value[node.mover] if edge.judged else node.value[node.mover]
            if value + reach * edge.prior / (1 + edge.visits) > highest:
                best = each
                highest = value + reach * edge.prior / (1 + edge.visits)
    return best


@compiled
def least_explored(nodes: Array, edge: Record) -> int:
    """The outcome with the fewest visits for its chance."""
    best = NONE
    highest = 0.0
    child = edge.child
    while child != NONE:
        node = record_at(nodes, child, NODE)
        if node.draws / (1 + node.visits) > highest:
            best = child
            highest = node.draws / (1 + node.visits)
        child = node.sibling
    return best
