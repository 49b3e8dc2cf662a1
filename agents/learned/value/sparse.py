"""A matrix product, with its gradient, for int8 rows that each differ little from the one before.

The positions of one game are such rows. Importing this loads torch.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from jpenv.compiled.jit import Array, Kernel, Record, inlined
from jpenv.compiled.primitives import scratch
from jpenv.compiled.vectors import BLOCK, add_rows, copy_floats

from .forward import WORK, list_changes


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
