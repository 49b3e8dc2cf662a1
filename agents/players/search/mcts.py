"""Information-set MCTS: the store of trees, a search by PUCT, and the search of Gumbel AlphaZero.

A simulation selects by PUCT from the root down, and expands the edge at which it leaves the tree. The new
leaves of a few simulations are evaluated together, and their values are backed up.

Gumbel AlphaZero (Danihelka and others, 2022) improves a policy with few simulations. The root samples a few
actions without replacement, and sequential halving shares the simulations among them. The improved policy is
the prior, tilted by the completed Q-values.
"""

import math
import time
from functools import cache, partial
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator
from scipy.special import softmax

from jpenv import Game
from jpenv.compiled.engine import Engine, Writer
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import copy_record, record_at
from jpenv.core.states import SEAT, States
from jpenv.files.schema import Schema, whole_number

from ...networks.lookahead import Values, log_odds
from .evaluators import Evaluation, Evaluator
from .simulation import (
    EDGE,
    NODE,
    NODES_PER_SIMULATION,
    NONE,
    information_set_writer,
    simulator,
    take_evaluation,
)

# In place of an edge of the root: the tree gets no simulation.
SKIP = NONE - 1
# A node keeps this many of its likeliest actions, unless the evaluator has a `max_edges` of its own.
MAX_EDGES = 20
# A search stops early rather than make room for more edges. That is 200,000 nodes, each of up to 5 KB.
_MAX_TREE_EDGES = 200_000 * MAX_EDGES
Indices = NDArray[np.int64]

