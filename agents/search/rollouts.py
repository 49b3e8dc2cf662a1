"""Rollouts of a value network's own play, with the luck left out, as in GNU Backgammon.

A rollout starts from the network's estimate and adds its temporal-difference errors: at each position on the
way, how much better or worse things look one step later, on average over that step's chance. What the dice
show thus decides only which positions are visited, and a few rollouts do the work of hundreds.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from jpenv.compiled.chance import derive
from jpenv.compiled.engine import NO_ACTION, Engine
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import record_at
from jpenv.core.states import STATUS, UNSETTLED, States, movers

from ..learned.lookahead import Lookahead, Values, rotated

Indices = NDArray[np.int64]

# The most paths in one rollout's tree.
PATHS = 8
# In any case, a round is taken to be over after about this many steps for each player.
_STEPS_PER_PLAYER = 4


def rollout_corrections(lookahead: Lookahead, states: States, actions: Indices, rounds: int) -> Values:
    """How much more each action turns out to be worth than the network says, by round and by seat.

    Each row's rollout is a tree, which divides its paths between the two sides of a chance event while it has
    any to spare. Rows with the same generator meet like luck.

    Args:
        lookahead: Plays the rollouts, and values their positions.
        states: A position for each rollout.
        actions: Its first action.
        rounds: A path ends after so many halfway states. Jurassic World has one before each timer.
    """
    corrections = np.zeros((len(states), rounds, lookahead.columns))
    origins = np.arange(len(states))
    weights = np.ones(len(states))
    rounds_left = np.full(len(states), rounds)
    for _ in range(rounds * (lookahead.game.players + 2) * _STEPS_PER_PLAYER):
        viewers = movers(states)
        states, parents, probabilities = _branch(lookahead, states, actions, weights * PATHS > 1.5)
        rounds_left = rounds_left[parents] - states[:, UNSETTLED]
        going_on = (states[:, STATUS] == 0) & (rounds_left > 0)
        if not going_on.any():
            break
        states = states[going_on]
        parents = parents[going_on]
        rounds_left = rounds_left[going_on]
        origins = origins[parents]
        weights = weights[parents] * probabilities[going_on]

        seen = rotated(lookahead.position_values(states, viewers[parents]), -viewers[parents])
        actions = lookahead.action_values(states)[:, :, 0].argmax(axis=1)
        expected = rotated(lookahead.chosen_values(states, actions), -movers(states))
        np.add.at(corrections, (origins, rounds - rounds_left), weights[:, None] * (expected - seen))
    return corrections


def _branch(
    lookahead: Lookahead, states: States, actions: Indices, may_split: NDArray[np.bool_]
) -> tuple[States, Indices, NDArray[np.float64]]:
    """One or two outcomes for each row, with the row that each came from and its weight."""
    game = lookahead.game
    outcomes = np.empty((2 * len(states), states.shape[1]), np.uint8)
    parents = np.empty(len(outcomes), np.int64)
    probabilities = np.empty(len(outcomes))
    used = _sample_outcomes(game.engine).run(
        game.ruleset.data,
        states,
        actions,
        may_split,
        not lookahead.stops_halfway,
        outcomes,
        parents,
        probabilities,
    )
    return outcomes[:used], parents[:used], probabilities[:used]


@cache
def _sample_outcomes(engine: Engine) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    successors = engine.successors

    def sample_outcomes(
        data: Array,
        states: Array,
        actions: Array,
        may_split: Array,
        whole_steps: bool,
        outcomes: Array,
        parents: Array,
        probabilities: Array,
    ) -> int:
        used = 0
        for row in range(len(states)):
            state = record_at(states, row, state_type)
            rules = rules_of(data, state)
            action = NO_ACTION if state.unsettled else actions[row]
            # Not the seed that the action was chosen with, whose samples favour it.
            seed = derive(state.rng, 1)
            samples = 2 if may_split[row] else 1
            settle = whole_steps or action == NO_ACTION
            count, _ = successors(
                rules, state, action, seed, 0, samples, settle, True, outcomes[used:], probabilities[used:]
            )
            for _ in range(count):
                parents[used] = row
                used += 1
        return used

    return Kernel(sample_outcomes)
