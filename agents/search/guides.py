"""What tells the search where to look and how a leaf stands: a game's scripted advice, or a network."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.engine import Engine
from jpenv.compiled.jit import Array, Kernel, Record
from jpenv.compiled.primitives import record_at, wide
from jpenv.core.states import States

from ..learned.inference import judge
from ..learned.network import Network
from ..learned.storage import Description

# `advise(rules, state, priors, values)` fills both arrays, which start as zeros. It may play on in `state`.
Adviser = Callable[[Record, Record, Array, Array], None]
Advice = tuple[NDArray[np.float64], NDArray[np.float64]]

_NETWORK_SHARE = 0.3


class ScriptedGuide:
    def __init__(self, advise: Adviser) -> None:
        self.advise = advise

    def __call__(self, game: Game, states: States) -> Advice:
        return self.play_on(game, states.copy())

    def play_on(self, game: Game, states: States) -> Advice:
        """Leaves `states` where the adviser stopped."""
        priors = np.zeros((len(states), game.num_actions))
        values = np.zeros((len(states), game.players))
        _advise_many(game.engine, self.advise).run(game.ruleset.data, states, priors, values)
        return priors, values


class NetworkGuide:
    def __init__(self, network: Network, description: Description) -> None:
        self.network = network
        self.weights = (description.dense_weight, description.outcome_weight)

    def __call__(self, game: Game, states: States) -> Advice:
        found = judge(self.network, game, states)
        values = np.empty((len(states), game.players))
        _add_earned(game.engine).run(
            game.ruleset.data, states, found.values, *self.weights, game.cooperative, values
        )
        return found.chances, values


class JointGuide:
    """Both give priors. The adviser plays on to a quiet position, which the network values."""

    def __init__(self, scripted: ScriptedGuide, network: NetworkGuide) -> None:
        self.scripted = scripted
        self.network = network

    def __call__(self, game: Game, states: States) -> Advice:
        both = np.concatenate([states, states])
        size = len(states)
        advised = self.scripted.play_on(game, both[size:])[0]
        chances, values = self.network(game, both)
        return _NETWORK_SHARE * chances[:size] + (1 - _NETWORK_SHARE) * advised, values[size:]


@cache
def _advise_many(engine: Engine, advise: Adviser) -> Kernel:
    rules_type = engine.rules_type
    state_type = engine.state_type

    def advise_many(data: Array, states: Array, priors: Array, values: Array) -> None:
        for row in range(len(states)):
            advise(
                record_at(data, 0, rules_type), record_at(states, row, state_type), priors[row], values[row]
            )

    return Kernel(advise_many)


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
