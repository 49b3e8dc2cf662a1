"""The scoring network with its weights, and a new one with its inputs scaled to the game."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

import jpenv
from jpenv import Game, OptionError
from jpenv.core.encoders import pack_actions
from jpenv.core.states import States, movers

from ..base import NetworkOutput, TrainableNetwork, Weights
from ..layers import aligned, pack_layer, pack_outputs
from .forward import ENCODERS, FLAT, INPUT_LAYERS, MAX_COLUMNS, MAX_FLAT_COLUMNS, Shape, infer

_GAMES = 32
_STEPS = 150
# No input can exceed this, however rare its column is in random play.
_LARGEST_INPUT = 10
# Its many columns would drown the summary's few.
_FLAT_SCALE = 0.5
# Small first outputs make it start out playing nearly uniformly.
_GAINS = {"hint": 0.3, "logit": 0.01, "value": 0.1}


@dataclass(frozen=True, eq=False)
class ScoringNetwork(TrainableNetwork):
    """It plays in compiled code, without torch."""

    shape: Shape
    weights: Weights
    name = "scoring"
    is_compiled = True

    @property
    def places(self) -> int:
        return self.shape.places

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        found = infer(self.shape, self.packed, game, states, threads=threads)
        return NetworkOutput(found.probs, found.values)

    def sample(self, game: Game, states: States, seeds: NDArray[np.int64]) -> NDArray[np.int64]:
        return infer(self.shape, self.packed, game, states, seeds, draws=1).drawn[:, 0].copy()

    def inputs_for(self, game: Game, states: States, actions: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
        seats = movers(states)
        packed = pack_actions(game, game.encoder(self.shape.encoder), states, seats)
        summaries = [np.maximum.reduceat(packed.rows, packed.offsets[:-1])]
        if self.shape.flat_columns:
            summaries.append(game.encoder(FLAT).encode(game, states, seats))
        row_of_action = np.zeros((len(states), game.num_actions), np.int64)
        row_of_action[packed.parents, packed.ids] = np.arange(len(packed.ids))
        rows = packed.rows[np.take_along_axis(row_of_action, actions, axis=1), : self.shape.action_columns]
        return {"summaries": np.concatenate(summaries, axis=1), "rows": rows}

    def recipe_keys(self) -> dict[str, Any]:
        shape = self.shape
        observation = None if shape.encoder == ENCODERS[0] else shape.encoder
        sees_flat = shape.flat_columns > 0
        return {
            "network": "scoring",
            "width": shape.width,
            "sees_flat": sees_flat,
            "observation": observation,
        }

    def training_bytes(self, sampled_actions: int) -> tuple[float, float]:
        shape = self.shape
        inputs = shape.summary_columns + sampled_actions * (shape.action_columns + 4)
        return inputs, 3 * 4 * sampled_actions * shape.width

    def with_weights(self, weights: Mapping[str, NDArray[Any]]) -> ScoringNetwork:
        return ScoringNetwork(self.shape, dict(weights))

    def architecture(self) -> dict[str, Any]:
        return {"architecture": "scoring", **vars(self.shape)}

    @cached_property
    def packed(self) -> NDArray[np.float32]:
        """All weights in the order in which `forward` reads them."""
        parts = []
        for name in self.shape.layers:
            weight = self.weights[f"{name}.weight"]
            bias = self.weights[f"{name}.bias"]
            if name in INPUT_LAYERS:
                weight = weight * self.weights["scale"][: weight.shape[1]]
            parts.append(
                pack_outputs(weight, bias) if name in ("logit", "value") else pack_layer(weight, bias)
            )
        return aligned(np.concatenate(parts))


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
