"""The search of Gumbel AlphaZero (Danihelka and others, 2022), which improves a policy with few simulations.

The root samples a few actions without replacement, and sequential halving shares the simulations among them.
The improved policy is the prior, tilted by the completed Q-values.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from jpenv import Game
from jpenv.core.states import States

from ...networks.lookahead import Values, log_odds
from .evaluators import Evaluation, Evaluator
from .mcts import SKIP, Forest
from .simulation import NODES_PER_SIMULATION

Indices = NDArray[np.int64]

# The actions that a node keeps, and that the improved policy is over.
EDGES = 16
# The root's edges are made from priors, so it gets these in the order of the sample.
_PRIOR_OF_NEXT_RANK = 0.9
# A chance to win counts as no nearer to 0 or 1 than this, or its log-odds would drown the prior.
_SURE = 0.002
# Few simulations add more than one node.
_ROOM_PER_SIMULATION = 3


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
