"""The scoring network with its weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.vectors import BLOCK
from jpenv.core.states import States

from ..base import NetworkOutput, TrainableNetwork, Weights
from .architecture import ENCODER, INPUT_LAYERS, Shape
from .inference import infer


@dataclass(frozen=True, eq=False)
class ScoringNetwork(TrainableNetwork):
    """It plays in compiled code, without torch."""

    shape: Shape
    weights: Weights

    @property
    def places(self) -> int:
        return self.shape.places

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        found = infer(self.shape, self.packed, game, states, threads=threads)
        return NetworkOutput(found.probs, found.values)

    def sample(self, game: Game, states: States, seeds: NDArray[np.int64]) -> NDArray[np.int64]:
        return infer(self.shape, self.packed, game, states, seeds, draws=1).drawn[:, 0].copy()

    def with_weights(self, weights: Mapping[str, NDArray[Any]]) -> ScoringNetwork:
        return ScoringNetwork(self.shape, dict(weights))

    def architecture(self) -> dict[str, Any]:
        return {"architecture": "scoring", "encoder": ENCODER, **vars(self.shape)}

    @cached_property
    def packed(self) -> NDArray[np.float32]:
        """All weights in the order in which `forward` reads them."""
        parts = []
        for name in self.shape.layers:
            weight = self.weights[f"{name}.weight"]
            bias = self.weights[f"{name}.bias"]
            if name in INPUT_LAYERS:
                weight = weight * self.weights["scale"][: weight.shape[1]]
            if name in ("logit", "value"):
                parts += [np.column_stack([bias, weight]).ravel()]
                continue
            padded = np.pad(weight, ((0, 0), (0, -weight.shape[1] % BLOCK)))
            for first in range(0, len(bias), BLOCK):
                parts += [bias[first : first + BLOCK], padded[first : first + BLOCK].T.ravel()]
        return aligned(np.concatenate(parts))


def aligned(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """A copy that starts on a cache line. A load that straddles two takes twice as long."""
    room = np.empty(len(values) + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    room[start : start + len(values)] = values
    return room[start : start + len(values)]
