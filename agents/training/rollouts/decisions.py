"""Plays the games that fill a rollout buffer."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.core.states import States

from ..runs.run import Run
from .buffer import GAME_OVER, Decisions, Indices, RolloutBuffer
from .self_play import SeatedGames, deal_keys

# Takes a game, positions, a seed for each and perhaps a teacher's actions.
Act = Callable[[Game, States, NDArray[np.int64], Indices | None], Decisions]
_NO_DECISION = -1


class RolloutCollector:
    """It keeps a batch of games for each variant. Games go on from one rollout to the next."""

    def __init__(self, run: Run) -> None:
        games = run.config.games()
        envs = math.ceil(run.config.envs / len(games))
        self._variants = [
            _Games(run, game, envs, key) for game, key in zip(games, deal_keys(run, len(games)), strict=True)
        ]
        self.envs = envs * len(games)

    def collect(self, act: Act, buffer: RolloutBuffer, decisions: int) -> int:
        """Plays until the buffer holds that many decisions. Returns the number of games that ended."""
        for variant in self._variants:
            variant.begin_rollout()
        ended = 0
        while buffer.size < decisions:
            for variant in self._variants:
                ended += variant.play(act, buffer)
        return ended


class _Games(SeatedGames):
    """One variant's games."""

    def __init__(self, run: Run, game: Game, envs: int, key: int) -> None:
        super().__init__(run, game, envs, key)
        # The buffer's index of the learner's latest decision in each game.
        self.latest = np.full(envs, _NO_DECISION, np.int64)
        self.deal(np.arange(envs))

    def begin_rollout(self) -> None:
        self.latest[:] = _NO_DECISION
        self.opponents.refresh()

    def play(self, act: Act, buffer: RolloutBuffer) -> int:
        """Plays one move in every game, whoever's it is. Returns the number of games that ended."""
        _, step = self.step(partial(self._decide, act, buffer))
        rewards = self.config.dense_weight * step.reward
        ended = step.final.indices
        waiting = self.latest != _NO_DECISION
        if len(ended):
            rewards[ended] += self.config.outcome_weight * step.final.outcomes
        buffer.add_rewards(self.latest[waiting], rewards[waiting])
        if len(ended):
            buffer.following[self.latest[step.terminated & waiting]] = GAME_OVER
            self.deal(ended)
            self.latest[ended] = _NO_DECISION
        return len(ended)

    def _decide(self, act: Act, buffer: RolloutBuffer, rows: Indices) -> Indices:
        batch = self.table.batch
        given = self.teachers_actions(rows) if buffer.taught else None
        decisions = act(self.game, batch.states[rows], self.seeds(rows), given)
        indices = buffer.add(decisions, batch.seat[rows], self.game.players)
        earlier = self.latest[rows]
        has_earlier = earlier != _NO_DECISION
        buffer.following[earlier[has_earlier]] = indices[has_earlier]
        self.latest[rows] = indices
        return decisions.actions
