"""The scoring network with its weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.core.packed import pack_actions
from jpenv.core.states import States, movers

from ..base import NetworkOutput, TrainableNetwork, Weights
from ..layers import aligned, pack_layer, pack_outputs
from .architecture import ENCODERS, FLAT, INPUT_LAYERS, Shape
from .inference import infer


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
