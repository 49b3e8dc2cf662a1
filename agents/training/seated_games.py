"""A batch of training games, with the opponent pool seated at them."""

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError
from jpenv.core.seating import OWNER, Player, Table
from jpenv.core.seeds import Stream, derived, keys

from .buffer import Indices
from .opponents import Opponents
from .run import Run


class SeatedGames:
    """The learner is the table's owner. Call `deal` for every row before the first step."""

    def __init__(self, run: Run, game: Game, envs: int, key: int) -> None:
        self.config = run.config
        self.game = game
        self.rng = np.random.default_rng(key)
        self.opponents = Opponents(run, game)
        self.teacher = _teacher_for(run, game)
        players = [run.fixed_agents.new_player(agent, game) for agent in self.opponents.agents]
        history = self.teacher is not None and self.teacher.uses_history
        self.table = Table(game, envs, players, history=history)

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
    teacher = run.fixed_agents.new_player(run.config.teacher, game)
    if teacher.needs_beginning:
        raise OptionError(f"teacher: {teacher.name} must be stateless, and have no reset")
    return teacher
