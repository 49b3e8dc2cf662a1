"""What kernels are written with: records, bit sets and fast writes, each with a Python body too.

A set holds the numbers 0 to 62, as the bits of an int64. Visit its members with `while rest: member =
lowest(rest); rest = without_lowest(rest)`. A write into an int8 observation returns where the next field
starts. It may write past its own field, so write every field of an observation, in order.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from .jit import Array, Function, Record, inlined

WORD_BITS = 64
WORD = ir.IntType(WORD_BITS)
_BYTE = ir.IntType(8)
BYTES = ir.VectorType(_BYTE, WORD_BITS)
_ALL_BITS = (1 << WORD_BITS) - 1
_MIX_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15
_CACHE_LINE = 64
__all__ = ["count", "first_n", "has", "lowest", "members_of", "nth", "only", "set_of", "without_lowest"]


class Emitter:
    """The arguments of one compiled call, with integers widened to 64 bits."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context = context
        self.builder = builder
        self.types = signature.args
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
            for index in (start, self.builder.add(start, WORD(size - 1))):
                cgutils.do_boundscheck(self.context, self.builder, index, length)
        first = self.builder.gep(self.builder.bitcast(array.data, _BYTE.as_pointer()), [start])
        return self.builder.bitcast(first, kind.as_pointer())

    def record_storage(self, argument: int) -> Any:
        return self.context.get_data_type(self.types[argument].dtype)

    def every_byte(self, value: Any) -> Any:
        one = self.builder.insert_element(BYTES(ir.Undefined), self.builder.trunc(value, _BYTE), WORD(0))
        return self.builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), WORD_BITS)(None))


def primitive(typer: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            call = Emitter(context, builder, signature, values)
            result = emit(call, *call.values)
            return context.get_dummy_value() if signature.return_type == types.none else result

        type_callable(function)(lambda context: typer)
        lower_builtin(function, *[types.Any] * function.__code__.co_argcount)(lower)
        return function

    return register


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


@inlined
def only(member: int) -> int:
    return shift_up(1, member)


@inlined
def has(members: int, member: int) -> bool:
    return shift_down(members, member) & 1 == 1


@inlined
def first_n(size: int) -> int:
    return ~shift_up(-1, size)


@inlined
def nth(members: int, index: int) -> int:
    for _ in range(index):
        members = without_lowest(members)
    return lowest(members)


def members_of(members: int) -> list[int]:
    """For Python code only."""
    members = int(members)
    return [member for member in range(members.bit_length()) if members >> member & 1]


def set_of(members: Iterable[int]) -> int:
    """For Python code only."""
    return sum(1 << member for member in {int(member) for member in members})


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
