"""The base of the built-in players, which all decide for many views at once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views


class BatchedPlayer(ABC):
    stateless = True
    uses_history = False

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def decide(self, views: Views) -> NDArray[np.int64]:
        """The views' states are resampled, so nothing in them can be used to cheat."""

    def act(self, view: View) -> int:
        return int(self.act_batch([view])[0])

    def act_batch(self, views: Sequence[View]) -> NDArray[np.int64]:
        return self.decide(self.gather(views)) if len(views) else np.empty(0, np.int64)

    def gather(self, views: Sequence[View]) -> Views:
        together = Views.gather(views)
        own, given = ((game.id, game.components.fingerprint) for game in (self.game, together.game))
        if given != own:
            raise OptionError(f"this player was loaded for {self.game}, and cannot play {together.game}")
        if not together.deciding:
            raise OptionError("this view has no legal action: the game is over, or another seat decides")
        return together


def shares(weights: NDArray[np.float64]) -> dict[int, float]:
    """The actions with any weight, best first."""
    order = np.argsort(-weights, kind="stable").tolist()
    total = weights.sum()
    return {action: float(weights[action] / total) for action in order if weights[action] > 0}
