"""Plays a table's seats in compiled code, where all its players are compiled.

The moves are those that `Table.play_on` would make, but no views are built and no agent is called.
"""

from __future__ import annotations

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import NO_ACTION, Chooser, Engine, first_illegal
from ..compiled.header import GENERATOR, Status, derive, is_legal, random_legal
from ..compiled.jit import Array, Kernel
from ..compiled.primitives import record_at, scratch, wide
from ..compiled.threads import run_rows
from ..core.states import EVERY_ROW, movers, redrawn
from .agents import RandomAgent
from .tables import CALLER, Table

# In place of the player that a game waits for: the action given for it was not legal.
_REFUSED = -2
# The most moves of one game that a call of the kernel logs for the history. A longer run takes more calls.
_LOG_SIZE = 32


class CompiledSeats:
    """Build one with `of`, and a new one when the table gets other players or starts to keep histories.

    The kernel plays `random` itself. Other players choose in their own kernels between its calls, so that
    none of them is compiled a second time.
    """

    def __init__(self, table: Table, choosers: list[Chooser | None]) -> None:
        game = table.game
        rows = table.batch.num_envs
        self._table = table
        self._choosers = {index: choose for index, choose in enumerate(choosers) if choose}
        self._kernel = _play_on(game.engine).run
        self._actions = np.empty(rows, np.int64)
        self._waiting = np.empty(rows, np.int64)
        self._guess_seeds = np.empty(rows, np.int64)
        self._log = np.empty((rows, _LOG_SIZE if table.batch.options.history else 0), np.int64)
        self._logged = np.empty(rows, np.int64)
        self._moves = _all_moves(game.players, game.num_actions)
        self._arguments = (
            game.ruleset.data,
            table.batch.states,
            game.dense,
            *table.in_place(),
            np.array([choose is None for choose in choosers], np.bool_),
            self._actions,
            np.empty((rows, game.players)),
            self._waiting,
            self._guess_seeds,
            self._log,
            self._logged,
        )

    @classmethod
    def of(cls, table: Table) -> CompiledSeats | None:
        """None if a player or the reward runs Python code."""
        if table.game.event_reward is not None:
            return None
        choosers: list[Chooser | None] = []
        for player in table.players:
            agent = player.agent
            if not player.is_built_in or player.is_forgiving:
                return None
            if type(agent) is RandomAgent:
                choosers.append(None)
            elif choose := getattr(agent, "chooser_for", lambda game: None)(table.game):
                choosers.append(choose)
            else:
                return None
        return cls(table, choosers)

    def play(self, actions: NDArray[np.int64] | int, rewards: NDArray[np.float64]) -> None:
        """Plays the caller's checked actions, and on until it decides again. Adds to `rewards`."""
        with self._table.batch._lock:
            self._actions[:] = actions
            self._run(rewards)
            self._finish(rewards)

    def play_single(self, action: int, rewards: NDArray[np.float64]) -> bool:
        """`play` for a table of one game, with any action id. If that is not legal, it returns False."""
        batch = self._table.batch
        with batch._lock:
            self._actions[0] = action
            self._kernel(*self._arguments, rewards, 0, 1)
            waiting = self._waiting.item()
            if waiting == _REFUSED:
                return False
            if histories := batch.histories:
                histories[0].extend(self._logged_moves(0))
            if waiting != CALLER:
                self._finish(rewards)
        return True

    def _run(self, rewards: NDArray[np.float64]) -> None:
        batch = self._table.batch
        run_rows(self._kernel, (*self._arguments, rewards), batch.num_envs, batch.useful_threads)
        if histories := batch.histories:
            for row in self._logged.nonzero()[0].tolist():
                histories[row].extend(self._logged_moves(row))

    def _logged_moves(self, row: int) -> map[tuple[int, int]]:
        return map(self._moves.__getitem__, self._log[row, : self._logged.item(row)].tolist())

    def _finish(self, rewards: NDArray[np.float64]) -> None:
        while np.count_nonzero(self._waiting != CALLER):
            if not self._choose():
                # Asked in the usual way, the player makes the same mistake, and gets the error for it.
                self._table.play_on(rewards)
                return
            self._run(rewards)

    def _choose(self) -> bool:
        """Sets the actions of the players that the games wait for. Returns whether all are legal."""
        game = self._table.game
        self._actions.fill(NO_ACTION)
        for index, choose in self._choosers.items():
            rows = (self._waiting == index).nonzero()[0]
            if len(rows):
                states = self._table.batch.states.take(rows, axis=0)
                guesses = redrawn(game, states, movers(states), self._guess_seeds[rows])
                chosen = np.empty(len(rows), np.int64)
                game.engine.choose_many(choose).run(game.ruleset.data, guesses, chosen)
                if first_illegal.run(states, chosen, EVERY_ROW, 0) >= 0:
                    return False
                self._actions[rows] = chosen
        return True


@cache
def _all_moves(players: int, num_actions: int) -> tuple[tuple[int, int], ...]:
    """The moves by their numbers in the log."""
    return tuple(product(range(players), range(num_actions)))


@cache
def _play_on(engine: Engine) -> Kernel:
    """Plays each row's action, and then the random players' moves. Its seeds are those of `Table.ask`."""
    rules_of = engine.rules_of
    state_type = engine.state_type
    play_for_reward = engine.play_for_reward

    def play_on(
        data: Array,
        states: Array,
        dense: int,
        seating: Array,
        keys: Array,
        decisions: Array,
        plays_at_random: Array,
        actions: Array,
        paid: Array,
        waiting: Array,
        guess_seeds: Array,
        log: Array,
        logged: Array,
        rewards: Array,
        start: int,
        stop: int,
    ) -> None:
        generator = scratch(GENERATOR)
        log_size = log.shape[1]
        for row in range(start, stop):
            state = record_at(states, row, state_type)
            rules = rules_of(data, state)
            action = wide(actions[row])
            logged[row] = 0
            if action != NO_ACTION and not is_legal(state, action):
                waiting[row] = _REFUSED
                continue
            while True:
                if action != NO_ACTION:
                    if seating[row, state.seat] != CALLER:
                        decisions[row] += 1
                    if log_size:
                        log[row, logged[row]] = wide(state.seat) * rules.num_actions + action
                        logged[row] += 1
                    play_for_reward(rules, state, action, dense, paid[row])
                    for seat in range(rules.players):
                        rewards[row, seat] += paid[row, seat]
                player = seating[row, state.seat] if state.status == Status.PLAYING else CALLER
                waiting[row] = player
                if player == CALLER:
                    break
                view_seed = derive(keys[row], decisions[row])
                guess_seeds[row] = derive(view_seed, 0)
                if not plays_at_random[player] or 0 < log_size == logged[row]:
                    break
                # A view has the true legal actions, so a random player needs none.
                generator.rng = derive(view_seed, 1)
                action = random_legal(state, generator)

    return Kernel(play_on)
