"""One simulation: from the root down by PUCT, to the edge at which it leaves the tree."""

import math
from collections.abc import Callable
from functools import cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.engine import Engine, Writer
from jpenv.compiled.header import HEADER
from jpenv.compiled.jit import Array, Record, compiled
from jpenv.compiled.primitives import record_at
from jpenv.core.encoders import CompiledEncoder

from .backup import back_up, update_ancestors
from .expansion import SAMPLES_PER_VISIT, edge_expander, expand_leaf
from .selection import select_edge, select_outcome
from .tree import NONE, edge_at, node_at

# The most nodes that one simulation can add, with one to sample an outcome in.
NODES_PER_SIMULATION = SAMPLES_PER_VISIT + 1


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
