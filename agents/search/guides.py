"""Evaluates the search's leaves with a network."""

from functools import cache

import numpy as np

from jpenv import Game
from jpenv.compiled.engine import Engine
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import record_at, wide
from jpenv.core.states import States

from ..learned.inference import judge
from ..learned.network import Network
from ..learned.storage import Description
from .evaluators import Evaluation, HeuristicEvaluator, MixedEvaluator

# The first release's pickles look for these here.
ScriptedGuide = HeuristicEvaluator
JointGuide = MixedEvaluator


class NetworkGuide:
    def __init__(self, network: Network, description: Description) -> None:
        self.network = network
        self.weights = (description.dense_weight, description.outcome_weight)

    def __call__(self, game: Game, states: States) -> Evaluation:
        found = judge(self.network, game, states)
        values = np.empty((len(states), game.players))
        _add_earned(game.engine).run(
            game.ruleset.data, states, found.values, *self.weights, game.cooperative, values
        )
        return found.chances, values


@cache
def _add_earned(engine: Engine) -> Kernel:
    """The network tells what is still to come, clockwise from the mover. Leaves compare by their totals."""
    rules_type = engine.rules_type
    state_type = engine.state_type
    potential = engine.potential
    outcome = engine.outcome

    def add_earned(
        data: Array, states: Array, ahead: Array, dense: float, final: float, shared: bool, values: Array
    ) -> None:
        rules = record_at(data, 0, rules_type)
        for row in range(len(states)):
            state = record_at(states, row, state_type)
            for seat in range(rules.players):
                place = 0 if shared else (seat - wide(state.seat)) % rules.players
                values[row, seat] = dense * potential(rules, state, seat) + final * outcome(
                    rules, state, seat
                )
                values[row, seat] += ahead[row, place] if place < ahead.shape[1] else 0.0

    return Kernel(add_earned)
