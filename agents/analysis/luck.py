"""Luck adjustment, as in GNU Backgammon and AIVAT.

A chance event's luck is the value of what happened, less the mean value of all that could have happened. Its
expectation is zero for any players and any value function, so a result less its game's luck is an unbiased
estimate of the win rate. The better the value function, the less variance is left.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import jpenv
from jpenv.compiled.engine import NO_ACTION
from jpenv.core.seeds import derived
from jpenv.core.states import REVEALED, States, movers
from jpenv.core.true_outcomes import true_outcomes

from ..learned.lookahead import Values
from .values import WinChances

Keys = NDArray[np.int64]

# The outcomes that a step's mean is taken over, unless there are fewer, and the deals for the deal's mean.
SAMPLES = 32
# A deal's key gives its game's dice under the number 0. These numbers give seeds that have no part in play.
_OTHER_DEALS = 2**40
_SAMPLES_OF_STEPS = 2**41


def total_luck(values: WinChances, deal_keys: Keys, actions: Sequence[NDArray[Any]]) -> Values:
    """Each game's luck by seat, with that of its deal. The games are played again from their actions."""
    batch = jpenv.batch(values.game, len(deal_keys), autoreset=False, threads=1)
    batch.deal(deal_keys)
    starts = batch.states.copy()
    return deal_luck(values, starts, deal_keys) + step_luck(values, starts, deal_keys, actions).sum(axis=1)


def deal_luck(values: WinChances, starts: States, keys: Keys) -> Values:
    """How much better each first position is than others, by seat."""
    other_keys = derived(np.repeat(keys, SAMPLES), _OTHER_DEALS + np.tile(np.arange(SAMPLES), len(keys)))
    others = jpenv.batch(values.game, len(other_keys), autoreset=False, threads=1)
    others.deal(other_keys)
    means = values(others.states, movers(others.states)).reshape(len(keys), SAMPLES, -1).mean(axis=1)
    return values(starts, movers(starts)) - means


def step_luck(values: WinChances, starts: States, keys: Keys, actions: Sequence[NDArray[Any]]) -> Values:
    """Shape (games, steps, players). `keys` seed the samples."""
    game = values.game
    steps = np.full((len(starts), max(map(len, actions))), NO_ACTION)
    for row, played in enumerate(actions):
        steps[row, : len(played)] = played
    batch = jpenv.batch_from([jpenv.Position(game, start[None]) for start in starts], threads=1)
    luck = np.zeros((*steps.shape, game.players))
    for step, played in enumerate(steps.T):
        befores = batch.states.copy()
        moving = played != NO_ACTION
        batch.advance(played[moving], moving)
        # Whether a step holds chance is settled before its chance is, so skipping the others adds no bias.
        rows = np.flatnonzero(moving & (batch.states[:, REVEALED] != 0))
        if len(rows):
            seeds = derived(keys[rows], _SAMPLES_OF_STEPS + step)
            expected = _expected_values(values, befores[rows], played[rows], seeds)
            luck[rows, step] = values(batch.states[rows], movers(befores[rows])) - expected
    return luck


def _expected_values(values: WinChances, states: States, actions: Keys, seeds: Keys) -> Values:
    outcomes = true_outcomes(values.game, states, actions, seeds, SAMPLES)
    last_movers = np.repeat(movers(states), outcomes.counts)
    weighted = values(outcomes.states, last_movers) * outcomes.probabilities[:, None]
    return np.add.reduceat(weighted, np.cumsum(outcomes.counts) - outcomes.counts)
