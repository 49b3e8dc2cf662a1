"""The value network's forward pass, compiled.

The outcomes of one position differ in few inputs, so each row's first layer is the previous row's, updated by
the inputs that changed. Its weights lie on a grid, which makes those sums exact in float32. A value therefore
does not depend on the rows before it.
"""

import math

import numpy as np

from jpenv.compiled.jit import Array, Kernel, Record, inlined
from jpenv.compiled.primitives import lowest, record_type, scratch, where_between, wide, without_lowest
from jpenv.compiled.vectors import BLOCK, add_rows, copy_floats

from ..layers import MAX_WIDTH, dense_layer, output_unit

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
