"""The ways in which `features` writes a number: each as a field's description, and as a compiled writer."""

import numpy as np

from ....compiled.jit import Array, inlined
from ....compiled.primitives import first_n, put, put_set, put_values
from ....core.encoders import Field

# A whole unit of an expected amount.
WHOLE = 20
# The length of the code for a track.
TRACK = 20
_LONGEST = 32
_FRACTIONAL_CODES = np.clip(
    np.arange(_LONGEST * WHOLE + 1)[:, None] - WHOLE * np.arange(_LONGEST), 0, WHOLE
).astype(np.int8)


def flags(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return Field(name, shape, 0, 1, meaning)


def unary(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return flags(name, shape, f"{meaning}, in unary.")


def fractional(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return Field(name, shape, 0, WHOLE, f"{meaning}, in unary with twentieths.")


def percent(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return Field(name, shape, 0, 100, f"{meaning}, in percent.")


@inlined
def put_unary(out: Array, at: int, number: int, size: int) -> int:
    """A thermometer code: the first `number` of `size` flags are set."""
    return put_set(out, at, first_n(min(max(number, 0), size)), size)


@inlined
def put_fractional(out: Array, at: int, amount: float, size: int) -> int:
    """A thermometer code whose last place may be partly filled."""
    parts = min(max(int(amount * WHOLE + 0.5), 0), size * WHOLE)
    return put_values(out, at, _FRACTIONAL_CODES[parts], size)


@inlined
def put_percent(out: Array, at: int, probability: float) -> int:
    return put(out, at, int(100 * probability + 0.5))
