"""The hash of NumPy's `SeedSequence`, compiled, for one seed. NumPy's own would double the cost of a view.

NumPy promises never to change that hash, and a test compares the two.
"""

from ..compiled.jit import Kernel, Record, inlined
from ..compiled.primitives import record_type, scratch, wide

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
