"""Reads a network's values as the logits of chances to win."""

import numpy as np
from scipy.special import expit, softmax

from jpenv import Game
from jpenv.core.states import STATUS, States

from .base import Network, NetworkOutput


class WithChances(Network):
    """The same policy, with chances to win for its values. Those of rivals sum to 1."""

    gives_chances = True

    def __init__(self, network: Network) -> None:
        self.network = network

    @property
    def places(self) -> int:
        return self.network.places

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        probs, logits = self.network.predict(game, states, threads)
        chances = expit(logits[:, :1]) if game.cooperative else softmax(logits[:, : game.players], axis=1)
        return NetworkOutput(probs, np.where(states[:, STATUS, None] == 0, chances, 0.0))
