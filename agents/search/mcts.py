"""Information-set MCTS: one search, from a determinised root to its visit counts and values.

A simulation selects by PUCT from the root down, and expands the edge at which it leaves the tree. The new
leaves of a few simulations are evaluated together, and their values are backed up.
"""

import math
import time
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from jpenv import Game
from jpenv.core.states import States
from jpenv.files.schema import Schema, whole_number

from .evaluators import Evaluator
from .forest import Forest
from .simulation import NODES_PER_SIMULATION
from .tree import NONE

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
