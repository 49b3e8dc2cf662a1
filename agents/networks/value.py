"""The built-in value network, as in TD-Gammon and NNUE: a wide, sparse first layer and a small second one.

It plays here, without torch, and learns in `modules.py`. A test holds the two equal. The outcomes of one
position differ in few inputs, so each row's first layer is the previous row's, updated by the inputs that
changed. Its weights lie on a grid, which makes those sums exact in float32 and independent of earlier rows.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError
from jpenv.compiled.jit import Array, Kernel, Record, inlined
from jpenv.compiled.primitives import lowest, record_type, scratch, where_between, wide, without_lowest
from jpenv.compiled.vectors import BLOCK, add_rows, copy_floats
from jpenv.core.encoders import CompiledEncoder
from jpenv.core.states import States

from .base import NetworkOutput, TrainableNetwork, Weights
from .inputs import Inputs, NetworkInputs
from .layers import MAX_WIDTH, aligned, dense_layer, output_unit, pack_layer, pack_outputs
from .lookahead import predict_by_value

MAX_INPUTS = 8192
# float32 holds every multiple of this below 64 exactly.
GRID = 2.0**-18

WORK = record_type(
    [
        ("hidden_1", "f4", MAX_WIDTH),
        ("activations", "f4", MAX_WIDTH),
        ("hidden_2", "f4", BLOCK),
        ("changed", "i4", MAX_INPUTS),
        ("changes", "f4", MAX_INPUTS),
        ("previous", "i1", MAX_INPUTS),
        ("differences", "i1", MAX_INPUTS),
    ]
)
# The deviation of the first layer's first weights. It suits a few hundred inputs that are not zero.
_FIRST_DEVIATION = 0.03


@inlined
def list_changes(inputs: Array, work: Record) -> int:
    """Lists the inputs that differ from the previous row's, and by how much. Returns their number."""
    for column in range(len(inputs)):
        work.differences[column] = inputs[column] ^ work.previous[column]
    size = 0
    for first in range(0, len(inputs), BLOCK):
        rest = ~where_between(work.differences, first, 0, 0)
        while rest:
            column = first + lowest(rest)
            work.changed[size] = column
            work.changes[size] = wide(inputs[column]) - wide(work.previous[column])
            work.previous[column] = inputs[column]
            size += 1
            rest = without_lowest(rest)
    return size


@inlined
def _rounded_relu(value: np.float32) -> np.float32:
    """A parabola from 0 to 1, and a straight line from there. Its zeros let the next layer skip units."""
    clamped = min(max(value, np.float32(0)), np.float32(1))
    return clamped * (value - np.float32(0.5) * clamped)


@inlined
def _squareplus(value: np.float32) -> np.float32:
    """A smooth ReLU. With the plain one, most of the second layer's units die in a long run."""
    return np.float32(0.5) * (value + np.sqrt(value * value + np.float32(1)))


def _win_chances(weights: Array, width: int, inputs: Array, chances: Array) -> None:
    work = scratch(WORK)
    for start in range(0, width, BLOCK):
        copy_floats(work.hidden_1, start, weights, start)
    head = (1 + inputs.shape[1]) * width
    outputs = head + (1 + width) * BLOCK
    for row in range(len(inputs)):
        size = list_changes(inputs[row], work)
        if size > 0 or row == 0:
            for start in range(0, width, BLOCK):
                add_rows(
                    work.hidden_1, start, weights, width + start, width, work.changed, work.changes, size
                )
            for unit in range(width):
                work.activations[unit] = _rounded_relu(work.hidden_1[unit])
            dense_layer(work.hidden_2, BLOCK, weights, head, work.activations, width)
            for unit in range(BLOCK):
                work.hidden_2[unit] = _squareplus(work.hidden_2[unit])
        for place in range(chances.shape[1]):
            log_odds = output_unit(weights, outputs + place * (1 + BLOCK), work.hidden_2, BLOCK)
            chances[row, place] = 1.0 / (1.0 + math.exp(min(-log_odds, 700.0)))


win_chances = Kernel(_win_chances)


def on_grid(weights: Array) -> Array:
    """The nearest weights whose sums are exact."""
    return (np.round(weights / GRID) * GRID).astype(np.float32)


