"""The outcomes of actions with their true odds, given all that any seat knows.

A mover's own odds can be wrong, since a rival's moves may betray the rival's hand. What no seat has seen
cannot have swayed any move, so its odds are right whoever plays. Measuring luck needs those.
"""

import inspect
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import Engine
from ..compiled.header import derive
from ..compiled.jit import Array, Kernel, Record, compiled
from ..compiled.primitives import record_at
from .games import Game
from .states import Outcomes, States, outcomes_of


def true_outcomes(
    game: Game, states: States, actions: NDArray[np.int64], seeds: NDArray[np.int64], samples: int
) -> Outcomes:
    """At most `samples` outcomes of each row's action, whose weighted mean is unbiased."""
    ruleset = game.ruleset
    if ruleset.seats_know_the_same:
        return outcomes_of(game, states, actions, seeds, samples, max_outcomes=samples)
    outcomes = np.repeat(states, samples, axis=0)
    resample_unseen = inspect.getattr_static(ruleset, "resample_unseen")
    sampler = _sampler(game.engine, resample_unseen or _keep_what_is_hidden)
    sampler.run(ruleset.data, outcomes, actions, seeds, samples)
    probabilities = np.full(len(outcomes), 1 / samples)
    return Outcomes(outcomes, probabilities, np.full(len(states), samples), np.zeros(len(states), np.bool_))


@compiled
def _keep_what_is_hidden(rules: Record, state: Record) -> None:
    """Then only the dice count as chance, which is true of any game."""


@cache
def _sampler(engine: Engine, resample_unseen: Callable[[Record, Record], None]) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    play = engine.play

    def sample_steps(data: Array, outcomes: Array, actions: Array, seeds: Array, samples: int) -> None:
        for row in range(len(outcomes)):
            state = record_at(outcomes, row, state_type)
            rules = rules_of(data, state)
            state.rng = derive(seeds[row // samples], row % samples)
            resample_unseen(rules, state)
            play(rules, state, actions[row // samples])

    return Kernel(sample_steps)
