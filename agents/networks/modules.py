"""The built-in networks in torch, where they learn and are exported.

The positions of one game differ little from one to the next, which `sparse_product` makes use of. Importing
this loads torch.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from jpenv.compiled.jit import Array, Kernel, Record, inlined
from jpenv.compiled.primitives import scratch
from jpenv.compiled.vectors import BLOCK, add_rows, copy_floats

from .scoring import FLAT, INPUT_LAYERS, ScoringNetwork
from .value import WORK, ValueNetwork, list_changes


class ScoringModule(nn.Module):
    """A module whose `state_dict` has the names and the values of the network's `weights`."""

    scale: Tensor

    def __init__(self, network: ScoringNetwork) -> None:
        super().__init__()
        self.shape = network.shape
        self.observation = (self.shape.encoder, FLAT) if self.shape.flat_columns else (self.shape.encoder,)
        self.register_buffer("scale", torch.empty(self.shape.summary_columns))
        for name, (outputs, inputs) in self.shape.layers.items():
            # Initialising it would draw on torch's global generator.
            self.add_module(name, nn.utils.skip_init(nn.Linear, inputs, outputs))
        self.load_state_dict({name: torch.tensor(values) for name, values in network.weights.items()})

    def forward(self, actions: Tensor, *flat: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of all actions, and the values."""
        legal_rows = actions.masked_fill(action_mask[:, :, None] == 0, torch.iinfo(torch.int8).min)
        summaries = torch.cat([legal_rows.amax(dim=1), *flat], dim=1)
        return self.score(summaries, actions[:, :, : self.shape.action_columns])

    def score(
        self, summaries: Tensor, rows: Tensor, dtype: torch.dtype = torch.float32
    ) -> tuple[Tensor, Tensor]:
        """A logit for each of `rows`, which may be those of just a few actions, and the values.

        `dtype` is that of the hidden layers.
        """
        trunk = self._layer("trunk_1", summaries.to(dtype)).relu_()
        trunk = self._layer("trunk_2", trunk).relu_()
        scorer = self._layer("scorer_1", rows.to(dtype)) + self._layer("hint", trunk)[:, None]
        scorer = self._layer("scorer_2", scorer.relu_().flatten(0, 1)).relu_()
        logits = self._layer("logit", scorer.float()).view(-1, rows.shape[1])
        return logits, self._layer("value", trunk.float())

    def _layer(self, name: str, inputs: Tensor) -> Tensor:
        layer = getattr(self, name)
        weight: Tensor = layer.weight
        if name in INPUT_LAYERS:
            # The weights are far fewer than the inputs, so it scales those.
            weight = weight * self.scale[: weight.shape[1]]
        return linear(inputs, weight.to(inputs.dtype), layer.bias.to(inputs.dtype))


def sparse_product(inputs: Tensor, scale: Tensor, weight: Tensor) -> Tensor:
    """`(inputs * scale) @ weight`, on the CPU. The weight's second size is a multiple of 64."""
    return _SparseProduct.apply(inputs, scale, weight)


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, scale: Tensor, weight: Tensor) -> Tensor:
        context.save_for_backward(inputs, scale)
        product = torch.empty(len(inputs), weight.shape[1])
        _multiply.run(_array(inputs), _array(scale), _array(weight).ravel(), product.numpy())
        return product

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[None, None, Tensor]:
        inputs, scale = context.saved_tensors
        gradient = torch.zeros(inputs.shape[1], upstream.shape[1])
        no_inputs = np.zeros(inputs.shape[1], np.int8)
        _multiply_back.run(_array(inputs), no_inputs, _array(scale), _array(upstream), gradient.numpy())
        return None, None, gradient


def _array(tensor: Tensor) -> Array:
    return tensor.detach().contiguous().numpy()


@inlined
def _scaled_changes(inputs: Array, scale: Array, work: Record) -> int:
    size = list_changes(inputs, work)
    for index in range(size):
        work.changes[index] *= scale[work.changed[index]]
    return size


def _sparse_product(inputs: Array, scale: Array, weight: Array, product: Array) -> None:
    work = scratch(WORK)
    width = product.shape[1]
    for row in range(len(inputs)):
        size = _scaled_changes(inputs[row], scale, work)
        for start in range(0, width, BLOCK):
            add_rows(work.hidden_1, start, weight, start, width, work.changed, work.changes, size)
            copy_floats(product[row], start, work.hidden_1, start)


def _sparse_gradient(inputs: Array, no_inputs: Array, scale: Array, upstream: Array, gradient: Array) -> None:
    """Summation by parts: each change of an input is multiplied by the sum of the rows before it."""
    work = scratch(WORK)
    total = work.hidden_1
    for row in range(len(inputs) + 1):
        size = _scaled_changes(inputs[row] if row < len(inputs) else no_inputs, scale, work)
        for index in range(size):
            change = work.changes[index]
            weights = gradient[work.changed[index]]
            for unit in range(len(weights)):
                weights[unit] -= change * total[unit]
        for unit in range(upstream.shape[1] if row < len(inputs) else 0):
            total[unit] += upstream[row, unit]


_multiply = Kernel(_sparse_product)
_multiply_back = Kernel(_sparse_gradient)


class ValueModule(nn.Module):
    """A module whose `state_dict` has the names and the values of the network's `weights`."""

    scale: Tensor

    def __init__(self, network: ValueNetwork) -> None:
        super().__init__()
        weights = {name: torch.tensor(values) for name, values in network.weights.items()}
        self.register_buffer("scale", weights["scale"])
        self.hidden_1 = nn.ParameterDict({part: weights[f"hidden_1.{part}"] for part in ("weight", "bias")})
        # Initialising these would draw on torch's global generator.
        self.hidden_2 = nn.utils.skip_init(nn.Linear, network.width, BLOCK)
        self.value = nn.utils.skip_init(nn.Linear, BLOCK, network.places)
        self.load_state_dict(weights)

    def forward(self, observation: Tensor) -> Tensor:
        """The logits of the chances to win."""
        inputs = observation.flatten(1)
        if inputs.dtype == torch.int8 and inputs.is_cpu:
            product = sparse_product(inputs, self.scale, self.hidden_1["weight"])
        else:
            product = (inputs * self.scale) @ self.hidden_1["weight"]
        # The activations of `value.py`. The Huber loss has the rounded ReLU's shape, and is quick.
        first = (product + self.hidden_1["bias"]).relu_()
        first = nn.functional.huber_loss(first, first.new_zeros(()).expand_as(first), reduction="none")
        second = self.hidden_2(first)
        return self.value(0.5 * (second + (second * second + 1).sqrt()))
