"""The opponent pool: who sits in the other seats of a training game."""

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.core.seating import OWNER

from ..learned.players import NetworkPlayer
from .run import POOL_SIZE, Run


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
