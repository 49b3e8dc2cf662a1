"""Plays the games that a value function learns from, and cuts their afterstates into minibatches.

An afterstate is the position right after one of the learner's actions, as the seat that acted sees it. If
chance follows that no action causes, the state halfway through the step is one too.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.core.states import UNSETTLED, States

from ...networks.inputs import Inputs
from ...networks.lookahead import Lookahead, Values, rotated, value_columns
from ..runs.run import Run
from .buffer import Indices
from .self_play import SeatedGames, deal_keys

# From some games of a batch and their movers' action values: the actions to play, and those whose values
# are the targets. Where the two differ, the learner explores.
Choose = Callable[[SeatedGames, Indices, Values], tuple[Indices, Indices]]
Flags = NDArray[np.bool_]

# So that threads have work to share. It is fixed, so that a run does not depend on their number.
_FEWEST_BATCHES = 4
# A minibatch is made of stretches of play of this length, so that a loss can compare neighbours.
_STRETCH = 32


class Trajectories(NamedTuple):
    """What a batch of games went through. The arrays start with the axes (game slot, time).

    Values are by seat number, or one for a team.
    """

    # The seat that each afterstate is seen from.
    seats: Indices
    # The network's value for it.
    values: Values
    # The mean value of the next afterstate, over all the chance on the way there.
    expected: Values
    # Whether its `expected` is known. A game's newest afterstate must wait for the next rollout.
    complete: Flags
    # Whether the next afterstate in time is one of the outcomes that `expected` is the mean of. That fails
    # after a game's end, or after exploring.
    continues: Flags
    # The network's inputs for the complete afterstates, in order.
    inputs: Inputs
    decisions: int
    games: int


class AfterstateCollector(SeatedGames):
    """One batch of games. They go on from one rollout to the next."""

    skips_forced_moves = False

    def __init__(self, run: Run, game: Game, envs: int, key: int) -> None:
        super().__init__(run, game, envs, key)
        self.envs = envs
        self._allocate(1)
        self.deal(np.arange(envs))

    def collect(self, lookahead: Lookahead, choose: Choose, steps: int) -> Trajectories:
        """Plays so many steps of every game."""
        waiting = np.flatnonzero(self._is_open)
        newest = self._length[waiting] - 1
        states = self._states[waiting, newest]
        seats = self._seats[waiting, newest]
        self._allocate(2 * steps + 1)
        self._record(waiting, states, seats)
        self.opponents.refresh()
        counts = np.sum([self._step(lookahead, choose) for _ in range(steps)], axis=0)

        recorded = np.arange(self._seats.shape[1]) < self._length[:, None]
        inputs = lookahead.value_function.inputs.encode(
            self.game, self._states[recorded], self._seats[recorded]
        )
        values = np.zeros_like(self._expected)
        if recorded.any():
            values[recorded] = rotated(lookahead.input_values(inputs), -self._seats[recorded])
        inputs = {name: each[self._complete[recorded]] for name, each in inputs.items()}
        return Trajectories(
            self._seats,
            values,
            self._expected,
            self._complete,
            self._continues,
            inputs,
            *counts.tolist(),
        )

    def _allocate(self, length: int) -> None:
        shape = (self.envs, length)
        self._states = np.empty((*shape, self.table.batch.states.shape[1]), np.uint8)
        self._seats = np.zeros(shape, np.int64)
        self._expected = np.zeros((*shape, value_columns(self.game)))
        self._complete = np.zeros(shape, np.bool_)
        self._continues = np.zeros(shape, np.bool_)
        self._length = np.zeros(self.envs, np.int64)
        # Whether play goes on from the slot's newest afterstate, with no new deal and no exploring since.
        self._is_open = np.zeros(self.envs, np.bool_)

    def _step(self, lookahead: Lookahead, choose: Choose) -> tuple[int, int]:
        """Plays one step of every game. Returns the numbers of the learner's decisions and of ended games."""
        batch = self.table.batch
        seats = batch.seat.copy()
        rows, step = self.step(partial(self._decide, lookahead, choose))
        seats = seats[rows]
        ended = step.final.indices
        playing = ~batch.done[rows]
        self._record(rows[playing], batch.states[rows[playing]], seats[playing])
        if len(ended):
            ended_by_others = np.setdiff1d(ended, rows, assume_unique=True)
            self._expect(ended_by_others, lookahead.results(batch.states[ended_by_others]))
            self._is_open[ended] = False
            self.deal(ended)
        return len(rows), len(ended)

    def _decide(self, lookahead: Lookahead, choose: Choose, rows: Indices) -> Indices:
        seats = self.table.batch.seat[rows]
        values = lookahead.action_values(self.table.batch.states[rows], seats)
        actions, targets = choose(self, rows, values[:, :, 0])
        self._expect(rows, rotated(values[np.arange(len(rows)), targets], -seats))
        self._is_open[rows[actions != targets]] = False
        self._record_halfway(lookahead, rows, seats, actions)
        return actions

    def _record_halfway(self, lookahead: Lookahead, rows: Indices, seats: Indices, actions: Indices) -> None:
        if not lookahead.stops_halfway:
            return
        states = lookahead.first_halves(self.table.batch.states[rows], actions)
        due = states[:, UNSETTLED] != 0
        if due.any():
            self._record(rows[due], states[due], seats[due])
            expected = lookahead.action_values(states[due], seats[due])[:, 0]
            self._expect(rows[due], rotated(expected, -seats[due]))

    def _record(self, rows: Indices, states: States, seats: Indices) -> None:
        times = self._length[rows]
        self._states[rows, times] = states
        self._seats[rows, times] = seats
        self._continues[rows, times - 1] = self._is_open[rows]
        self._length[rows] += 1
        self._is_open[rows] = True

    def _expect(self, rows: Indices, expected: Values) -> None:
        """Completes these games' newest afterstates."""
        is_open = self._is_open[rows]
        newest = rows[is_open], self._length[rows[is_open]] - 1
        self._expected[newest] = expected[is_open]
        self._complete[newest] = True


