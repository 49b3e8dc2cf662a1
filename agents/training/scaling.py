"""The network that a run starts with: an earlier one, or a new one with its inputs scaled to the game."""

from dataclasses import replace
from typing import cast

import numpy as np
from gymnasium.spaces import Box

import jpenv
from jpenv import Game, OptionError

from ..learned.fitting import fitting_network
from ..learned.inference import judge
from ..learned.network import ENCODER, FLAT, Network, Shape
from .config import TrainConfig

_GAMES = 32
_STEPS = 150
# No input can exceed this, however rare its column is in random play.
_LARGEST_INPUT = 10
# Its many columns would drown the summary's few.
_FLAT_SCALE = 0.5


def first_network(config: TrainConfig) -> Network:
    games = config.games()
    rng = np.random.default_rng(config.seed)
    shape = config.shape()
    if config.start_from is not None:
        return _earlier_network(config, games[0], shape)
    unscaled = Network.fresh(shape, np.zeros(shape.summary_columns, np.float32), rng)
    seen = np.concatenate(
        [_summaries(unscaled, game, config.seed, -(-_GAMES // len(games))) for game in games]
    )
    bound = np.concatenate([_bounds(games[0], ENCODER)[0], _bounds(games[0], FLAT)[: shape.flat_columns]])
    shown = np.count_nonzero(seen, axis=0)
    typical = np.where(
        shown > 0, np.sqrt((seen.astype(float) ** 2).sum(axis=0) / np.maximum(shown, 1)), bound
    )
    scale = 1 / np.maximum(typical, bound / _LARGEST_INPUT)
    scale[shape.columns :] *= _FLAT_SCALE
    return Network.fresh(shape, scale.astype(np.float32), rng)


def _bounds(game: Game, encoder: str) -> np.ndarray:
    space = cast(Box, game.encoder(encoder).space)
    return np.maximum(-space.low.astype(float), space.high)


def _earlier_network(config: TrainConfig, game: Game, shape: Shape) -> Network:
    network, _ = fitting_network(game, config.start_from, False, str(config.start_from))
    if replace(network.shape, places=min(network.shape.places, shape.places)) != shape:
        raise OptionError(
            f"start_from: {config.start_from} has width {network.shape.width}, sees_flat "
            f"{network.shape.flat_columns > 0} and {network.shape.places} values; "
            "give the same, and no more players"
        )
    return network


def _summaries(network: Network, game: Game, seed: int, envs: int) -> np.ndarray:
    batch = jpenv.batch(game, envs)
    found = []
    batch.restart(seed)
    for _ in range(_STEPS):
        found.append(judge(network, game, batch.states).summaries)
        batch.advance(batch.random_actions())
    return np.concatenate(found)
