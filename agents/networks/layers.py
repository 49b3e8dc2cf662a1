"""Dense layers for the compiled networks, and the order in which they read their weights."""

import numpy as np
from numpy.typing import NDArray

from jpenv.compiled.jit import Array, inlined
from jpenv.compiled.vectors import BLOCK, add_weighted, copy_floats, rectified_dot, where_positive

MAX_WIDTH = 1024

Floats = NDArray[np.float32]


@inlined
def dense_layer(out: Array, outputs: int, weights: Array, at: int, units: Array, inputs: int) -> int:
    """Skipping the units that are not positive is their ReLU. Returns where the next weights start."""
    for start in range(0, outputs, BLOCK):
        copy_floats(out, start, weights, at)
        at += BLOCK
        for first in range(0, inputs, BLOCK):
            add_weighted(out, start, weights, at, units, first, where_positive(units, first))
            at += BLOCK * BLOCK
    return at


@inlined
def output_unit(weights: Array, at: int, units: Array, inputs: int) -> float:
    """One linear output of the rectified units. It reads `1 + inputs` weights."""
    total = np.float64(weights[at])
    for start in range(0, inputs, BLOCK):
        total += rectified_dot(units, start, weights, at + 1 + start)
    return total


def pack_layer(weight: Floats, bias: Floats) -> Floats:
    """A torch layer's tensors, as `dense_layer` reads them."""
    padded = np.pad(weight, ((0, 0), (0, -weight.shape[1] % BLOCK)))
    parts = []
    for first in range(0, len(bias), BLOCK):
        parts += [bias[first : first + BLOCK], padded[first : first + BLOCK].T.ravel()]
    return np.concatenate(parts)


def pack_outputs(weight: Floats, bias: Floats) -> Floats:
    """A torch layer's tensors, as `output_unit` reads them, one output after another."""
    return np.column_stack([bias, weight]).ravel()


def aligned(values: Floats) -> Floats:
    """A copy that starts on a cache line. A load that straddles two takes twice as long."""
    room = np.empty(len(values) + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    room[start : start + len(values)] = values
    return room[start : start + len(values)]
