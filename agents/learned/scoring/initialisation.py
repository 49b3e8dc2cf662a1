"""A new scoring network, with its inputs scaled to the game."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

import jpenv
from jpenv import Game, OptionError

from .architecture import FLAT, Shape
from .forward import MAX_COLUMNS, MAX_FLAT_COLUMNS
from .inference import infer
from .network import ScoringNetwork

_GAMES = 32
_STEPS = 150
# No input can exceed this, however rare its column is in random play.
_LARGEST_INPUT = 10
# Its many columns would drown the summary's few.
_FLAT_SCALE = 0.5
# Small first outputs make it start out playing nearly uniformly.
_GAINS = {"hint": 0.3, "logit": 0.01, "value": 0.1}


def new_network(games: Sequence[Game], shape: Shape, seed: int) -> ScoringNetwork:
    """Each column is divided by its root mean square where it is not zero, in random play of these games."""
    if max(shape.action_columns, shape.context_columns) > MAX_COLUMNS // 2 or (
        shape.flat_columns > MAX_FLAT_COLUMNS
    ):
        raise OptionError(
            f"network: the observations of {games[0].id} are too wide for 'scoring'; give 'mlp'"
        )
    rng = np.random.default_rng(seed)
    unscaled = random_network(shape, np.zeros(shape.summary_columns, np.float32), rng)
    envs = math.ceil(_GAMES / len(games))
    seen = np.concatenate([_summaries(unscaled, game, seed, envs) for game in games])
    bound = np.concatenate(
        [_bounds(games[0], shape.encoder)[0], _bounds(games[0], FLAT)[: shape.flat_columns]]
    )
    times_seen = np.count_nonzero(seen, axis=0)
    mean_square = (seen.astype(float) ** 2).sum(axis=0) / np.maximum(times_seen, 1)
    typical = np.where(times_seen > 0, np.sqrt(mean_square), bound)
    scale = 1 / np.maximum(typical, bound / _LARGEST_INPUT)
    scale[shape.columns :] *= _FLAT_SCALE
    return random_network(shape, scale.astype(np.float32), rng)


def random_network(shape: Shape, scale: NDArray[np.float32], rng: np.random.Generator) -> ScoringNetwork:
    """He initialisation, with biases of zero."""
    weights = {"scale": scale}
    for name, (outputs, inputs) in shape.layers.items():
        deviation = _GAINS.get(name, 1.0) * math.sqrt(2 / inputs)
        weights[f"{name}.weight"] = rng.normal(0, deviation, (outputs, inputs)).astype(np.float32)
        weights[f"{name}.bias"] = np.zeros(outputs, np.float32)
    return ScoringNetwork(shape, weights)


def _bounds(game: Game, encoder: str) -> NDArray[np.float64]:
    space = cast(Box, game.encoder(encoder).space)
    return np.maximum(-space.low.astype(float), space.high)


def _summaries(network: ScoringNetwork, game: Game, seed: int, envs: int) -> NDArray[np.int8]:
    batch = jpenv.batch(game, envs)
    batch.restart(seed)
    found = []
    for _ in range(_STEPS):
        found.append(infer(network.shape, network.packed, game, batch.states).summaries)
        batch.advance(batch.random_actions())
    return np.concatenate(found)
