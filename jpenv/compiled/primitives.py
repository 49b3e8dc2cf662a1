"""Operations with a Python body, for uncompiled runs, and a few machine instructions, for compiled ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from .jit import Array, Function, Record

WORD_BITS = 64
_WORD = ir.IntType(WORD_BITS)
_BYTE = ir.IntType(8)
_BLOCK = ir.VectorType(_BYTE, WORD_BITS)
_FLAGS = ir.VectorType(ir.IntType(1), WORD_BITS)
_ALL_BITS = (1 << WORD_BITS) - 1
_MIX_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15


def record_type(fields: list[Any]) -> np.dtype[Any]:
    """A dtype whose fields read as attributes, compiled or not."""
    taken = [name for name, *_ in fields if hasattr(np.record, name)]
    if taken:
        raise TypeError(f"uncompiled, NumPy's own attributes would hide the fields {taken}; rename them")
    return np.dtype((np.record, np.dtype(fields, align=True)))


def signed(word: int) -> int:
    """The low 64 bits, as an int64 holds them."""
    word &= _ALL_BITS
    return word - (1 << WORD_BITS) if word >> (WORD_BITS - 1) else word


class _Emitter:
    """The arguments of one compiled call, with integers widened to 64 bits."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.types = context, builder, signature.args
        self.values = [
            context.cast(builder, value, kind, types.int64)
            if isinstance(kind, types.Integer | types.IntEnumMember | types.Boolean)
            else value
            for value, kind in zip(values, signature.args, strict=True)
        ]

    def array(self, argument: int) -> Any:
        return self.context.make_array(self.types[argument])(
            self.context, self.builder, self.values[argument]
        )

    def bytes_at(self, argument: int, start: Any, size: int, kind: Any) -> Any:
        array = self.array(argument)
        if self.context.enable_boundscheck:
            length = self.builder.mul(array.nitems, array.itemsize)
            for index in (start, self.builder.add(start, _WORD(size - 1))):
                cgutils.do_boundscheck(self.context, self.builder, index, length)
        first = self.builder.gep(self.builder.bitcast(array.data, _BYTE.as_pointer()), [start])
        return self.builder.bitcast(first, kind.as_pointer())

    def record_storage(self, argument: int) -> Any:
        return self.context.get_data_type(self.types[argument].dtype)

    def every_byte(self, value: Any) -> Any:
        one = self.builder.insert_element(_BLOCK(ir.Undefined), self.builder.trunc(value, _BYTE), _WORD(0))
        return self.builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), WORD_BITS)(None))


