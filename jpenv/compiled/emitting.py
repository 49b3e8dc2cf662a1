"""Gives a Python function a second body in machine instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from .jit import Function

WORD_BITS = 64
WORD = ir.IntType(WORD_BITS)
_BYTE = ir.IntType(8)
BYTES = ir.VectorType(_BYTE, WORD_BITS)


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
