"""Plays by a network alone."""

import os

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, View, Views

from ..batched import BatchedPlayer, shares
from .fitting import fitting_network, flag
from .inference import judge
from .network import Network


class NetworkPlayer(BatchedPlayer):
    """Plays its likeliest action, or with `sample` draws one by its chance."""

    def __init__(
        self, game: Game, network: Network, sample: bool = False, trained_against: tuple[str, ...] = ()
    ) -> None:
        super().__init__(game)
        self.network = network
        self.sample = sample
        self.trained_against = trained_against

    def decide(self, views: Views) -> NDArray[np.int64]:
        found = judge(self.network, views.game, views.states, views.seeds, int(self.sample))
        return found.drawn[:, 0].copy() if self.sample else found.chances.argmax(axis=1)

    def preferences(self, view: View) -> dict[int, float]:
        return shares(judge(self.network, view.game, self.gather([view]).states).chances[0])


def saved_player(
    game: Game, path: str | os.PathLike[str] | None, sample: bool = False, strict: bool = True
) -> NetworkPlayer:
    name = "ppo-v0" if path is None else str(path)
    network, description = fitting_network(game, path, strict, name)
    return NetworkPlayer(game, network, flag(f"{name}: sample", sample), description.trained_against)


def shipped_ppo(game: Game, sample: bool = False, strict: bool = True) -> NetworkPlayer:
    return saved_player(game, None, sample, strict)
