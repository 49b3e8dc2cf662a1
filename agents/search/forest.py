"""Search trees, which all grow in step so that their leaves share a batch."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.engine import Engine, Writer
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import copy_record, record_at
from jpenv.core.states import SEAT, States

from .evaluators import Evaluation, Evaluator
from .simulation import NODES_PER_SIMULATION, information_set_writer, simulator, take_evaluation
from .tree import EDGE, NODE, NONE

# In place of an edge of the root: the tree gets no simulation.
SKIP = NONE - 1


class Forest:
    """A tree for each root. One that is full gets no more simulations.

    Args:
        game: The game.
        roots: States that are determinised for their movers.
        evaluation: The roots' priors, whose order is that of their edges, and their values.
        capacity: The most nodes of a tree.
        max_edges: The most edges of a node.
        batch: The most simulations of a tree before its leaves are evaluated.
        temperature: The priors are raised to the power of `1 / temperature`.
    """

    def __init__(
        self,
        game: Game,
        roots: States,
        evaluation: Evaluation,
        capacity: int,
        max_edges: int,
        batch: int = 1,
        temperature: float = 1.0,
    ) -> None:
        self.game = game
        self._temperature = temperature
        write, self._observation = information_set_writer(game)
        self._select_and_expand = _select_and_expand(game.engine, write).run
        trees = len(roots)
        states = np.empty((trees, capacity, roots.shape[1]), np.uint8)
        nodes = np.empty((trees, capacity * NODE.itemsize), np.uint8)
        edges = np.empty((trees, capacity, max_edges * EDGE.itemsize), np.uint8)
        states[:, 0] = roots
        nodes[:, : NODE.itemsize] = 0
        edges[:, 0] = 0
        # The tree, the node and the state of each leaf that waits to be evaluated.
        leaves = np.zeros((trees * batch * NODES_PER_SIMULATION, 2), np.int64)
        leaves[:trees, 0] = range(trees)
        self._leaf_states = np.empty((len(leaves), roots.shape[1]), np.uint8)
        self._arrays = states, nodes, edges, leaves
        # These show the trees as they grow. The last has the shape (trees, max_edges).
        self.sizes = np.ones(trees, np.int64)
        self.roots = nodes.view(NODE)[:, 0]
        self.root_edges = edges.view(EDGE)[:, 0]
        self.roots["parent"] = NONE
        self.roots["mover"] = roots[:, SEAT]
        _take_evaluations.run(*self._arrays, *evaluation, temperature)

    def simulate(
        self,
        root_edges: NDArray[np.int64],
        evaluator: Evaluator,
        c_puct: float,
        simulations: int = 1,
        backs_up_revisits: bool = True,
    ) -> None:
        """Each tree's simulations start with its root edge, or for NONE with the one that PUCT selects."""
        leaves = self._select_and_expand(
            self.game.ruleset.data,
            *self._arrays,
            self._leaf_states,
            self.sizes,
            root_edges,
            simulations,
            c_puct,
            backs_up_revisits,
            self._observation,
        )
        if leaves:
            priors, values = evaluator(self.game, self._leaf_states[:leaves])
            _take_evaluations.run(*self._arrays, priors, values, self._temperature)


@cache
def _select_and_expand(engine: Engine, write_observation: Writer) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    simulate = simulator(engine, write_observation)

    def select_and_expand(
        data: Array,
        states: Array,
        nodes: Array,
        edges: Array,
        leaves: Array,
        leaf_states: Array,
        sizes: Array,
        root_edges: Array,
        simulations: int,
        c_puct: float,
        backs_up_revisits: bool,
        observation: Array,
    ) -> int:
        """Returns the number of new leaves."""
        count = 0
        for tree in range(len(sizes)):
            rules = rules_of(data, record_at(states[tree], 0, state_type))
            first = sizes[tree]
            for _ in range(simulations):
                if root_edges[tree] != SKIP and sizes[tree] + NODES_PER_SIMULATION <= states.shape[1]:
                    sizes[tree] = simulate(
                        rules,
                        states[tree],
                        nodes[tree],
                        edges[tree],
                        sizes[tree],
                        root_edges[tree],
                        c_puct,
                        backs_up_revisits,
                        observation,
                    )
            for leaf in range(first, sizes[tree]):
                leaves[count, 0] = tree
                leaves[count, 1] = leaf
                copy_record(
                    record_at(leaf_states, count, state_type), record_at(states[tree], leaf, state_type)
                )
                count += 1
        return count

    return Kernel(select_and_expand)


@Kernel
def _take_evaluations(
    states: Array, nodes: Array, edges: Array, leaves: Array, priors: Array, values: Array, temperature: float
) -> None:
    for row in range(len(values)):
        tree = leaves[row, 0]
        leaf = leaves[row, 1]
        take_evaluation(states[tree], nodes[tree], edges[tree], leaf, priors[row], values[row], temperature)
