"""The weights of the network that scores actions, and their shapes.

A trunk reads a summary of the position: the `actions` encoder's context columns and the largest value of
each other column over the legal actions; perhaps the `flat` observation too. It gives each seat's value, and
a hint. A small scorer, shared by all actions, turns one action's columns and that hint into a logit.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.vectors import BLOCK

ENCODER = "actions-v0"
FLAT = "flat-v0"
Weights = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Shape:
    action_columns: int
    context_columns: int
    # Of the trunk, a multiple of 64. The scorer is always 64 wide.
    width: int
    # How many values it gives, for the seats clockwise from the mover. A team has one.
    places: int
    flat_columns: int = 0

    @classmethod
    def of(cls, game: Game, width: int, places: int, sees_flat: bool) -> Shape:
        def size(encoder: str, context: bool) -> int:
            fields = game.encoder(encoder).fields
            return sum(math.prod(field.shape) for field in fields if field.context == context)

        return cls(size(ENCODER, False), size(ENCODER, True), width, places, size(FLAT, False) * sees_flat)

    @property
    def columns(self) -> int:
        return self.action_columns + self.context_columns

    @property
    def summary_columns(self) -> int:
        return self.columns + self.flat_columns

    @property
    def layers(self) -> dict[str, tuple[int, int]]:
        """Each layer's outputs and inputs, in the order of the forward pass."""
        return {
            "trunk_1": (self.width, self.summary_columns),
            "trunk_2": (self.width, self.width),
            "hint": (BLOCK, self.width),
            "scorer_1": (BLOCK, self.action_columns),
            "scorer_2": (BLOCK, BLOCK),
            "logit": (1, BLOCK),
            "value": (self.places, self.width),
        }

    @property
    def tensors(self) -> dict[str, tuple[int, ...]]:
        """`scale` multiplies the encoder's columns before they reach any layer."""
        shapes: dict[str, tuple[int, ...]] = {"scale": (self.summary_columns,)}
        for name, (outputs, inputs) in self.layers.items():
            shapes |= {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}
        return shapes


@dataclass(frozen=True, eq=False)
class Network:
    shape: Shape
    weights: Weights

    @classmethod
    def fresh(cls, shape: Shape, scale: NDArray[np.float32], rng: np.random.Generator) -> Network:
        """It starts out playing nearly uniformly."""
        weights = {"scale": scale}
        gains = {"hint": 0.3, "logit": 0.01, "value": 0.1}
        for name, (outputs, inputs) in shape.layers.items():
            deviation = gains.get(name, 1.0) * math.sqrt(2 / inputs)
            weights[f"{name}.weight"] = rng.normal(0, deviation, (outputs, inputs)).astype(np.float32)
            weights[f"{name}.bias"] = np.zeros(outputs, np.float32)
        return cls(shape, weights)

    @cached_property
    def packed(self) -> NDArray[np.float32]:
        """All weights in the order in which `forward` reads them."""
        parts = []
        scale = self.weights["scale"]
        for name in self.shape.layers:
            weight = self.weights[f"{name}.weight"]
            bias = self.weights[f"{name}.bias"]
            if name in ("trunk_1", "scorer_1"):
                weight = weight * scale[: weight.shape[1]]
            if name in ("logit", "value"):
                parts += [np.column_stack([bias, weight]).ravel()]
                continue
            padded = np.pad(weight, ((0, 0), (0, -weight.shape[1] % BLOCK)))
            for first in range(0, len(bias), BLOCK):
                parts += [bias[first : first + BLOCK], padded[first : first + BLOCK].T.ravel()]
        return _aligned(np.concatenate(parts))


def _aligned(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """A load that straddles two cache lines takes twice as long."""
    room = np.empty(len(values) + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    room[start : start + len(values)] = values
    return room[start : start + len(values)]
