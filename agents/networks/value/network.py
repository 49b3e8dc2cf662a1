"""The value network with its weights."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError
from jpenv.compiled.vectors import BLOCK
from jpenv.core.encoders import CompiledEncoder
from jpenv.core.states import States

from ..base import NetworkOutput, TrainableNetwork, Weights
from ..inputs import Inputs, NetworkInputs
from ..layers import aligned, pack_layer, pack_outputs
from ..lookahead import predict_by_value
from . import forward

# The deviation of the first layer's first weights. It suits a few hundred inputs that are not zero.
_FIRST_DEVIATION = 0.03


class ValueNetwork(TrainableNetwork):
    """It plays in compiled code, without torch."""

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
        forward.win_chances.run(self.packed, self.width, observations, chances)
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
            forward.on_grid(weights["hidden_1.bias"]),
            forward.on_grid(weights["hidden_1.weight"] * weights["scale"][:, None]).ravel(),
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
    if not isinstance(found, CompiledEncoder) or math.prod(found.shape) > forward.MAX_INPUTS:
        raise OptionError(
            f"observation: the network value reads one built-in encoder of at most {forward.MAX_INPUTS} "
            "numbers; for any other, give the network mlp or your own"
        )
    return math.prod(found.shape)
