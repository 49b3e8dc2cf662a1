"""Expand: the children of an edge, and the edges of a leaf.

This is where the search keeps to information sets. Before a step that reveals something, all that its mover
cannot know is drawn afresh (a determinisation), so no plan can rest on one guess at the hidden state.
"""

import math
from collections.abc import Callable

from jpenv.compiled.chance import derive
from jpenv.compiled.engine import Engine, Writer
from jpenv.compiled.header import Status, count_legal, next_legal
from jpenv.compiled.jit import Array, Record, compiled
from jpenv.compiled.primitives import clear_record, copy_record, mix, record_at, record_type, wide

from .tree import EDGE, NONE, edge_at, node_at

# Sampling an outcome costs far less than evaluating one, so probabilities are estimated from many samples.
SAMPLES_PER_VISIT = 8
# An action whose prior is below this share of the highest one is pruned.
_MIN_PRIOR_RATIO = 0.004
_EDGE_BYTES = EDGE.itemsize
_WORD = record_type([("bits", "i8")])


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
