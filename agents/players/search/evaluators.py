"""Evaluate: a prior for each action of a leaf, and its value for each seat."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.engine import Engine
from jpenv.compiled.header import GENERATOR, Status, derive, next_legal, random_legal
from jpenv.compiled.jit import Array, Kernel, Record, compiled
from jpenv.compiled.primitives import copy_record, record_at, scratch, wide
from jpenv.core.ruleset import MAX_MOVES
from jpenv.core.states import STATUS, States, movers

from ...networks.base import Network, TrainingReward, values_by_seat, win_shares

# The priors, of shape `(n, num_actions)`, and the values, of shape `(n, players)` by seat number.
Evaluation = tuple[NDArray[np.float64], NDArray[np.float64]]
Evaluator = Callable[[Game, States], Evaluation]
# Compiled: `evaluate(rules, state, priors, values)` fills both arrays, which start as zeros. It may play on
# in `state`.
Heuristic = Callable[[Record, Record, Array, Array], None]

_NETWORK_PRIOR_SHARE = 0.3
_ROLLOUTS_PER_LEAF = 8


class HeuristicEvaluator:
    """Asks a game's own compiled function."""

    def __init__(self, heuristic: Heuristic) -> None:
        self.heuristic = heuristic

    def __call__(self, game: Game, states: States) -> Evaluation:
        return self.roll_out(game, states.copy())

    def roll_out(self, game: Game, states: States) -> Evaluation:
        """Leaves `states` where the heuristic stopped playing."""
        priors = np.zeros((len(states), game.num_actions))
        values = np.zeros((len(states), game.players))
        _evaluate_many(game.engine, self.heuristic).run(game.ruleset.data, states, priors, values)
        return priors, values


class RolloutEvaluator:
    """Needs no knowledge of the game: equal priors, and the mean outcome of a few random rollouts."""

    def __init__(self, game: Game) -> None:
        # Equal priors give no reason to prune any action.
        self.max_edges = game.num_actions

    def __call__(self, game: Game, states: States) -> Evaluation:
        return HeuristicEvaluator(_random_rollouts(game.engine))(game, states)


class MixedEvaluator:
    """Mixes the priors of a heuristic and a network, which values where the heuristic's rollout stops."""

    def __init__(self, scripted: HeuristicEvaluator, network: Evaluator) -> None:
        self.scripted = scripted
        self.network = network

    def __call__(self, game: Game, states: States) -> Evaluation:
        size = len(states)
        # One call of the network serves the leaves, in the first half, and the ends of their rollouts.
        both = np.concatenate([states, states])
        heuristic_priors, _ = self.scripted.roll_out(game, both[size:])
        network_priors, values = self.network(game, both)
        priors = _NETWORK_PRIOR_SHARE * network_priors[:size] + (1 - _NETWORK_PRIOR_SHARE) * heuristic_priors
        return priors, values[size:]


@cache
def _random_rollouts(engine: Engine) -> Heuristic:
    state_type = engine.state_type
    play = engine.play
    determinise = engine.resample
    refresh = engine.refresh
    outcome = engine.outcome

    @compiled
    def random_rollouts(rules: Record, leaf: Record, priors: Array, values: Array) -> None:
        action = next_legal(leaf, -1)
        while action >= 0:
            priors[action] = 1.0
            action = next_legal(leaf, action)

        state = scratch(state_type)
        policy = scratch(GENERATOR)
        for rollout in range(_ROLLOUTS_PER_LEAF):
            copy_record(state, leaf)
            state.rng = derive(leaf.rng, 2 * rollout)
            policy.rng = derive(leaf.rng, 2 * rollout + 1)
            if state.status == Status.PLAYING:
                determinise(rules, state, wide(state.seat))
                refresh(rules, state)
            moves = 0
            while state.status == Status.PLAYING and moves < MAX_MOVES:
                play(rules, state, random_legal(state, policy))
                moves += 1
            for seat in range(rules.players):
                values[seat] += outcome(rules, state, seat) / _ROLLOUTS_PER_LEAF

    return random_rollouts


@cache
def _evaluate_many(engine: Engine, heuristic: Heuristic) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type

    def evaluate_many(data: Array, states: Array, priors: Array, values: Array) -> None:
        for row in range(len(states)):
            state = record_at(states, row, state_type)
            heuristic(rules_of(data, state), state, priors[row], values[row])

    return Kernel(evaluate_many)


class NetworkEvaluator:
    """A network's values are the return still to come. Leaves compare by that plus the return so far.

    `reward` is what it was trained on. It has no part if its values are chances to win.
    """

    def __init__(self, network: Network, reward: TrainingReward | None = None) -> None:
        self.network = network
        self.reward = reward or TrainingReward()

    def __call__(self, game: Game, states: States) -> Evaluation:
        probs, values = self.network.predict(game, states)
        if self.network.gives_chances:
            values = values_by_seat(game, values, movers(states))
            ended = states[:, STATUS] != 0
            if ended.any():
                values[ended] = win_shares(game, game.results(states[ended])[1])
            return probs, values
        return probs, self.return_so_far(game, states) + values_by_seat(game, values, movers(states))

    def return_so_far(self, game: Game, states: States) -> NDArray[np.float64]:
        """By position and seat."""
        returns = np.empty((len(states), game.players))
        _returns_so_far(game.engine).run(game.ruleset.data, states, *self.reward, returns)
        return returns


@cache
def _returns_so_far(engine: Engine) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    potential = engine.potential_of
    outcome = engine.outcome

    def returns_so_far(
        data: Array,
        states: Array,
        dense_weight: float,
        outcome_weight: float,
        dense_reward: int,
        returns: Array,
    ) -> None:
        for row in range(len(states)):
            state = record_at(states, row, state_type)
            rules = rules_of(data, state)
            for seat in range(rules.players):
                dense = dense_weight * potential(rules, state, seat, dense_reward)
                returns[row, seat] = dense + outcome_weight * outcome(rules, state, seat)

    return Kernel(returns_so_far)
