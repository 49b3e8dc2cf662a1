"""Plays whole games in which a search makes the moves, and turns them into targets for its network."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from jpenv import Game
from jpenv.core.ruleset import images_of
from jpenv.core.states import States, movers
from jpenv.seating.tables import Table

from ...networks.base import TrainableNetwork, Weights, WithChances, sample_actions, win_shares
from ...networks.inputs import Inputs
from ...networks.lookahead import Values, rotated, value_columns
from ...players.search.evaluators import NetworkEvaluator
from ...players.search.mcts import GumbelSettings, gumbel_search
from .buffer import Indices
from .self_play import SelfPlay


class SelfPlaySettings(NamedTuple):
    """docs/algorithms.md explains each."""

    search: GumbelSettings
    search_share: float
    td_lambda: float
    margin_weight: float
    margin_scale: float
    symmetries: bool


class Examples(NamedTuple):
    """Positions that were searched, with a row for each."""

    inputs: Inputs
    # Some of the legal actions, and the improved policy over them.
    actions: Indices
    policy: NDArray[np.float32]
    # The chances to win, clockwise from the mover. A seat that the game lacks has NaN.
    values: NDArray[np.float32]

    def take(self, rows: Indices) -> "Examples":
        inputs = {name: each[rows] for name, each in self.inputs.items()}
        return Examples(inputs, self.actions[rows], self.policy[rows], self.values[rows])

    @property
    def size(self) -> int:
        return len(self.actions)

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in (*self.inputs.values(), self.actions, self.policy, self.values))

    @classmethod
    def join(cls, parts: list["Examples"]) -> "Examples":
        inputs = {name: np.concatenate([each.inputs[name] for each in parts]) for name in parts[0].inputs}
        fields = (np.concatenate([getattr(each, name) for each in parts]) for name in cls._fields[1:])
        return cls(inputs, *fields)


class Played(NamedTuple):
    """Some whole games. `examples` has a part for each step in which a position was searched."""

    examples: list[Examples]
    decisions: int
    games: int


class _Step(NamedTuple):
    """The games that had a choice, with the searched ones first, and each seat's chance to win then."""

    rows: Indices
    values: Values
    movers: Indices
    # The searched positions, once for each symmetry.
    searched: list[Examples]


class Job(NamedTuple):
    """Some games of one variant. A job gives the same games wherever it runs."""

    weights: Weights
    settings: SelfPlaySettings
    variant: int
    games: int
    seed: int


def play_job(variants: list[Game], network: TrainableNetwork, job: Job) -> Played:
    """The network, with the job's weights, and its search take every seat."""
    weights, settings, variant, games, seed = job
    game = variants[variant]
    network = network.with_weights(weights)
    rng = np.random.default_rng(seed)
    self_play = SelfPlay(Table(game, games, []))
    batch = self_play.table.batch
    # A key that is not negative is never an evaluation deal.
    batch.deal(rng.integers(2**63, size=games))
    steps = []

    def decide(rows: Indices) -> Indices:
        # As in KataGo, most moves are cheap. They give the values more games to learn from.
        is_searched = rng.random(len(rows)) < settings.search_share
        order = np.argsort(~is_searched, kind="stable")
        roots = batch.views(rows[order], rng.integers(2**63, size=len(rows))).states
        actions, values, searched = _decide(game, network, settings, roots, is_searched.sum(), rng)
        steps.append(_Step(rows[order], values, movers(roots), searched))
        return actions[order.argsort()]

    while not batch.done.all():
        self_play.step(decide)
    examples = _with_returns(game, steps, _results(game, batch.states, settings), settings.td_lambda)
    return Played(examples, sum(len(step.rows) for step in steps), games)


def _decide(
    game: Game,
    network: TrainableNetwork,
    settings: SelfPlaySettings,
    roots: States,
    searches: int,
    rng: np.random.Generator,
) -> tuple[Indices, Values, list[Examples]]:
    """The actions and the values, by search in the first so many positions and by the policy in the rest."""
    evaluator = NetworkEvaluator(WithChances(network))
    priors, values = evaluator(game, roots)
    actions = sample_actions(priors, rng.integers(2**63, size=len(roots)))
    if not searches:
        return actions, values, []
    first = slice(searches)
    noise = rng.gumbel(size=priors[first].shape)
    found = gumbel_search(
        game, roots[first], (priors[first], values[first]), evaluator, settings.search, noise
    )
    actions[first] = found.chosen
    values[first] = found.values
    examples = []
    symmetries = images_of(game.ruleset, roots[first], with_others=settings.symmetries)
    for states, images in symmetries:
        tried = np.take_along_axis(images, found.actions, axis=1)
        unknown = np.full((searches, 1 if game.cooperative else network.places), np.nan, np.float32)
        examples.append(
            Examples(network.inputs_for(game, states, tried), tried, found.policy.astype(np.float32), unknown)
        )
    return actions, values, examples


def _results(game: Game, finals: States, settings: SelfPlaySettings) -> Values:
    """By seat. Among rivals the scores count too, which tell more about the play than who won does."""
    scores, outcomes = game.results(finals)
    wins = win_shares(game, outcomes)
    if game.cooperative:
        return wins
    by_margin = softmax(scores / settings.margin_scale, axis=1)
    return wins + settings.margin_weight * (by_margin - wins)


def _with_returns(game: Game, steps: list[_Step], results: Values, td_lambda: float) -> list[Examples]:
    """Gives each example its lambda-return: a mix of the values from its step on, and of the result."""
    columns = value_columns(game)
    returns = results.copy()
    for step in reversed(steps):
        returns[step.rows] = td_lambda * returns[step.rows] + (1 - td_lambda) * step.values
        for examples in step.searched:
            first = slice(examples.size)
            examples.values[:, :columns] = rotated(returns[step.rows[first], :columns], step.movers[first])
    return [examples for step in steps for examples in step.searched]
