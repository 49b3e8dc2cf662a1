"""The outcomes of actions for rows of states, shared by positions and batches."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import OptionError
from ..files.schema import Schema, validate, whole_number
from .seeds import derived
from .states import CompiledGame, States, movers, redrawn

DEFAULT_SAMPLES = 64
DEFAULT_MAX_OUTCOMES = 4096
_LARGEST_BUDGET = 2**20
# A buffer has this many spare rows for each action, so that the kernel seldom stops for a new one.
_SPARE_ROWS = 4


class _Budget(Schema):
    samples: Annotated[int, whole_number(1, _LARGEST_BUDGET)]
    max_outcomes: Annotated[int, whole_number(0, _LARGEST_BUDGET)]


class Outcomes(NamedTuple):
    """The first two have a row for each outcome, action by action. The others have one for each action."""

    states: States
    probabilities: NDArray[np.float64]
    counts: NDArray[np.int64]
    exact: NDArray[np.bool_]


def outcomes_of(
    game: CompiledGame,
    states: States,
    actions: NDArray[np.int64],
    seeds: NDArray[np.int64],
    samples: int,
    max_outcomes: int,
) -> Outcomes:
    """Each row's action must be legal, or NO_ACTION."""
    budget = validate(_Budget, {"samples": samples, "max_outcomes": max_outcomes}, "successors", OptionError)
    # The kernel copies what stays hidden into the outcomes, so it must never see the truth.
    parents = redrawn(game, states, movers(states), derived(seeds, 0))
    inputs = (game.ruleset.data, parents, actions, derived(seeds, 1), budget.max_outcomes, budget.samples)
    counts = np.empty(len(parents), np.int64)
    exact = np.empty(len(parents), np.bool_)
    capacity = max(budget.max_outcomes, budget.samples) + _SPARE_ROWS * len(parents)
    afters = np.zeros((capacity, parents.shape[1]), np.uint8)
    probabilities = np.empty(capacity)
    found_states = []
    found_probabilities = []
    row = 0
    while row < len(parents):
        row, used = game.engine.successors_many.run(*inputs, row, afters, probabilities, counts, exact)
        found_states.append(afters[:used].copy())
        found_probabilities.append(probabilities[:used].copy())
    return Outcomes(np.concatenate(found_states), np.concatenate(found_probabilities), counts, exact)
