"""A search tree for each of many positions, which all grow in step so that their leaves share a batch."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.engine import Engine, Writer
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import record_at
from jpenv.core.states import SEAT, States

from .evaluators import Evaluation, Evaluator
from .simulation import NODES_PER_SIMULATION, information_set_writer, simulator, take_evaluation
from .tree import EDGE, NODE, NONE

# Few simulations add more than one node. A tree that is full gets no more.
_ROOM_PER_SIMULATION = 3


class Forest:
    """The caller picks each simulation's edge at the root, and PUCT picks those below.

    Args:
        game: The game.
        roots: States that are determinised for their movers.
        evaluation: The roots' priors, whose order is that of their edges, and their values.
        simulations: How many each tree may get.
        max_edges: The most edges of a node.
    """

    def __init__(
        self, game: Game, roots: States, evaluation: Evaluation, simulations: int, max_edges: int
    ) -> None:
        self.game = game
        trees = len(roots)
        capacity = 1 + simulations * _ROOM_PER_SIMULATION + NODES_PER_SIMULATION
        self._states = np.empty((trees, capacity, roots.shape[1]), np.uint8)
        self._nodes = np.empty((trees, capacity * NODE.itemsize), np.uint8)
        self._edges = np.empty((trees, capacity, max_edges * EDGE.itemsize), np.uint8)
        self._sizes = np.ones(trees, np.int64)
        self._states[:, 0] = roots
        self._nodes[:, : NODE.itemsize] = 0
        self._edges[:, 0] = 0
        # Both show the trees as they grow. Shapes (trees,) and (trees, max_edges).
        self.roots = self._nodes.view(NODE)[:, 0]
        self.root_edges = self._edges.view(EDGE)[:, 0]
        self.roots["parent"] = NONE
        self.roots["mover"] = roots[:, SEAT]
        self._take(np.arange(trees), np.zeros(trees, np.int64), evaluation)

    def simulate(self, root_edges: NDArray[np.int64], evaluator: Evaluator, c_puct: float) -> None:
        """One simulation in each tree, except where its edge is NONE."""
        game = self.game
        sizes_before = self._sizes.copy()
        write, observation = information_set_writer(game)
        _simulate_each(game.engine, write).run(
            game.ruleset.data,
            self._states,
            self._nodes,
            self._edges,
            self._sizes,
            root_edges,
            c_puct,
            observation,
        )
        indices = np.arange(self._states.shape[1])
        trees, leaves = np.nonzero((indices >= sizes_before[:, None]) & (indices < self._sizes[:, None]))
        if len(trees):
            self._take(trees.copy(), leaves.copy(), evaluator(game, self._states[trees, leaves]))

    def _take(self, trees: NDArray[np.int64], leaves: NDArray[np.int64], evaluation: Evaluation) -> None:
        _take_evaluations.run(self._states, self._nodes, self._edges, trees, leaves, *evaluation)


@cache
def _simulate_each(engine: Engine, write_observation: Writer) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    simulate = simulator(engine, write_observation)

    def simulate_each(
        data: Array,
        states: Array,
        nodes: Array,
        edges: Array,
        sizes: Array,
        root_edges: Array,
        c_puct: float,
        observation: Array,
    ) -> None:
        for tree in range(len(sizes)):
            if root_edges[tree] != NONE and sizes[tree] + NODES_PER_SIMULATION <= states.shape[1]:
                sizes[tree] = simulate(
                    rules_of(data, record_at(states[tree], 0, state_type)),
                    states[tree],
                    nodes[tree],
                    edges[tree],
                    sizes[tree],
                    root_edges[tree],
                    c_puct,
                    True,
                    observation,
                )

    return Kernel(simulate_each)


@Kernel
def _take_evaluations(
    states: Array, nodes: Array, edges: Array, trees: Array, leaves: Array, priors: Array, values: Array
) -> None:
    for row in range(len(trees)):
        tree = trees[row]
        take_evaluation(states[tree], nodes[tree], edges[tree], leaves[row], priors[row], values[row], 1.0)
