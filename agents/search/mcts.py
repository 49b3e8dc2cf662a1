"""Information-set MCTS: one search, from a determinised root to its visit counts and values.

A simulation selects by PUCT from the root down, and expands the edge at which it leaves the tree. The new
leaves of a few simulations are evaluated together, and their values are backed up.
"""

import math
import time
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from jpenv import Game
from jpenv.compiled.engine import Engine, Writer
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import record_at
from jpenv.core.states import SEAT, States
from jpenv.files.schema import Schema, whole_number

from .evaluators import Evaluator
from .simulation import NODES_PER_SIMULATION, information_set_writer, simulator, take_evaluation
from .tree import EDGE, NODE, NONE

# A node keeps this many of its likeliest actions, unless the evaluator has a `max_edges` of its own.
MAX_EDGES = 20
# A search stops early rather than make room for more edges. That is 200,000 nodes, each of up to 5 KB.
_MAX_TREE_EDGES = 200_000 * MAX_EDGES


class Settings(Schema):
    """The budget and the constants of a search. `players.MCTS` explains each."""

    simulations: Annotated[int, whole_number(1, 10**9)] | None
    seconds: Annotated[float, Field(gt=0)] | None
    exploration: Annotated[float, Field(ge=0)]
    temperature: Annotated[float, Field(ge=0.1)]
    batch: Annotated[int, whole_number(1, 1024)]
    # None leaves it to the game's `SearchTuning`.
    backs_up_revisits: bool | None = None

    @model_validator(mode="after")
    def _has_budget(self) -> "Settings":
        if self.simulations is None and self.seconds is None:
            raise ValueError("give simulations or seconds")
        return self


class SearchResult(NamedTuple):
    """What a search found at its root.

    Attributes:
        weights: Shape `(num_actions,)`. Each action's visit count plus its prior, which breaks ties.
        value: Shape `(players,)`, by seat number. The root's value in the evaluator's units, which count
            the whole game: what a seat has earned already is included.
        action_values: Shape `(num_actions, players)`. The same after each action that had a visit.
        visited: Those actions. There are none if the priors left the root only one.
    """

    weights: NDArray[np.float64]
    value: NDArray[np.float64]
    action_values: NDArray[np.float64]
    visited: NDArray[np.int64]


def search(game: Game, root: States, evaluator: Evaluator, settings: Settings) -> SearchResult:
    """Searches from `root`, one state that is determinised for its mover, as the state of a view is."""
    budget = settings.simulations or 2**62
    tree = _Tree(game, root, budget, getattr(evaluator, "max_edges", MAX_EDGES), settings)
    tree.evaluate_and_back_up(evaluator)
    root_edges = tree.root_edges()
    visits = root_edges["visits"]

    # The clock starts after an empty call, so that compiling does not use up the first search.
    tree.select_and_expand(0)
    deadline = time.perf_counter() + (settings.seconds or math.inf)
    done = 0
    while len(root_edges) > 1 and time.perf_counter() < deadline:
        # Batches start small, while every evaluation still changes where the next simulation goes.
        simulations = min(settings.batch, 1 + done // 4, budget - done, tree.simulations_that_fit())
        if simulations == 0 or _is_decided(visits.tolist(), budget - done):
            break
        tree.select_and_expand(simulations)
        tree.evaluate_and_back_up(evaluator)
        done += simulations

    weights = np.zeros(game.num_actions)
    weights[root_edges["action"]] = visits + root_edges["prior"]
    action_values = np.zeros((game.num_actions, game.players))
    action_values[root_edges["action"]] = root_edges["value"][:, : game.players]
    value = tree.root["value"][0, : game.players].copy()
    return SearchResult(weights, value, action_values, root_edges["action"][visits > 0])


def _is_decided(visits: list[int], simulations_left: int) -> bool:
    """Whether the simulations that are left could not change the most visited action."""
    second, most = sorted(visits)[-2:]
    return most - second > simulations_left


class _Tree:
    """The arrays of one search. The first `size` nodes exist, and the first `evaluated` have values."""

    def __init__(self, game: Game, root: States, budget: int, max_edges: int, settings: Settings) -> None:
        self.game = game
        self.settings = settings
        given = settings.backs_up_revisits
        self.backs_up_revisits = (
            game.ruleset.registration.search.backs_up_revisits if given is None else given
        )
        write, self.observation = information_set_writer(game)
        self.simulate = _select_and_expand(game.engine, write).run

        self.capacity = min(budget * NODES_PER_SIMULATION, _MAX_TREE_EDGES // max(max_edges, MAX_EDGES)) + 1
        self.states = np.empty((self.capacity, root.shape[1]), np.uint8)
        self.nodes = np.empty(self.capacity * NODE.itemsize, np.uint8)
        self.edges = np.empty((self.capacity, max_edges * EDGE.itemsize), np.uint8)

        self.states[0] = root[0]
        self.root = self.nodes[: NODE.itemsize].view(NODE)
        self.root[0] = 0
        self.root["parent"] = NONE
        self.root["mover"] = root[0, SEAT]
        self.size = 1
        self.evaluated = 0

    def root_edges(self) -> Array:
        return self.edges[0].view(EDGE)[: self.root["num_edges"][0]]

    def simulations_that_fit(self) -> int:
        return (self.capacity - self.size) // NODES_PER_SIMULATION

    def select_and_expand(self, simulations: int) -> None:
        self.size = self.simulate(
            self.game.ruleset.data,
            self.states,
            self.nodes,
            self.edges,
            self.size,
            simulations,
            self.settings.exploration,
            self.backs_up_revisits,
            self.observation,
        )

    def evaluate_and_back_up(self, evaluator: Evaluator) -> None:
        if self.evaluated == self.size:
            return
        priors, values = evaluator(self.game, self.states[self.evaluated : self.size])
        _back_up_leaves.run(
            self.states, self.nodes, self.edges, self.evaluated, priors, values, self.settings.temperature
        )
        self.evaluated = self.size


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
        size: int,
        simulations: int,
        c_puct: float,
        backs_up_revisits: bool,
        observation: Array,
    ) -> int:
        """Returns the new size of the tree. The nodes that it added wait to be evaluated."""
        rules = rules_of(data, record_at(states, 0, state_type))
        for _ in range(simulations):
            size = simulate(rules, states, nodes, edges, size, NONE, c_puct, backs_up_revisits, observation)
        return size

    return Kernel(select_and_expand)


@Kernel
def _back_up_leaves(
    states: Array, nodes: Array, edges: Array, first: int, priors: Array, values: Array, temperature: float
) -> None:
    """Takes the evaluator's priors and values for the nodes from `first` on."""
    for row in range(len(values)):
        take_evaluation(states, nodes, edges, first + row, priors[row], values[row], temperature)
