"""Plays the games that fill a rollout buffer."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError
from jpenv.core.seating import OWNER, Player, Table
from jpenv.core.seeds import Stream, derived, keys
from jpenv.core.states import States

from .buffer import GAME_OVER, Decisions, Indices, RolloutBuffer
from .opponents import Opponents
from .run import Run

# Takes a game, positions, a seed for each and perhaps a teacher's actions.
Act = Callable[[Game, States, NDArray[np.int64], Indices | None], Decisions]
_NO_DECISION = -1


class RolloutCollector:
    """It keeps a batch of games for each variant. Games go on from one rollout to the next."""

    def __init__(self, run: Run) -> None:
        games = run.config.games()
        envs = math.ceil(run.config.envs / len(games))
        self._variants = [
            _Games(run, game, envs, key) for game, key in zip(games, deal_keys(run), strict=True)
        ]
        self.envs = envs * len(games)

    def collect(self, act: Act, buffer: RolloutBuffer, decisions: int) -> int:
        """Plays until the buffer holds that many decisions. Returns the number of games that ended."""
        for variant in self._variants:
            variant.begin_rollout()
        ended = 0
        while buffer.size < decisions:
            for variant in self._variants:
                ended += variant.step(act, buffer)
        return ended


def deal_keys(run: Run) -> list[int]:
    """A seed for each variant's games. A resumed run gets deals of its own."""
    variants = len(run.config.games())
    return derived(keys(run.config.seed, Stream.DEALS, variants), run.updates).tolist()


def teacher_for(run: Run, game: Game) -> Player | None:
    """The recipe's teacher, if it has one."""
    if run.config.teacher is None:
        return None
    teacher = Player(run.fixed_agents.get(run.config.teacher), game)
    if teacher.needs_beginning:
        raise OptionError(f"teacher: {teacher.name} must be stateless, and have no reset")
    return teacher


class _Games:
    """One variant's games, with the opponents seated at them."""

    def __init__(self, run: Run, game: Game, envs: int, key: int) -> None:
        self.config = run.config
        self.game = game
        self.rng = np.random.default_rng(key)
        self.opponents = Opponents(run, game)
        self.teacher = teacher_for(run, game)
        players = [Player(agent, game) for agent in self.opponents.agents]
        self.table = Table(
            game, envs, players, history=self.teacher is not None and self.teacher.uses_history
        )
        # The buffer's index of the learner's latest decision in each game.
        self.latest = np.full(envs, _NO_DECISION, np.int64)
        self._deal(np.arange(envs))

    def begin_rollout(self) -> None:
        self.latest[:] = _NO_DECISION
        self.opponents.refresh()

    def step(self, act: Act, buffer: RolloutBuffer) -> int:
        """Plays one decision in every game, whoever's it is. Returns the number of games that ended."""
        batch = self.table.batch
        movers = self.table.movers()
        mask = batch.action_mask()
        # Forced moves teach nothing, and are just played.
        forced = mask.sum(axis=1, dtype=np.int16) == 1
        actions = self.table.ask(np.where(forced, OWNER, movers))
        actions[forced] = mask[forced].argmax(axis=1)
        rows = np.flatnonzero((movers == OWNER) & ~forced)
        if len(rows):
            actions[rows] = self._decide(act, buffer, rows)

        step = batch.advance(actions)
        rewards = self.config.dense_weight * step.reward
        ended = step.final.indices
        waiting = self.latest != _NO_DECISION
        if len(ended):
            rewards[ended] += self.config.outcome_weight * step.final.outcomes
        buffer.add_rewards(self.latest[waiting], rewards[waiting])
        if len(ended):
            buffer.following[self.latest[step.terminated & waiting]] = GAME_OVER
            self._deal(ended)
        return len(ended)

    def _decide(self, act: Act, buffer: RolloutBuffer, rows: Indices) -> Indices:
        batch = self.table.batch
        given = None
        if buffer.taught and self.teacher is not None:
            given = self.teacher.decide(rows, batch.views(rows, self._seeds(rows), self.teacher.observation))
        decisions = act(self.game, batch.states[rows], self._seeds(rows), given)
        indices = buffer.add(decisions, batch.seat[rows], self.game.players)
        earlier = self.latest[rows]
        has_earlier = earlier != _NO_DECISION
        buffer.following[earlier[has_earlier]] = indices[has_earlier]
        self.latest[rows] = indices
        return decisions.actions

    def _seeds(self, rows: Indices) -> NDArray[np.int64]:
        """Never negative, and so never an evaluation deal."""
        return self.rng.integers(2**63, size=len(rows))

    def _deal(self, rows: Indices) -> None:
        others = self.opponents.draw(self.rng, len(rows))
        seating = np.repeat(others[:, None], self.game.players, axis=1)
        learners_seats = self.rng.integers(self.game.players, size=len(rows))
        seating[np.arange(len(rows)), learners_seats] = OWNER
        self.table.batch.deal(self._seeds(rows), rows)
        self.table.seat(rows, seating, self._seeds(rows))
        self.latest[rows] = _NO_DECISION