def _primitive(typer: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            call = _Emitter(context, builder, signature, values)
            result = emit(call, *call.values)
            return context.get_dummy_value() if signature.return_type == types.none else result

        type_callable(function)(lambda context: typer)
        lower_builtin(function, *[types.Any] * function.__code__.co_argcount)(lower)
        return function

    return register


@_primitive(lambda value: types.int64, lambda call, value: value)
def wide(value: Any) -> int:
    """A field as a 64-bit integer. Uncompiled, sums of int8 fields would wrap."""
    return int(value)


@_primitive(lambda members: types.int64, lambda call, members: call.builder.ctpop(members))
def count(members: int) -> int:
    """The size of a set held as the bits of a word."""
    return (int(members) & _ALL_BITS).bit_count()


@_primitive(lambda members: types.int64, lambda call, members: call.builder.cttz(members, cgutils.true_bit))
def lowest(members: int) -> int:
    """The lowest member of a set that is not empty."""
    return (int(members) & -int(members)).bit_length() - 1


@_primitive(
    lambda members: types.int64,
    lambda call, members: call.builder.and_(members, call.builder.sub(members, _WORD(1))),
)
def without_lowest(members: int) -> int:
    return signed(int(members) & (int(members) - 1))


@_primitive(lambda word, places: types.int64, lambda call, word, places: call.builder.shl(word, places))
def shift_up(word: int, places: int) -> int:
    return signed(int(word) << int(places))


@_primitive(lambda word, places: types.int64, lambda call, word, places: call.builder.lshr(word, places))
def shift_down(word: int, places: int) -> int:
    return signed((int(word) & _ALL_BITS) >> int(places))


def _emit_advance(call: _Emitter, word: Any, steps: Any) -> Any:
    return call.builder.add(word, call.builder.mul(steps, _WORD(signed(_GOLDEN_GAMMA))))


@_primitive(lambda word, steps: types.int64, _emit_advance)
def advance(word: int, steps: int) -> int:
    """A SplitMix64 generator's state, `steps` draws later."""
    return signed(int(word) + int(steps) * _GOLDEN_GAMMA)


def _emit_mix(call: _Emitter, word: Any) -> Any:
    for shift, factor in _MIX_STEPS:
        word = call.builder.xor(word, call.builder.lshr(word, _WORD(shift)))
        word = call.builder.mul(word, _WORD(signed(factor)))
    return word


@_primitive(lambda word: types.int64, _emit_mix)
def mix(word: int) -> int:
    """SplitMix64's output for a state."""
    word = int(word) & _ALL_BITS
    for shift, factor in _MIX_STEPS:
        word = (word ^ (word >> shift)) * factor & _ALL_BITS
    return signed(word)


def _emit_where_between(call: _Emitter, values: Any, start: Any, low: Any, high: Any) -> Any:
    block = call.builder.load(call.bytes_at(0, start, WORD_BITS, _BLOCK), align=1)
    above = call.builder.icmp_signed(">=", block, call.every_byte(low))
    below = call.builder.icmp_signed("<=", block, call.every_byte(high))
    return call.builder.bitcast(call.builder.and_(above, below), _WORD)


@_primitive(lambda values, start, low, high: types.int64, _emit_where_between)
def where_between(values: Array, start: int, low: int, high: int) -> int:
    """Which of the 64 int8 values from `start` on lie in `low..high`, as a set."""
    block = values[start : start + WORD_BITS]
    return int(np.packbits((block >= low) & (block <= high), bitorder="little").view("<i8")[0])


def _emit_spread(call: _Emitter, out: Any, start: Any, members: Any) -> None:
    block = call.builder.zext(call.builder.bitcast(members, _FLAGS), _BLOCK)
    call.builder.store(block, call.bytes_at(0, start, WORD_BITS, _BLOCK), align=1)


@_primitive(lambda out, start, members: types.none, _emit_spread)
def spread(out: Array, start: int, members: int) -> None:
    """Writes a set as 64 int8 flags from `start` on."""
    out[start : start + WORD_BITS] = np.unpackbits(
        np.array([members], "<i8").view(np.uint8), bitorder="little"
    )


def _emit_copy_block(call: _Emitter, out: Any, start: Any, values: Any, first: Any) -> None:
    block = call.builder.load(call.bytes_at(2, first, WORD_BITS, _BLOCK), align=1)
    call.builder.store(block, call.bytes_at(0, start, WORD_BITS, _BLOCK), align=1)


@_primitive(lambda out, start, values, first: types.none, _emit_copy_block)
def copy_block(out: Array, start: int, values: Array, first: int) -> None:
    """Copies 64 int8 values."""
    out[start : start + WORD_BITS] = values[first : first + WORD_BITS]


def _emit_record_at(call: _Emitter, buffer: Any, row: Any, dtype: Any) -> Any:
    size = call.types[2].dtype.size
    return call.bytes_at(0, call.builder.mul(row, _WORD(size)), size, call.record_storage(2))


@_primitive(lambda buffer, row, dtype: dtype.dtype, _emit_record_at)
def record_at(buffer: Array, row: int, dtype: np.dtype[Any]) -> Record:
    """One record of a contiguous `uint8` buffer of them, in place."""
    return np.frombuffer(buffer, dtype, 1, int(row) * dtype.itemsize)[0]


def _emit_scratch(call: _Emitter, dtype: Any) -> Any:
    storage = cgutils.alloca_once(call.builder, call.record_storage(0))
    storage.align = 8
    cgutils.memset(call.builder, storage, _WORD(call.types[0].dtype.size), 0)
    return storage


@_primitive(lambda dtype: dtype.dtype, _emit_scratch)
def scratch(dtype: np.dtype[Any]) -> Record:
    """A zeroed record on the caller's stack. Never return it, or any array in it."""
    return np.zeros(1, dtype)[0]


def _emit_copy_record(call: _Emitter, target: Any, source: Any) -> None:
    cgutils.raw_memcpy(call.builder, target, source, _WORD(call.types[0].size), 1)


@_primitive(lambda target, source: types.none if target == source else None, _emit_copy_record)
def copy_record(target: Record, source: Record) -> None:
    for name in source.dtype.names:
        target[name] = source[name]


@_primitive(
    lambda record: types.none,
    lambda call, record: cgutils.memset(call.builder, record, _WORD(call.types[0].size), 0),
)
def clear_record(record: Record) -> None:
    for name in record.dtype.names:
        record[name] = 0


def _emit_clear(call: _Emitter, array: Any) -> None:
    whole = call.array(0)
    cgutils.memset(call.builder, whole.data, call.builder.mul(whole.nitems, whole.itemsize), 0)


@_primitive(lambda array: types.none if array.layout == "C" else None, _emit_clear)
def clear(array: Array) -> None:
    """Zeroes a contiguous array. It compiles far faster than `array[:] = 0`."""
    array[...] = 0
