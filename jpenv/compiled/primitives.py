"""Operations with a Python body, for uncompiled runs, and a few machine instructions, for compiled ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from .emitting import BYTES, WORD, WORD_BITS, Emitter, primitive
from .jit import Array, Record

_ALL_BITS = (1 << WORD_BITS) - 1
_MIX_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15
_CACHE_LINE = 64


def record_type(fields: list[Any]) -> np.dtype[Any]:
    """A dtype whose fields read as attributes, compiled or not.

    Args:
        fields: As for a NumPy dtype: `("name", "i8")`, or with a shape, `("name", "i1", 6)`.
    """
    taken = [name for name, *_ in fields if hasattr(np.record, name)]
    if taken:
        raise TypeError(f"uncompiled, NumPy's own attributes would hide the fields {taken}; rename them")
    return np.dtype((np.record, np.dtype(fields, align=True)))


def signed(word: int) -> int:
    """The low 64 bits, as an int64 holds them."""
    word &= _ALL_BITS
    return word - (1 << WORD_BITS) if word >> (WORD_BITS - 1) else word


@primitive(lambda value: types.int64, lambda call, value: value)
def wide(value: Any) -> int:
    """A field as a 64-bit integer. Uncompiled, sums of int8 fields would wrap.

    Args:
        value: An integer of any width, or a bool.
    """
    return int(value)


@primitive(lambda members: types.int64, lambda call, members: call.builder.ctpop(members))
def count(members: int) -> int:
    """The size of a set held as the bits of a word."""
    return (int(members) & _ALL_BITS).bit_count()


@primitive(lambda members: types.int64, lambda call, members: call.builder.cttz(members, cgutils.true_bit))
def lowest(members: int) -> int:
    """The lowest member of a set that is not empty."""
    return (int(members) & -int(members)).bit_length() - 1


@primitive(
    lambda members: types.int64,
    lambda call, members: call.builder.and_(members, call.builder.sub(members, WORD(1))),
)
def without_lowest(members: int) -> int:
    return signed(int(members) & (int(members) - 1))


@primitive(lambda word, places: types.int64, lambda call, word, places: call.builder.shl(word, places))
def shift_up(word: int, places: int) -> int:
    return signed(int(word) << int(places))


@primitive(lambda word, places: types.int64, lambda call, word, places: call.builder.lshr(word, places))
def shift_down(word: int, places: int) -> int:
    return signed((int(word) & _ALL_BITS) >> int(places))


def _emit_advance(call: Emitter, word: Any, steps: Any) -> Any:
    return call.builder.add(word, call.builder.mul(steps, WORD(signed(_GOLDEN_GAMMA))))


@primitive(lambda word, steps: types.int64, _emit_advance)
def advance(word: int, steps: int) -> int:
    """A SplitMix64 generator's state, `steps` draws later."""
    return signed(int(word) + int(steps) * _GOLDEN_GAMMA)


def _emit_mix(call: Emitter, word: Any) -> Any:
    for shift, factor in _MIX_STEPS:
        word = call.builder.xor(word, call.builder.lshr(word, WORD(shift)))
        word = call.builder.mul(word, WORD(signed(factor)))
    return word


@primitive(lambda word: types.int64, _emit_mix)
def mix(word: int) -> int:
    """SplitMix64's output for a state."""
    word = int(word) & _ALL_BITS
    for shift, factor in _MIX_STEPS:
        word = (word ^ (word >> shift)) * factor & _ALL_BITS
    return signed(word)


def _emit_where_between(call: Emitter, values: Any, start: Any, low: Any, high: Any) -> Any:
    block = call.builder.load(call.bytes_at(0, start, WORD_BITS, BYTES), align=1)
    above = call.builder.icmp_signed(">=", block, call.every_byte(low))
    below = call.builder.icmp_signed("<=", block, call.every_byte(high))
    return call.builder.bitcast(call.builder.and_(above, below), WORD)


@primitive(lambda values, start, low, high: types.int64, _emit_where_between)
def where_between(values: Array, start: int, low: int, high: int) -> int:
    """Which of the 64 int8 values from `start` on lie in `low..high`, as a set."""
    block = values[start : start + WORD_BITS]
    return int(np.packbits((block >= low) & (block <= high), bitorder="little").view("<i8")[0])


