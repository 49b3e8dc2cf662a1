"""The network that a run starts with: an earlier one, or a new one with its inputs scaled to the game."""

import numpy as np

import jpenv
from jpenv import Game, OptionError

from ..learned.fitting import fitting_network
from ..learned.inference import judge
from ..learned.network import ENCODER, Network, Shape
from .config import TrainConfig

_GAMES, _STEPS = 32, 150
# No input can exceed this, however rare its column is in random play.
_LARGEST_INPUT = 10


def first_network(config: TrainConfig) -> Network:
    games, rng = config.games(), np.random.default_rng(config.seed)
    encoder = games[0].encoder(ENCODER)
    places = 1 if games[0].cooperative else max(game.players for game in games)
    shape = Shape.of(encoder, config.width, places)
    if config.start_from is not None:
        return _earlier_network(config, games[0], shape)
    unscaled = Network.fresh(shape, np.zeros(shape.columns, np.float32), rng)
    seen = np.concatenate(
        [_summaries(unscaled, game, config.seed, -(-_GAMES // len(games))) for game in games]
    )
    space = encoder.space
    bound = np.maximum(-space.low[0].astype(float), space.high[0])  # type: ignore[attr-defined]
    shown = np.count_nonzero(seen, axis=0)
    typical = np.where(
        shown > 0, np.sqrt((seen.astype(float) ** 2).sum(axis=0) / np.maximum(shown, 1)), bound
    )
    return Network.fresh(shape, (1 / np.maximum(typical, bound / _LARGEST_INPUT)).astype(np.float32), rng)


def _earlier_network(config: TrainConfig, game: Game, shape: Shape) -> Network:
    network, _ = fitting_network(game, config.start_from, False, str(config.start_from))
    if (network.shape.width, min(network.shape.places, shape.places)) != (shape.width, shape.places):
        raise OptionError(
            f"start_from: {config.start_from} has width {network.shape.width} and values for "
            f"{network.shape.places} seats; give that width, and no more players"
        )
    return network


def _summaries(network: Network, game: Game, seed: int, envs: int) -> np.ndarray:
    batch, found = jpenv.batch(game, envs), []
    batch.restart(seed)
    for _ in range(_STEPS):
        found.append(judge(network, game, batch.states).summaries)
        batch.advance(batch.random_actions())
    return np.concatenate(found)
