"""Arithmetic on blocks of 64 float32 values, for small neural networks.

Sums run in a fixed order and nothing is fused, so the results are the same on every machine.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from .jit import Array
from .primitives import WORD, WORD_BITS, Emitter, primitive

BLOCK = WORD_BITS
_FLOAT = ir.FloatType()
_FLOATS = ir.VectorType(_FLOAT, BLOCK)
_INDEX = ir.IntType(32)


def _block(call: Emitter, argument: int, start: Any) -> Any:
    return call.bytes_at(argument, call.builder.mul(start, WORD(4)), 4 * BLOCK, _FLOATS)


def _load(call: Emitter, argument: int, start: Any) -> Any:
    return call.builder.load(_block(call, argument, start), align=4)


def _lanes(call: Emitter, vector: Any, lanes: list[int]) -> Any:
    return call.builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(lanes))


def _emit_where_positive(call: Emitter, values: Any, start: Any) -> Any:
    return call.builder.bitcast(call.builder.fcmp_ordered(">", _load(call, 0, start), _FLOATS(None)), WORD)


@primitive(lambda values, start: types.int64, _emit_where_positive)
def where_positive(values: Array, start: int) -> int:
    """Which of the 64 values from `start` on are above zero, as a set."""
    return int(np.packbits(values[start : start + BLOCK] > 0, bitorder="little").view("<i8")[0])


def _emit_copy_floats(call: Emitter, out: Any, start: Any, values: Any, first: Any) -> None:
    call.builder.store(_load(call, 2, first), _block(call, 0, start), align=4)


@primitive(lambda out, start, values, first: types.none, _emit_copy_floats)
def copy_floats(out: Array, start: int, values: Array, first: int) -> None:
    out[start : start + BLOCK] = values[first : first + BLOCK]


def _emit_add_weighted(
    call: Emitter, out: Any, start: Any, weights: Any, at: Any, inputs: Any, first: Any, members: Any
) -> None:
    builder = call.builder
    kind = call.types[4].dtype
    total = cgutils.alloca_once_value(builder, _load(call, 0, start))
    rest = cgutils.alloca_once_value(builder, members)
    test = builder.append_basic_block("test")
    body = builder.append_basic_block("body")
    done = builder.append_basic_block("done")
    builder.branch(test)
    builder.position_at_end(test)
    left = builder.load(rest)
    builder.cbranch(builder.icmp_unsigned("!=", left, WORD(0)), body, done)
    builder.position_at_end(body)
    member = builder.cttz(left, cgutils.true_bit)
    size = kind.bitwidth // 8
    place = builder.mul(builder.add(first, member), WORD(size))
    value = builder.load(call.bytes_at(4, place, size, call.context.get_value_type(kind)))
    one = builder.insert_element(
        _FLOATS(None), call.context.cast(builder, value, kind, types.float32), WORD(0)
    )
    row = _load(call, 2, builder.add(at, builder.mul(member, WORD(BLOCK))))
    builder.store(builder.fadd(builder.load(total), builder.fmul(_lanes(call, one, [0] * BLOCK), row)), total)
    builder.store(builder.and_(left, builder.sub(left, WORD(1))), rest)
    builder.branch(test)
    builder.position_at_end(done)
    builder.store(builder.load(total), _block(call, 0, start), align=4)


@primitive(lambda out, start, weights, at, inputs, first, members: types.none, _emit_add_weighted)
def add_weighted(
    out: Array, start: int, weights: Array, at: int, inputs: Array, first: int, members: int
) -> None:
    """For each member, adds `inputs[first + member]` times the member's block of `weights` from `at` on."""
    for member in range(BLOCK):
        if int(members) >> member & 1:
            row = weights[at + member * BLOCK : at + (member + 1) * BLOCK]
            out[start : start + BLOCK] += np.float32(inputs[first + member]) * row


def _emit_add_rows(
    call: Emitter,
    out: Any,
    start: Any,
    matrix: Any,
    at: Any,
    stride: Any,
    rows: Any,
    factors: Any,
    size: Any,
) -> None:
    builder = call.builder
    total = cgutils.alloca_once_value(builder, _load(call, 0, start))
    with cgutils.for_range(builder, size) as loop:
        place = builder.mul(loop.index, WORD(4))
        row = builder.sext(builder.load(call.bytes_at(5, place, 4, _INDEX)), WORD)
        factor = builder.insert_element(
            _FLOATS(None), builder.load(call.bytes_at(6, place, 4, _FLOAT)), WORD(0)
        )
        block = _load(call, 2, builder.add(at, builder.mul(row, stride)))
        term = builder.fmul(_lanes(call, factor, [0] * BLOCK), block)
        builder.store(builder.fadd(builder.load(total), term), total)
    builder.store(builder.load(total), _block(call, 0, start), align=4)


@primitive(lambda out, start, matrix, at, stride, rows, factors, size: types.none, _emit_add_rows)
def add_rows(
    out: Array, start: int, matrix: Array, at: int, stride: int, rows: Array, factors: Array, size: int
) -> None:
    """Adds the blocks of a flattened matrix that start at `at + row * stride`, each times its factor.

    It takes the first `size` of the int32 `rows` and of the float32 `factors`.
    """
    for index in range(size):
        first = at + int(rows[index]) * stride
        out[start : start + BLOCK] += factors[index] * matrix[first : first + BLOCK]


def _emit_rectified_dot(call: Emitter, values: Any, start: Any, weights: Any, at: Any) -> Any:
    builder = call.builder
    block = _load(call, 0, start)
    size = BLOCK
    rectified = builder.select(builder.fcmp_ordered(">", block, _FLOATS(None)), block, _FLOATS(None))
    terms = builder.fmul(rectified, _load(call, 2, at))
    while size > 1:
        size //= 2
        low = _lanes(call, terms, list(range(size)))
        high = _lanes(call, terms, list(range(size, 2 * size)))
        terms = builder.fadd(low, high)
    return builder.fpext(builder.extract_element(terms, WORD(0)), ir.DoubleType())


@primitive(lambda values, start, weights, at: types.float64, _emit_rectified_dot)
def rectified_dot(values: Array, start: int, weights: Array, at: int) -> float:
    """The sum of a block's positive values, each times its weight."""
    terms = np.maximum(values[start : start + BLOCK], np.float32(0)) * weights[at : at + BLOCK]
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    return float(terms[0])
