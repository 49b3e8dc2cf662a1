"""The search tree, and one simulation in it: select, expand and back up.

A node is a decision: one determinisation of the information set of the seat to move. An edge is an action.
Where the action rolls dice or reveals something hidden, the edge is also a chance node, and has a child for
each outcome that has been sampled. Values are kept for every seat, and each mover maximises their own.

Before a step that reveals something, all that its mover cannot know is drawn afresh, so no plan can rest on
one guess at the hidden state.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.engine import Engine, Writer
from jpenv.compiled.header import HEADER, Status, count_legal, derive, next_legal
from jpenv.compiled.jit import Array, Record, compiled, inlined
from jpenv.compiled.primitives import clear_record, copy_record, mix, record_at, record_type, scratch, wide
from jpenv.core.encoders import CompiledEncoder
from jpenv.core.ruleset import MAX_SEATS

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
# Sampling an outcome costs far less than evaluating one, so probabilities are estimated from many samples.
SAMPLES_PER_VISIT = 8
# An action whose prior is below this share of the highest one is pruned.
_MIN_PRIOR_RATIO = 0.004
_EDGE_BYTES = EDGE.itemsize
_WORD = record_type([("bits", "i8")])
_SUM = record_type([("value", "f8", MAX_SEATS)])
# The most nodes that one simulation can add, with one to sample an outcome in.
NODES_PER_SIMULATION = SAMPLES_PER_VISIT + 1


@inlined
def node_at(nodes: Array, node: int) -> Record:
    return record_at(nodes, node, NODE)


@inlined
def edge_at(edges: Array, node: int, edge: int) -> Record:
    """`edges` has a row of bytes for each node."""
    return record_at(edges[node], edge, EDGE)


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


def edge_expander(engine: Engine, write_observation: Writer) -> Callable[..., int]:
    """The compiled `expand_edge` for one game."""
    state_type = engine.state_type
    play = engine.play
    determinise = engine.resample

    @compiled
    def play_to_next_decision(rules: Record, state: Record, action: int) -> bool:
        """Plays the action and any forced ones after it. Returns whether chance had a part."""
        revealed = False
        while True:
            play(rules, state, action)
            revealed = revealed or state.revealed != 0
            if state.status != Status.PLAYING or count_legal(state) > 1:
                return revealed
            action = next_legal(state, -1)

    @compiled
    def expand_edge(
        rules: Record,
        states: Array,
        nodes: Array,
        parent: int,
        parent_edge: int,
        edge: Record,
        size: int,
        observation: Array,
    ) -> int:
        """Adds the children that this visit of the edge finds. Returns the new size of the tree."""
        before = record_at(states, parent, state_type)
        if edge.child == NONE:
            after = record_at(states, size, state_type)
            copy_record(after, before)
            is_chance_node = play_to_next_decision(rules, after, edge.action)
            if not is_chance_node:
                return _add_child(nodes, parent, parent_edge, edge, size, after, 0)
        elif edge.samples == 0:
            return size

        for _ in range(SAMPLES_PER_VISIT):
            after = record_at(states, size, state_type)
            copy_record(after, before)
            # Common random numbers: a node's actions all meet the same luck, so they compare with less noise.
            after.rng = derive(before.rng, edge.samples)
            edge.samples += 1
            determinise(rules, after, wide(before.seat))
            play_to_next_decision(rules, after, edge.action)

            # Outcomes that the next mover cannot tell apart are one information set, and share a node.
            write_observation(rules, after, wide(after.seat), observation)
            information_set = _hash(observation)
            child = _find_child(nodes, edge, information_set)
            if child != NONE:
                node_at(nodes, child).samples += 1
                continue

            # Progressive widening: a chance node gains children with the square root of its visits.
            max_children = 2 + int(math.sqrt(edge.visits))
            if edge.num_children >= max_children:
                edge.dropped_samples += 1
                break
            size = _add_child(nodes, parent, parent_edge, edge, size, after, information_set)
        return size

    return expand_edge


@compiled
def expand_leaf(state: Record, priors: Array, temperature: float, edges: Array, node: int) -> int:
    """Gives the node an edge for each of its likeliest actions, best first, and returns how many.

    It overwrites `priors`.
    """
    max_edges = edges.shape[1] // _EDGE_BYTES
    added = 0
    total = 0.0
    while added < max_edges:
        best = next_legal(state, -1)
        action = best
        while action >= 0:
            if priors[action] > priors[best]:
                best = action
            action = next_legal(state, action)
        if best < 0 or priors[best] < 0:
            break
        prior = math.pow(priors[best], 1 / temperature)
        if added > 0 and prior < _MIN_PRIOR_RATIO * edge_at(edges, node, 0).prior:
            break
        edge = edge_at(edges, node, added)
        clear_record(edge)
        edge.action = best
        edge.prior = prior
        edge.child = NONE
        priors[best] = -1.0
        total += prior
        added += 1
    for each in range(added):
        edge_at(edges, node, each).prior /= total
    return added


@compiled
def _add_child(
    nodes: Array, parent: int, parent_edge: int, edge: Record, index: int, state: Record, information_set: int
) -> int:
    node = node_at(nodes, index)
    clear_record(node)
    node.parent = parent
    node.parent_edge = parent_edge
    node.sibling = edge.child
    node.information_set = information_set
    node.samples = 1
    node.mover = state.seat
    edge.child = index
    edge.num_children += 1
    return index + 1


@compiled
def _find_child(nodes: Array, edge: Record, information_set: int) -> int:
    child = edge.child
    while child != NONE and node_at(nodes, child).information_set != information_set:
        child = node_at(nodes, child).sibling
    return child


@compiled
def _hash(observation: Array) -> int:
    """`observation` is padded to whole words."""
    key = 0
    for word in range(len(observation) // 8):
        key = mix(key ^ record_at(observation, word, _WORD).bits)
    return key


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


def information_set_writer(game: Game) -> tuple[Writer, NDArray[np.int8]]:
    """What tells a chance node's outcomes apart, and a buffer of whole words for it."""
    flat = cast(CompiledEncoder, game.encoder("flat-v0"))
    return flat.write, np.zeros(math.ceil(flat.shape[0] / 8) * 8, np.int8)


