"""The self-play loop that every algorithm uses, its opponents, and the games that fill a rollout buffer."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError
from jpenv.core.seeds import Stream, derived, keys
from jpenv.core.states import States
from jpenv.core.steps import Step
from jpenv.seating.players import Player
from jpenv.seating.tables import CALLER, Table

from ...players.learned import NetworkPlayer
from ..runs.run import POOL_SIZE, Run
from .buffer import GAME_OVER, Decisions, Indices, RolloutBuffer

# Takes a game, positions, a seed for each and perhaps a teacher's actions.
Act = Callable[[Game, States, NDArray[np.int64], Indices | None], Decisions]
_NO_DECISION = -1


class Opponents:
    """The learner's past versions, then the recipe's `opponents`. `agents` lists them in that order."""

    def __init__(self, run: Run, game: Game) -> None:
        self._run = run
        self._past = [NetworkPlayer(game, run.network, sample=True) for _ in range(POOL_SIZE)]
        self.agents = [*self._past, *run.config.opponents]

    def refresh(self) -> None:
        """Gives the past versions the run's latest snapshots."""
        pool = self._run.pool or [self._run.network]
        for slot, player in enumerate(self._past):
            player.network = pool[slot % len(pool)]

    def draw(self, rng: np.random.Generator, games: int) -> NDArray[np.int64]:
        """For each game, the index of one of `agents`, or CALLER if the learner plays every seat."""
        shares = self.shares()
        drawn = np.searchsorted(np.cumsum(shares), rng.random(games), side="right")
        return np.where(drawn < len(shares), drawn, CALLER)

    def shares(self) -> list[float]:
        """The share of games against each of `agents`. The learner plays every seat in the rest."""
        config = self._run.config
        past = config.self_play * config.past_versions / POOL_SIZE
        return [past] * POOL_SIZE + config.opponent_shares()


class SelfPlay:
    """A batch of games in which a learner, the table's caller, decides for its seats."""

    # A forced move teaches a policy nothing, and is then just played.
    skips_forced_moves = True

    def __init__(self, table: Table) -> None:
        self.table = table

    def step(self, decide: Callable[[Indices], Indices]) -> tuple[Indices, Step]:
        """Plays one move in every running game. Returns those in which `decide` chose it, and the step."""
        batch = self.table.batch
        movers = self.table.movers()
        playing = ~batch.done
        forced = np.zeros_like(playing)
        if self.skips_forced_moves:
            mask = batch.action_mask()
            forced = mask.sum(axis=1, dtype=np.int16) == 1
        actions = self.table.ask(np.where(forced, CALLER, movers))
        if self.skips_forced_moves:
            actions[forced] = mask[forced].argmax(axis=1)
        rows = np.flatnonzero((movers == CALLER) & playing & ~forced)
        if len(rows):
            actions[rows] = decide(rows)
        return rows, batch.advance(actions) if playing.all() else batch.advance(actions[playing], playing)


class SeatedGames(SelfPlay):
    """Self-play among the run's opponents. Call `deal` for every row before the first step."""

    def __init__(self, run: Run, game: Game, envs: int, key: int) -> None:
        self.config = run.config
        self.game = game
        self.rng = np.random.default_rng(key)
        self.opponents = Opponents(run, game)
        self.teacher = _teacher_for(run, game)
        players = [Player(agent, game) for agent in self.opponents.agents]
        history = self.teacher is not None and self.teacher.uses_history
        super().__init__(Table(game, envs, players, history=history))

    @property
    def runs_user_code(self) -> bool:
        """Whether an opponent or the teacher is a user's own."""
        return not all(each.is_built_in for each in (*self.table.players, self.teacher) if each is not None)

    def deal(self, rows: Indices) -> None:
        """Starts new games, and draws who plays them."""
        others = self.opponents.draw(self.rng, len(rows))
        seating = np.repeat(others[:, None], self.game.players, axis=1)
        learners_seats = self.rng.integers(self.game.players, size=len(rows))
        seating[np.arange(len(rows)), learners_seats] = CALLER
        self.table.batch.deal(self.seeds(rows), rows)
        self.table.seat(rows, seating, self.seeds(rows))

    def teachers_actions(self, rows: Indices) -> Indices:
        """What the recipe's teacher would play."""
        assert self.teacher is not None
        teacher = self.teacher
        views = self.table.batch.views(
            rows, self.seeds(rows), teacher.observation, events=teacher.uses_events
        )
        return teacher.decide(rows, views)

    def seeds(self, rows: Indices) -> NDArray[np.int64]:
        """Never negative, and so never an evaluation deal."""
        return self.rng.integers(2**63, size=len(rows))


def deal_keys(run: Run, batches: int) -> list[int]:
    """A seed for each batch of games. A resumed run gets deals of its own."""
    return derived(keys(run.config.seed, Stream.DEALS, batches), run.updates).tolist()


def _teacher_for(run: Run, game: Game) -> Player | None:
    if run.config.teacher is None:
        return None
    teacher = Player(run.config.teacher, game)
    if teacher.needs_beginning:
        raise OptionError(f"teacher: {teacher.name} must be stateless, and have no reset")
    return teacher


class RolloutCollector:
    """Keeps a batch of games for each variant. Games go on from one rollout to the next."""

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
