"""The self-play loop that every algorithm uses, and the opponents that sit in its other seats."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError
from jpenv.core.seeds import Stream, derived, keys
from jpenv.core.steps import Step
from jpenv.seating.tables import OWNER, Player, Table

from ...players.learned import NetworkPlayer
from ..runs.run import POOL_SIZE, Run
from .buffer import Indices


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
        """For each game, the index of one of `agents`, or OWNER if the learner plays every seat."""
        config = self._run.config
        against_past = rng.random(games) < config.past_versions
        itself = np.where(against_past, rng.integers(POOL_SIZE, size=games), OWNER)
        named = POOL_SIZE + rng.integers(max(len(config.opponents), 1), size=games)
        return np.where(rng.random(games) < config.self_play, itself, named)

    def shares(self) -> list[float]:
        """The share of games against each of `agents`. The learner plays every seat in the rest."""
        config = self._run.config
        past = config.self_play * config.past_versions / POOL_SIZE
        named = (1 - config.self_play) / max(len(config.opponents), 1)
        return [past] * POOL_SIZE + [named] * len(config.opponents)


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
        actions = self.table.ask(np.where(forced, OWNER, movers))
        if self.skips_forced_moves:
            actions[forced] = mask[forced].argmax(axis=1)
        rows = np.flatnonzero((movers == OWNER) & playing & ~forced)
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
        seating[np.arange(len(rows)), learners_seats] = OWNER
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
