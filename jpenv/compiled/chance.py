"""Draws from the SplitMix64 generator in a record's `rng` field."""

from .jit import Array, Record, compiled, inlined
from .primitives import advance, mix, record_type, shift_down, wide

# A generator on its own, for choices that must not disturb a game's dice.
GENERATOR = record_type([("rng", "i8")])


@inlined
def below(holder: Record, limit: int) -> int:
    """Draws a number from 0 to `limit - 1`. The bias is under `limit / 2**43`.

    Args:
        holder: A record with an `rng` field, such as the state.
        limit: At most 2**20.
    """
    holder.rng = advance(holder.rng, 1)
    return (shift_down(mix(holder.rng), 21) * wide(limit)) >> 43


@inlined
def uniform(holder: Record) -> float:
    """Draws a number from 0 up to, but not including, 1.

    Args:
        holder: A record with an `rng` field, such as the state.
    """
    holder.rng = advance(holder.rng, 1)
    return shift_down(mix(holder.rng), 11) / 2.0**53


@compiled
def shuffle(holder: Record, values: Array, size: int) -> None:
    """Shuffles the start of an array in place.

    Args:
        holder: A record with an `rng` field, such as the state.
        values: The array.
        size: How many of its values take part.
    """
    for last in range(size - 1, 0, -1):
        other = below(holder, last + 1)
        values[last], values[other] = values[other], values[last]


@inlined
def derive(key: int, number: int) -> int:
    """The key's own seed for this number. It keeps the key's sign, which marks evaluation deals."""
    magnitude = shift_down(mix(advance(key, wide(number) + 1)), 1)
    return ~magnitude if key < 0 else magnitude
