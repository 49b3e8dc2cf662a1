"""How functions are compiled, cached and called, and the notice that says what a pause is for.

Compiled code allocates nothing, so it runs without reference counting: it works in the records and arrays
that it is given, and in `scratch` records.
"""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, TypeVar

import numba
from numba import typeof
from numba.core import event
from numba.extending import is_jitted, register_jitable

from .caching import KernelCache, fingerprint, functions_called_by
from .linking import LinkOnlyCompiler

KERNEL_PREFIX = "jpenv_kernel_"
# Compiling makes millions of objects, and with the usual threshold much of its time goes on searching them.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
Function = TypeVar("Function", bound=Callable[..., Any])

# A record with named fields, or an array. Their fields are beyond a type checker.
Record = Any
Array = Any

# Without `_nrt`, code counts references to arrays although it allocates none.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class CompileListener(event.Listener):
    def __init__(self) -> None:
        self._announced: set[str] = set()
        self._pause = ExitStack()

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if function.__qualname__.startswith(KERNEL_PREFIX):
            self._pause.enter_context(_rare_collections())
            self._announce(describe(function))

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"].py_func.__qualname__.startswith(KERNEL_PREFIX):
            self._pause.close()

    def _announce(self, subject: str) -> None:
        if subject in self._announced:
            return
        notice = f"jpenv: compiling {subject}."
        if not self._announced:
            notice += " Each kernel is compiled once, and cached; `jpenv compile` does them all ahead."
        self._announced.add(subject)
        print(notice, file=sys.stderr, flush=True)


def describe(kernel: Callable[..., Any]) -> str:
    """A kernel's name and what it runs, such as "step many (flat encoder, parts rules)"."""
    modules = {each.__module__ for each in functions_called_by(kernel) if each is not kernel}
    parts = sorted({_part_of(module) for module in modules if not module.startswith(f"{__package__}.")})
    if sum(part.endswith(" encoder") for part in parts) > 1:
        # The others borrow functions from it.
        parts = [part for part in parts if part != "flat encoder"]
    if not parts:
        return "small helpers"
    return f"{kernel.__name__.replace('_', ' ').strip()} ({', '.join(parts)})"


def _part_of(module: str) -> str:
    match module.split("."):
        case ["jpenv", _, "encoders", name, *_]:
            return f"{name.removeprefix('park_').replace('action_columns', 'actions')} encoder"
        case ["jpenv", "core" | "seating", *_]:
            return "core"
        case ["jpenv", game, *_]:
            return f"{game} rules"
        case ["jpenv_agents", "players", "scripted", _, name]:
            return "greedy player" if name == "greedy" else "heuristic player"
        case ["jpenv_agents", "players", package, *_] | ["jpenv_agents", package, *_]:
            return package.replace("networks", "network")
    return module


@contextmanager
def _rare_collections() -> Iterator[None]:
    first, *others = gc.get_threshold()
    gc.set_threshold(first and max(first, _OBJECTS_BETWEEN_COLLECTIONS), *others)
    try:
        yield
    finally:
        gc.set_threshold(first, *others)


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
