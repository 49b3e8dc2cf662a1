"""From a user's seed to the keys that deals, seating and agents draw on. No global state is used.

The hash of NumPy's `SeedSequence` is compiled here, since NumPy's own would double the cost of a view. NumPy
promises never to change that hash, and a test compares the two.
"""

import os
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..compiled.engine import derive_seeds
from ..compiled.header import derive
from ..compiled.jit import Kernel, Record, inlined
from ..compiled.primitives import record_type, scratch, wide
from ..errors import OptionError

# It works on words of 32 bits.
_WORD = 0xFFFFFFFF
_POOL_SIZE = 4
_HASHER = record_type([("factor", "i8"), ("pool", "i8", _POOL_SIZE)])

# NumPy's constants: the first factor and its step on the way into the pool, and on the way out.
_IN_START = 0x43B0D7E5
_IN_STEP = 0x931E8875
_OUT_START = 0x8B51F9DD
_OUT_STEP = 0x58F38DED
_MIX_LEFT = 0xCA01F9DD
_MIX_RIGHT = 0x4973F715
Seeds = int | Sequence[int | None] | NDArray[np.integer] | None


@inlined
def _folded(product: int) -> int:
    word = product & _WORD
    return word ^ (word >> 16)


@inlined
def _hashed(hasher: Record, word: int, step: int) -> int:
    before = wide(hasher.factor)
    hasher.factor = before * step & _WORD
    return _folded((word ^ before) * wide(hasher.factor))


@inlined
def _mix_in(hasher: Record, place: int, word: int) -> None:
    mixed = _MIX_LEFT * wide(hasher.pool[place]) - _MIX_RIGHT * _hashed(hasher, word, _IN_STEP)
    hasher.pool[place] = _folded(mixed)


@Kernel
def first_word(seed: int, stream: int) -> int:
    """The top 63 bits of the first uint64 of `SeedSequence(seed, spawn_key=(stream,))`, for an int64 seed."""
    hasher = scratch(_HASHER)
    hasher.factor = _IN_START
    for place in range(_POOL_SIZE):
        hasher.pool[place] = _hashed(hasher, seed & _WORD, _IN_STEP)
        seed >>= 32
    for source in range(_POOL_SIZE):
        for place in range(_POOL_SIZE):
            if place != source:
                _mix_in(hasher, place, wide(hasher.pool[source]))
    for place in range(_POOL_SIZE):
        _mix_in(hasher, place, stream)
    hasher.factor = _OUT_START
    low = _hashed(hasher, wide(hasher.pool[0]), _OUT_STEP)
    high = _hashed(hasher, wide(hasher.pool[1]), _OUT_STEP)
    return high << 31 | low >> 1


class Stream(IntEnum):
    DEALS = 0
    RESAMPLING = 1
    RANDOM_ACTIONS = 2
    AGENTS = 3
    SEATING = 4
    EVALUATION_DEALS = 5
    LEARNING_CURVES = 6
    PUZZLES = 7


_NEGATIVE_STREAM = Stream.EVALUATION_DEALS
_PLAIN_SEEDS = (int, np.int64)


def keys(seed: int | None, stream: Stream, count: int = 1) -> NDArray[np.int64]:
    """`count` independent keys; a longer run starts with the same ones. `None` draws from the system.

    Evaluation keys are negative and all others are not, so no seed of an env reaches an evaluation deal.
    """
    if seed is not None and (isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0):
        raise OptionError(f"seed: {seed!r} is not valid; give a whole number from 0 up, or None")
    words = np.random.SeedSequence(seed, spawn_key=(int(stream),)).generate_state(count, np.uint64)
    positive = (words >> np.uint64(1)).astype(np.int64)
    return ~positive if stream == _NEGATIVE_STREAM else positive


def first_key(seed: int | None, stream: Stream) -> int:
    """The first of `keys`, in a small part of its time."""
    if seed is None:
        seed = int.from_bytes(os.urandom(8), "little") >> 1
    if type(seed) not in _PLAIN_SEEDS or not 0 <= seed < 2**63 or stream is _NEGATIVE_STREAM:
        return keys(seed, stream).item()
    return first_word.run(int(seed), int(stream))


def slot_keys(seed: Seeds, stream: Stream, slots: int) -> NDArray[np.int64]:
    """A key for each slot. Given a list, each slot gets the key of a single env with that seed."""
    if isinstance(seed, str) or not isinstance(seed, Sequence | np.ndarray):
        return keys(seed, stream, slots)
    if len(seed) != slots:
        raise OptionError(
            f"seed: got {len(seed)} seeds for {slots} games; give one seed, or one for each game"
        )
    return np.concatenate([keys(each, stream) for each in seed])


@Kernel
def derived_key(parent: int, number: int) -> int:
    """`derived` for one key."""
    return derive(parent, number)


def derived(parents: NDArray[np.int64], numbers: ArrayLike) -> NDArray[np.int64]:
    """Each parent key's own key for a number, such as an episode or a move."""
    seeds = np.empty(len(parents), np.int64)
    counters = np.empty(len(parents), np.int64)
    counters[:] = numbers
    derive_seeds.run(np.ascontiguousarray(parents), counters, seeds)
    return seeds