@cache
def simulator(engine: Engine, write_observation: Writer) -> Callable[..., int]:
    """The compiled `simulate` for one game."""
    expand_edge = edge_expander(engine, write_observation)

    @compiled
    def simulate(
        rules: Record,
        states: Array,
        nodes: Array,
        edges: Array,
        size: int,
        root_edge: int,
        c_puct: float,
        backs_up_revisits: bool,
        observation: Array,
    ) -> int:
        """Starts with `root_edge`, unless that is NONE. Returns the new size of the tree.

        The nodes that it added wait to be evaluated.
        """
        index = 0
        size_before = size
        while size == size_before and node_at(nodes, index).evaluated:
            node = node_at(nodes, index)
            is_given = index == 0 and root_edge != NONE
            selected = root_edge if is_given else select_edge(node, edges, index, c_puct)
            node.visits += 1
            if selected == NONE:
                # The end of a game gives no new leaf, but the visits on the way to it have changed.
                if backs_up_revisits and node.num_edges == 0:
                    update_ancestors(nodes, edges, node, rules.players)
                break
            edge = edge_at(edges, index, selected)
            edge.visits += 1
            size = expand_edge(rules, states, nodes, index, selected, edge, size, observation)
            index = select_outcome(nodes, edge)
        return size

    return simulate


@compiled
def take_evaluation(
    states: Array, nodes: Array, edges: Array, leaf: int, priors: Array, values: Array, temperature: float
) -> None:
    """Gives a leaf its edges, and backs up its values."""
    state = record_at(states[leaf], 0, HEADER)
    node_at(nodes, leaf).num_edges = expand_leaf(state, priors, temperature, edges, leaf)
    back_up(nodes, edges, leaf, values)
