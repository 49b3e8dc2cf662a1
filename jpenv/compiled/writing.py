"""Fast writes into an int8 observation. Each returns where the next field starts.

They may write past their own field, so write every field of an observation, in order.
"""

from .jit import Array, inlined
from .primitives import WORD_BITS, copy_values, shift_down, spread, spread_16, where_between, wide


@inlined
def put(out: Array, at: int, value: int) -> int:
    out[at] = value
    return at + 1


@inlined
def put_set(out: Array, at: int, members: int, size: int) -> int:
    """One flag for each of the numbers below `size`, which is at most 64 unless the array ends there."""
    if size > 16 and at + WORD_BITS <= len(out):
        spread(out, at, members)
        return at + wide(size)
    for first in range(0, size, 16):
        if at + first + 16 <= len(out):
            spread_16(out, at + first, shift_down(members, first))
        elif size >= 16:
            spread_16(out, at + size - 16, shift_down(members, size - 16))
        else:
            for member in range(size):
                out[at + member] = shift_down(members, member) & 1
    return at + wide(size)


@inlined
def put_values(out: Array, at: int, values: Array, size: int) -> int:
    """The first `size` of the int8 `values`."""
    if at + len(values) <= len(out):
        copy_values(out, at, values)
    else:
        for index in range(size):
            out[at + index] = values[index]
    return at + wide(size)


@inlined
def put_where_between(out: Array, at: int, values: Array, size: int, low: int, high: int) -> int:
    """A flag for each of the first `size` int8 `values`, whose length must be a multiple of 64."""
    for first in range(0, size, WORD_BITS):
        put_set(out, at + first, where_between(values, first, low, high), min(WORD_BITS, size - first))
    return at + wide(size)