def _spreader(size: int) -> Callable[[Array, int, int], None]:
    def emit(call: Emitter, out: Any, start: Any, members: Any) -> None:
        builder = call.builder
        block = ir.VectorType(ir.IntType(8), size)
        flags = builder.bitcast(builder.trunc(members, ir.IntType(size)), ir.VectorType(ir.IntType(1), size))
        builder.store(builder.zext(flags, block), call.bytes_at(0, start, size, block), align=1)

    @primitive(lambda out, start, members: types.none, emit)
    def spread_bits(out: Array, start: int, members: int) -> None:
        """Writes the start of a set as int8 flags from `start` on."""
        flags = np.unpackbits(np.array([members], "<i8").view(np.uint8), bitorder="little")
        out[start : start + size] = flags[:size]

    return spread_bits


spread = _spreader(64)
spread_16 = _spreader(16)


def _emit_copy_values(call: Emitter, out: Any, start: Any, values: Any) -> None:
    source = call.array(2)
    byte = ir.IntType(8)
    call.bytes_at(0, call.builder.add(start, call.builder.sub(source.nitems, WORD(1))), 1, byte)
    cgutils.raw_memcpy(call.builder, call.bytes_at(0, start, 1, byte), source.data, source.nitems, 1)


@primitive(lambda out, start, values: types.none if values.layout == "C" else None, _emit_copy_values)
def copy_values(out: Array, start: int, values: Array) -> None:
    """Copies all of an int8 array. A record's field has a fixed length, and takes a few instructions."""
    out[start : start + len(values)] = values


def _emit_record_at(call: Emitter, buffer: Any, row: Any, dtype: Any) -> Any:
    size = call.types[2].dtype.size
    return call.bytes_at(0, call.builder.mul(row, WORD(size)), size, call.record_storage(2))


@primitive(lambda buffer, row, dtype: dtype.dtype, _emit_record_at)
def record_at(buffer: Array, row: int, dtype: np.dtype[Any]) -> Record:
    """One record of a contiguous `uint8` buffer of them, in place."""
    return np.frombuffer(buffer, dtype, 1, int(row) * dtype.itemsize)[0]


def _emit_scratch(call: Emitter, dtype: Any) -> Any:
    # Numba's `alloca_once` would store zeros byte by byte, which takes LLVM minutes for a large record.
    with call.builder.goto_entry_block():
        storage = call.builder.alloca(call.record_storage(0))
    storage.align = 8
    cgutils.memset(call.builder, storage, WORD(call.types[0].dtype.size), 0)
    return storage


@primitive(lambda dtype: dtype.dtype, _emit_scratch)
def scratch(dtype: np.dtype[Any]) -> Record:
    """A zeroed record on the caller's stack. Never return it, or any array in it.

    Args:
        dtype: From `record_type`. It must be a constant, such as a global.
    """
    return np.zeros(1, dtype)[0]


def _emit_copy_record(call: Emitter, target: Any, source: Any) -> None:
    cgutils.raw_memcpy(call.builder, target, source, WORD(call.types[0].size), 1)


@primitive(lambda target, source: types.none if target == source else None, _emit_copy_record)
def copy_record(target: Record, source: Record) -> None:
    """Copies every field of a record.

    Args:
        target: The record to overwrite.
        source: A record of the same type.
    """
    for name in source.dtype.names:
        target[name] = source[name]


@primitive(
    lambda record: types.none,
    lambda call, record: cgutils.memset(call.builder, record, WORD(call.types[0].size), 0),
)
def clear_record(record: Record) -> None:
    for name in record.dtype.names:
        record[name] = 0


def _emit_clear(call: Emitter, array: Any) -> None:
    whole = call.array(0)
    cgutils.memset(call.builder, whole.data, call.builder.mul(whole.nitems, whole.itemsize), 0)


@primitive(lambda array: types.none if array.layout == "C" else None, _emit_clear)
def clear(array: Array) -> None:
    """Zeroes a contiguous array. It compiles far faster than `array[:] = 0`."""
    array[...] = 0


def _emit_prefetch(call: Emitter, record: Any) -> None:
    builder = call.builder
    address = ir.IntType(8).as_pointer()
    flag = ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [address, flag, flag, flag])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [address], signature)
    first = builder.bitcast(record, address)
    for offset in range(0, call.types[0].size, _CACHE_LINE):
        # For writing, into the nearest cache, as data.
        builder.call(hint, [builder.gep(first, [WORD(offset)]), flag(1), flag(3), flag(1)])


@primitive(lambda record: types.none, _emit_prefetch)
def prefetch(record: Record) -> None:
    """Tells the processor that the record will soon be written. It changes no result."""