def afterstate_collectors(run: Run) -> list[AfterstateCollector]:
    """Collectors that share the recipe's `envs`, with at least one batch for each variant."""
    games = run.config.games()
    games *= math.ceil(_FEWEST_BATCHES / len(games))
    envs = math.ceil(run.config.envs / len(games))
    seeds = deal_keys(run, len(games))
    return [AfterstateCollector(run, game, envs, key) for game, key in zip(games, seeds, strict=True)]


class ValueBatch(NamedTuple):
    """Some afterstates of a rollout."""

    inputs: Inputs
    # In the order of the network's outputs, which start from the viewer. A seat that a game lacks has NaN.
    returns: NDArray[np.float32]
    # For each row but the first: whether it came straight after the row before, and has the same viewer.
    is_next: Flags


def value_minibatches(
    rollout: Sequence[Trajectories],
    returns: Sequence[Values],
    size: int,
    epochs: int,
    rng: np.random.Generator,
) -> Iterator[ValueBatch]:
    """Every complete afterstate once in each epoch, in minibatches of about this size."""
    total = sum(each.complete.sum() for each in rollout)
    if not total:
        return
    columns = max(each.shape[2] for each in returns)
    inputs = {name: np.concatenate([each.inputs[name] for each in rollout]) for name in rollout[0].inputs}
    targets = np.concatenate([_targets(*pair, columns) for pair in zip(rollout, returns, strict=True)])
    leads_on = np.concatenate([_leads_on(each) for each in rollout])
    stretches = np.array_split(np.arange(total), math.ceil(total / min(_STRETCH, size)))
    for _ in range(epochs):
        for chosen in np.array_split(rng.permutation(len(stretches)), math.ceil(total / size)):
            rows = np.concatenate([stretches[each] for each in chosen])
            is_next = leads_on[rows[:-1]] & (np.diff(rows) == 1)
            yield ValueBatch({name: each[rows] for name, each in inputs.items()}, targets[rows], is_next)


def _targets(trajectories: Trajectories, returns: Values, columns: int) -> NDArray[np.float32]:
    clockwise = rotated(returns, trajectories.seats)[trajectories.complete]
    padding = ((0, 0), (0, columns - clockwise.shape[1]))
    return np.pad(clockwise, padding, constant_values=np.nan).astype(np.float32)


def _leads_on(trajectories: Trajectories) -> Flags:
    """For each complete afterstate: whether the next complete one follows from it, with the same columns."""
    leads_on = trajectories.continues & np.roll(trajectories.complete, -1, axis=1)
    if trajectories.values.shape[2] > 1:
        leads_on &= trajectories.seats == np.roll(trajectories.seats, -1, axis=1)
    return leads_on[trajectories.complete]
