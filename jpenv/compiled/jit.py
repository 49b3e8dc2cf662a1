"""How functions are compiled and cached.

Compiled code allocates nothing, so it runs without reference counting: it works in the records and arrays
that it is given, and in `scratch` records.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable

from .fingerprint import fingerprint
from .internals import OPTIONS, callee_options, protect_cache
from .notices import KERNEL_PREFIX, CompileListener

Function = TypeVar("Function", bound=Callable[..., Any])

# A record with named fields, or an array. Their fields are beyond a type checker.
Record = Any
Array = Any


def compiled(function: Function) -> Function:
    """Lets kernels call a function. Called from Python, it stays a Python function.

    Args:
        function: A function that Numba can compile, and that allocates nothing.
    """
    return register_jitable(**callee_options(inline=False))(function)


def inlined(function: Function) -> Function:
    """Like `compiled`, but the body is copied into each caller.

    Args:
        function: A small function on a hot path.
    """
    return register_jitable(**callee_options(inline=True))(function)


class Kernel:
    """An entry from Python into compiled code. It releases the GIL and is compiled on first use.

    Pass records as `uint8` buffers: Numba takes a hundred times as long to accept a record array.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._options = {"nogil": True, **OPTIONS}

    @cached_property
    def run(self) -> Callable[..., Any]:
        function = self._function
        # Numba names cache files after the function, so this name is the cache key.
        function.__qualname__ = f"{KERNEL_PREFIX}{function.__name__}_{fingerprint(function)}"
        try:
            dispatcher = numba.njit(cache=True, **self._options)(function)
        except RuntimeError:  # Nowhere to write a cache.
            dispatcher = numba.njit(**self._options)(function)
        protect_cache(dispatcher, function)
        return dispatcher


@contextmanager
def compile_timer() -> Iterator[list[float]]:
    """Gives a list, whose sum is afterwards the seconds that went on compiling kernels."""
    seconds: list[float] = []
    with event.install_timer("numba:compile", seconds.append):
        yield seconds


event.register("numba:compile", CompileListener())