# The actions that a node keeps, and that the improved policy is over.
EDGES = 16
# The root's edges are made from priors, so it gets these in the order of the sample.
_PRIOR_OF_NEXT_RANK = 0.9
# A chance to win counts as no nearer to 0 or 1 than this, or its log-odds would drown the prior.
_SURE = 0.002
# Few simulations add more than one node.
_ROOM_PER_SIMULATION = 3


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
    max_edges = getattr(evaluator, "max_edges", MAX_EDGES)
    capacity = min(budget * NODES_PER_SIMULATION, _MAX_TREE_EDGES // max(max_edges, MAX_EDGES)) + 1
    tree = Forest(
        game, root, evaluator(game, root), capacity, max_edges, settings.batch, settings.temperature
    )
    revisits = settings.backs_up_revisits
    if revisits is None:
        revisits = game.ruleset.registration.search.backs_up_revisits
    simulate = partial(tree.simulate, np.array([NONE], np.int64), evaluator, settings.exploration)
    root_edges = tree.root_edges[0, : tree.roots["num_edges"][0]]
    visits = root_edges["visits"]

    # The clock starts after an empty call, so that compiling does not use up the first search.
    simulate(0)
    deadline = time.perf_counter() + (settings.seconds or math.inf)
    done = 0
    while len(root_edges) > 1 and time.perf_counter() < deadline:
        # Batches start small, while every evaluation still changes where the next simulation goes.
        room = (capacity - tree.sizes.item(0)) // NODES_PER_SIMULATION
        simulations = min(settings.batch, 1 + done // 4, budget - done, room)
        if simulations == 0 or _is_decided(visits.tolist(), budget - done):
            break
        simulate(simulations, revisits)
        done += simulations

    weights = np.zeros(game.num_actions)
    weights[root_edges["action"]] = visits + root_edges["prior"]
    action_values = np.zeros((game.num_actions, game.players))
    action_values[root_edges["action"]] = root_edges["value"][:, : game.players]
    value = tree.roots["value"][0, : game.players].copy()
    return SearchResult(weights, value, action_values, root_edges["action"][visits > 0])


def _is_decided(visits: list[int], simulations_left: int) -> bool:
    """Whether the simulations that are left could not change the most visited action."""
    second, most = sorted(visits)[-2:]
    return most - second > simulations_left


class GumbelSettings(NamedTuple):
    """docs/algorithms.md explains each."""

    simulations: int
    candidates: int
    value_scale: float
    c_puct: float


class Improvement(NamedTuple):
    """What the search found, with a row for each position."""

    # Shape (n, EDGES). A position with fewer legal actions repeats its first in the spare slots.
    actions: Indices
    # The improved policy over those, with 0 in the spare slots.
    policy: Values
    chosen: Indices
    # Each seat's chance to win after the chosen action.
    values: Values


def gumbel_search(
    game: Game,
    roots: States,
    evaluation: Evaluation,
    evaluator: Evaluator,
    settings: GumbelSettings,
    noise: Values,
) -> Improvement:
    """Searches from states that are determinised for their movers, and have a choice.

    Args:
        game: The game.
        roots: The states.
        evaluation: The evaluator's answer for them.
        evaluator: It gives chances to win.
        settings: The budget and the constants.
        noise: Gumbel noise for each action. With zeros, the likeliest actions are the candidates.
    """
    priors, root_values = evaluation
    with np.errstate(divide="ignore"):
        log_priors = np.log(priors)
    ranks = np.argsort(-(log_priors + noise), axis=1, kind="stable").argsort(axis=1)
    in_sampled_order = (_PRIOR_OF_NEXT_RANK ** ranks.astype(np.float64), root_values)
    capacity = 1 + settings.simulations * _ROOM_PER_SIMULATION + NODES_PER_SIMULATION
    forest = Forest(game, roots, in_sampled_order, capacity, EDGES)
    rows = np.arange(len(roots))
    is_edge = np.arange(EDGES) < forest.roots["num_edges"][:, None]
    actions = np.where(is_edge, forest.root_edges["action"], forest.root_edges["action"][:, :1])
    logits = np.where(is_edge, log_priors[rows[:, None], actions], -np.inf)
    sampled_logits = logits + noise[rows[:, None], actions]

    def tilt() -> Values:
        return settings.value_scale * log_odds(_completed_q(forest, logits).clip(_SURE, 1 - _SURE))

    # The survivors are the first of each row.
    order = np.tile(np.arange(EDGES), (len(roots), 1))
    for survivors, visits in halving_schedule(settings.simulations, settings.candidates):
        for place in [*range(survivors)] * visits:
            edges = order[:, place]
            forest.simulate(np.where(is_edge[rows, edges], edges, SKIP), evaluator, settings.c_puct)
        scores = np.take_along_axis(sampled_logits + tilt(), order[:, :survivors], axis=1)
        order = np.take_along_axis(order, np.argsort(-scores, axis=1, kind="stable"), axis=1)
    best = order[:, 0]
    values = forest.root_edges["value"][rows, best, : game.players]
    return Improvement(actions, softmax(logits + tilt(), axis=1), actions[rows, best], values)


def halving_schedule(simulations: int, candidates: int) -> list[tuple[int, int]]:
    """Each phase's number of actions, and the visits to each of them. The last phase gets what is left."""
    survivors = min(candidates, simulations)
    phases = max(math.ceil(math.log2(survivors)), 1)
    schedule = []
    left = simulations
    for phase in range(phases):
        visits = left // survivors if phase == phases - 1 else max(simulations // (phases * survivors), 1)
        if 0 < visits * survivors <= left:
            schedule.append((survivors, visits))
            left -= visits * survivors
        survivors = math.ceil(survivors / 2)
    return schedule


def _completed_q(forest: Forest, logits: Values) -> Values:
    """The mover's value for each edge. One without a visit gets a mix of the root's value and the others'."""
    edges = forest.root_edges
    movers = forest.roots["mover"]
    rows = np.arange(len(movers))
    q_values = edges["value"][rows, :, movers]
    is_visited = edges["evaluated"] != 0
    weights = softmax(np.where(is_visited, logits, -np.inf), axis=1)
    visits = edges["visits"].sum(axis=1)
    mixed = (forest.roots["leaf_value"][rows, movers] + visits * (weights * q_values).sum(axis=1)) / (
        1 + visits
    )
    return np.where(is_visited, q_values, mixed[:, None])
