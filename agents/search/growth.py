"""Walks down the tree and adds leaves. Whatever a step reveals is drawn afresh from what its mover knows."""

import math
from functools import cache

from jpenv.compiled.chance import derive
from jpenv.compiled.engine import Engine, Writer
from jpenv.compiled.header import Status, count_legal, next_legal
from jpenv.compiled.jit import Array, Kernel, Record, compiled
from jpenv.compiled.primitives import clear_record, copy_record, mix, record_at, record_type, wide

from .tree import NODE, NONE, edge_at, least_explored, most_promising

# Drawing an outcome costs far less than judging one, so chances are measured by many draws.
_DRAWS_PER_VISIT = 8
# The most nodes that one walk can add, with one to try an outcome in.
MOST_PER_WALK = _DRAWS_PER_VISIT + 1
_WORD = record_type([("bits", "i8")])


@cache
def grower(engine: Engine, write_flat: Writer) -> Kernel:
    """Outcomes that look the same in the flat observation are one node."""
    rules_type = engine.rules_type
    state_type = engine.state_type
    play = engine.play
    resample = engine.resample

    @compiled
    def play_to_next_choice(rules: Record, state: Record, action: int) -> bool:
        """Returns whether chance had a part."""
        revealed = False
        while True:
            play(rules, state, action)
            revealed = revealed or state.revealed != 0
            if state.status != Status.PLAYING or count_legal(state) > 1:
                return revealed
            action = next_legal(state, -1)

    @compiled
    def try_edge(
        rules: Record,
        states: Array,
        nodes: Array,
        parent: int,
        via: int,
        edge: Record,
        size: int,
        seen: Array,
    ) -> int:
        """Adds the edge's outcomes that are due. Returns the new size of the tree."""
        before = record_at(states, parent, state_type)
        if edge.child == NONE:
            after = record_at(states, size, state_type)
            copy_record(after, before)
            if not play_to_next_choice(rules, after, edge.action):
                return _adopt(nodes, parent, via, edge, size, after, 0)
        elif edge.draws == 0:
            return size
        for _ in range(_DRAWS_PER_VISIT):
            after = record_at(states, size, state_type)
            copy_record(after, before)
            # Every action of a node meets the same luck, which makes their differences less noisy.
            after.rng = derive(before.rng, edge.draws)
            edge.draws += 1
            resample(rules, after, wide(before.seat))
            play_to_next_choice(rules, after, edge.action)
            write_flat(rules, after, wide(after.seat), seen)
            key = _key_of(seen)
            if not _count_again(nodes, edge, key):
                if edge.outcomes >= 2 + int(math.sqrt(edge.visits)):
                    edge.missed += 1
                    break
                size = _adopt(nodes, parent, via, edge, size, after, key)
        return size

    def grow(
        data: Array,
        states: Array,
        nodes: Array,
        edges: Array,
        size: int,
        walks: int,
        exploration: float,
        seen: Array,
    ) -> int:
        """Returns the new size of the tree. The nodes that it added await the guide."""
        rules = record_at(data, 0, rules_type)
        for _ in range(walks):
            index = 0
            before = size
            while size == before and record_at(nodes, index, NODE).judged:
                node = record_at(nodes, index, NODE)
                via = most_promising(node, edges, index, exploration)
                node.visits += 1
                if via == NONE:
                    break
                edge = edge_at(edges, index, via)
                edge.visits += 1
                size = try_edge(rules, states, nodes, index, via, edge, size, seen)
                index = least_explored(nodes, edge)
        return size

    return Kernel(grow)


@compiled
def _adopt(nodes: Array, parent: int, via: int, edge: Record, index: int, state: Record, key: int) -> int:
    node = record_at(nodes, index, NODE)
    clear_record(node)
    node.parent = parent
    node.via = via
    node.sibling = edge.child
    node.key = key
    node.draws = 1
    node.mover = state.seat
    edge.child = index
    edge.outcomes += 1
    return index + 1


@compiled
def _count_again(nodes: Array, edge: Record, key: int) -> bool:
    child = edge.child
    while child != NONE and record_at(nodes, child, NODE).key != key:
        child = record_at(nodes, child, NODE).sibling
    if child != NONE:
        record_at(nodes, child, NODE).draws += 1
    return child != NONE


@compiled
def _key_of(seen: Array) -> int:
    """`seen` is padded to whole words."""
    key = 0
    for word in range(len(seen) // 8):
        key = mix(key ^ record_at(seen, word, _WORD).bits)
    return key
