"""How functions are compiled, cached and called.

Compiled code allocates nothing, so it runs without reference counting: it works in the records and arrays
that it is given, and in `scratch` records.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

import numba
from numba import typeof
from numba.core import event
from numba.extending import is_jitted, register_jitable

from .caching import KernelCache, fingerprint
from .linking import LinkOnlyCompiler
from .notices import KERNEL_PREFIX, CompileListener

Function = TypeVar("Function", bound=Callable[..., Any])

# A record with named fields, or an array. Their fields are beyond a type checker.
Record = Any
Array = Any

# Without `_nrt`, code counts references to arrays although it allocates none.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Lets kernels call a function. Called from Python, it stays a Python function.

    Args:
        function: A function that Numba can compile, and that allocates nothing.
    """
    return register_jitable(forceinline=False, pipeline_class=LinkOnlyCompiler, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Like `compiled`, but the body is copied into each caller.

    Args:
        function: A small function on a hot path.
    """
    return register_jitable(forceinline=True, pipeline_class=LinkOnlyCompiler, **_OPTIONS)(function)


class Kernel:
    """An entry from Python into compiled code. It releases the GIL and is compiled on first use.

    Pass records as `uint8` buffers: Numba takes a hundred times as long to accept a record array.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @cached_property
    def run(self) -> Callable[..., Any]:
        function = self._function
        # Numba names cache files after the function, so this name is the cache key.
        function.__qualname__ = f"{KERNEL_PREFIX}{function.__name__}_{fingerprint(function)}"
        dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(function)
        if not numba.config.DISABLE_JIT:
            dispatcher._cache = KernelCache.of(function)
        return dispatcher


@contextmanager
def compile_timer() -> Iterator[list[float]]:
    """Gives a list, whose sum is afterwards the seconds that went on compiling kernels."""
    seconds: list[float] = []
    with event.install_timer("numba:compile", seconds.append):
        yield seconds


event.register("numba:compile", CompileListener())


def direct(run: Callable[..., Any], *examples: Any) -> Callable[..., Any]:
    """A kernel's `run`, compiled now, for arguments of the examples' types alone. Nothing checks that.

    A function that is not compiled is returned as it is.
    """
    if not is_jitted(run):
        return run
    dispatcher: Any = run
    return dispatcher.compile(tuple(map(typeof, examples)))
