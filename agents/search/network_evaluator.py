"""Evaluates the search's leaves with a network."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.engine import Engine
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import record_at
from jpenv.core.states import STATUS, States, movers

from ..learned.base import Network, values_by_seat, win_shares
from .evaluators import Evaluation


class NetworkEvaluator:
    """A network's values are the return still to come. Leaves compare by that plus the return so far.

    `weights` are the multiples of the dense reward and of the outcome in the reward that it was trained on.
    They have no part if its values are chances to win.
    """

    def __init__(self, network: Network, weights: tuple[float, float] = (0, 1)) -> None:
        self.network = network
        self.weights = weights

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
        _returns_so_far(game.engine).run(game.ruleset.data, states, *self.weights, returns)
        return returns


@cache
def _returns_so_far(engine: Engine) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    potential = engine.potential
    outcome = engine.outcome

    def returns_so_far(
        data: Array, states: Array, dense_weight: float, outcome_weight: float, returns: Array
    ) -> None:
        for row in range(len(states)):
            state = record_at(states, row, state_type)
            rules = rules_of(data, state)
            for seat in range(rules.players):
                dense = dense_weight * potential(rules, state, seat)
                returns[row, seat] = dense + outcome_weight * outcome(rules, state, seat)

    return Kernel(returns_so_far)
