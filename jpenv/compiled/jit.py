"""How functions are compiled and cached.

Compiled code allocates nothing, so it runs without reference counting: it works in the records and arrays
that it is given, and in `scratch` records.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable

from .fingerprint import fingerprint
from .linking import LinkOnlyCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# A record with named fields, or an array. Their fields are beyond a type checker.
Record = Any
Array = Any

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_KERNEL_PREFIX = "jpenv_kernel_"


def compiled(function: Function) -> Function:
    """Lets kernels call `function`. Called from Python, it stays a Python function."""
    # Left unset, `forceinline` would be inherited from the caller.
    return register_jitable(pipeline_class=LinkOnlyCompiler, forceinline=False, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Like `compiled`, for a small function on a hot path."""
    return register_jitable(pipeline_class=LinkOnlyCompiler, forceinline=True, **_OPTIONS)(function)


class Kernel:
    """An entry from Python into compiled code. It releases the GIL and is compiled on first use.

    Pass records as `uint8` buffers: Numba takes a hundred times as long to accept a record array.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._options = {"nogil": True, **_OPTIONS}

    @cached_property
    def run(self) -> Callable[..., Any]:
        function = self._function
        # Numba names cache files after the function, so this name is the cache key.
        function.__qualname__ = f"{_KERNEL_PREFIX}{function.__name__}_{fingerprint(function)}"
        try:
            dispatcher = numba.njit(cache=True, **self._options)(function)
        except RuntimeError:  # Nowhere to write a cache.
            return numba.njit(**self._options)(function)
        if save := getattr(getattr(dispatcher, "_cache", None), "save_overload", None):
            dispatcher._cache.save_overload = partial(_despite_a_full_disk, save)
        return dispatcher


def _despite_a_full_disk(save: Callable[..., None], *arguments: Any) -> None:
    with suppress(OSError):
        save(*arguments)


class _CompileNotice(event.Listener):
    """Explains the wait, once. A kernel that loads from the cache raises no event."""

    shown = False

    def on_start(self, started: Any) -> None:
        if not self.shown and started.data["dispatcher"].py_func.__qualname__.startswith(_KERNEL_PREFIX):
            self.shown = True
            print(
                "jpenv: compiling the engine; later runs load it from a cache.", file=sys.stderr, flush=True
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
