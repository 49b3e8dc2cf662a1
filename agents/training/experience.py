"""The learner's decisions in one rollout, and what each earned the seat that made it."""

import numpy as np
from numpy.typing import NDArray

from ..learned.inference import Judgement
from ..learned.network import Shape

Indices = NDArray[np.int64]

# In place of a following decision.
GAME_OVER = -1
NOT_YET = -2


class Experience:
    """Rewards and values are kept for every seat, so nothing passes from one seat to another.

    A decision's rewards are all that arrive until the learner next decides in that game, at any seat.
    """

    def __init__(self, shape: Shape, capacity: int, draws: int, taught: bool = False) -> None:
        """`taught` says that a teacher made the decisions in the learner's place."""
        self.size = 0
        self.taught = taught
        self.summaries = np.zeros((capacity, shape.summary_columns), np.int8)
        self.rows = np.zeros((capacity, draws, shape.action_columns), np.int8)
        self.offsets = np.zeros((capacity, draws), np.float32)
        self.log_chances = np.zeros(capacity, np.float32)
        # Which seat each of the network's values is about, or an empty seat's own number.
        self.seats = np.zeros((capacity, shape.places), np.int64)
        self.seated = np.zeros((capacity, shape.places), np.bool_)
        # By seat.
        self.values, self.rewards = np.zeros((2, capacity, shape.places))
        self.following = np.full(capacity, NOT_YET, np.int64)
        self._groups: list[slice] = []

    def add(self, found: Judgement, movers: Indices, players: int) -> Indices:
        """Decisions in different games. Returns their indices."""
        new = slice(self.size, self.size + len(movers))
        places = np.arange(self.seats.shape[1])
        seated = min(players, len(places))
        self.summaries[new] = found.summaries
        self.rows[new] = found.drawn_rows
        self.offsets[new] = found.offsets
        self.log_chances[new] = np.log(found.chances[np.arange(len(movers)), found.drawn[:, 0]])
        self.seated[new] = places < seated
        self.seats[new] = np.where(places < seated, (movers[:, None] + places) % seated, places)
        np.put_along_axis(self.values[new], self.seats[new], found.values * (places < seated), axis=1)
        self.size = new.stop
        self._groups.append(new)
        return np.arange(new.start, new.stop)

    def credit(self, decisions: Indices, rewards: NDArray[np.float64]) -> None:
        """A team's seats share one column."""
        seats = min(rewards.shape[1], self.rewards.shape[1])
        self.rewards[decisions, :seats] += rewards[:, :seats]

    def finish(
        self, gamma: float, gae_lambda: float
    ) -> tuple[Indices, NDArray[np.float64], NDArray[np.float64]]:
        """The decisions to learn from, each mover's advantage, and the returns clockwise from the mover.

        A game's last decision before a truncation or the rollout's end only lends its value to the others.
        """
        advantages = np.zeros_like(self.values)
        for group in reversed(self._groups):
            following = self.following[group]
            future = self.values[following] + gae_lambda * advantages[following]
            surprise = self.rewards[group] + gamma * future * (following >= 0)[:, None] - self.values[group]
            advantages[group] = surprise * (following != NOT_YET)[:, None]
        usable = np.flatnonzero(self.following != NOT_YET)
        seats = self.seats[usable]
        returns = np.take_along_axis((advantages + self.values)[usable], seats, axis=1)
        return usable, advantages[usable, seats[:, 0]], returns