class ValueNetwork(TrainableNetwork):
    """A built-in network that plays in compiled code, without torch."""

    name = "value"
    is_compiled = True
    plays_by_value = True

    def __init__(self, encoder: str, input_shapes: dict[str, tuple[int, ...]], weights: Weights) -> None:
        self.encoder = encoder
        self.input_shapes = input_shapes
        self.weights = weights
        self.inputs = NetworkInputs([encoder])

    @classmethod
    def build(cls, game: Game, encoder: str, width: int, places: int, seed: int) -> ValueNetwork:
        """A new network. Each input is divided by its bound."""
        rng = np.random.default_rng(seed)
        shapes = tensor_shapes(count_inputs(game, encoder), width, places)
        weights: Weights = {name: np.zeros(shape) for name, shape in shapes.items()}
        space: Any = game.encoder(encoder).space
        weights["scale"] = 1 / np.maximum(-space.low.astype(float), space.high).ravel()
        weights["hidden_1.weight"] = rng.normal(0, _FIRST_DEVIATION, shapes["hidden_1.weight"])
        weights["hidden_2.weight"] = rng.normal(0, math.sqrt(2 / width), shapes["hidden_2.weight"])
        weights["value.weight"] = rng.normal(0, 1 / BLOCK, shapes["value.weight"])
        weights = {name: values.astype(np.float32) for name, values in weights.items()}
        return cls(game.encoder(encoder).name, NetworkInputs([encoder]).shapes(game), weights)

    @property
    def places(self) -> int:
        return len(self.weights["value.bias"])

    @property
    def width(self) -> int:
        return len(self.weights["hidden_1.bias"])

    def win_chances(self, inputs: Inputs) -> NDArray[np.float64]:
        """For encoded positions, clockwise from the viewer."""
        observations = inputs["observation"].reshape(-1, len(self.weights["scale"]))
        chances = np.empty((len(observations), self.places))
        win_chances.run(self.packed, self.width, observations, chances)
        return chances

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        return predict_by_value(self, game, states)

    def recipe_keys(self) -> dict[str, Any]:
        return {"network": "value", "width": self.width, "observation": self.encoder}

    def training_bytes(self, sampled_actions: int) -> tuple[float, float]:
        return len(self.weights["scale"]), 3 * 4 * self.width

    def with_weights(self, weights: Mapping[str, NDArray[Any]]) -> ValueNetwork:
        return ValueNetwork(self.encoder, self.input_shapes, dict(weights))

    def architecture(self) -> dict[str, Any]:
        return {
            "architecture": "value",
            "encoders": [self.encoder],
            "input_shapes": self.input_shapes,
            "plays_by_value": True,
            "width": self.width,
            "places": self.places,
        }

    @cached_property
    def packed(self) -> NDArray[np.float32]:
        """All weights in the order in which `forward` reads them."""
        weights = self.weights
        parts = [
            on_grid(weights["hidden_1.bias"]),
            on_grid(weights["hidden_1.weight"] * weights["scale"][:, None]).ravel(),
            pack_layer(weights["hidden_2.weight"], weights["hidden_2.bias"]),
            pack_outputs(weights["value.weight"], weights["value.bias"]),
        ]
        return aligned(np.concatenate(parts))


def tensor_shapes(inputs: int, width: int, places: int) -> dict[str, tuple[int, ...]]:
    """The first layer has a row for each input, unlike torch's layers, so that one input's weights adjoin."""
    return {
        "scale": (inputs,),
        "hidden_1.weight": (inputs, width),
        "hidden_1.bias": (width,),
        "hidden_2.weight": (BLOCK, width),
        "hidden_2.bias": (BLOCK,),
        "value.weight": (places, BLOCK),
        "value.bias": (places,),
    }


def count_inputs(game: Game, encoder: Any) -> int:
    """The size of an encoder's observation. One that the network cannot read is refused."""
    found = game.encoder(encoder) if isinstance(encoder, str) else None
    if (
        not isinstance(found, CompiledEncoder)
        or found.dtype is not np.int8
        or math.prod(found.shape) > MAX_INPUTS
    ):
        raise OptionError(
            f"observation: the network value reads one built-in encoder of at most {MAX_INPUTS} "
            "numbers; for any other, give the network mlp or your own"
        )
    return math.prod(found.shape)
