"""Says what each pause to compile is for. A kernel that loads from the cache raises no event."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from numba.core import event

from .caching import functions_called_by

KERNEL_PREFIX = "jpenv_kernel_"
# Compiling makes millions of objects, and with the usual threshold much of its time goes on searching them.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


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
    """Its name and what it runs, such as "step many (flat encoder, parts rules)"."""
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
            return f"{name} encoder"
        case ["jpenv", "core", *_]:
            return "core"
        case ["jpenv", game, *_]:
            return f"{game} rules"
        case ["jpenv_agents", "scripted", _, name]:
            return "greedy player" if name == "greedy" else "heuristic player"
        case ["jpenv_agents", package, *_]:
            return "network" if package == "learned" else package
    return module


@contextmanager
def _rare_collections() -> Iterator[None]:
    first, *others = gc.get_threshold()
    gc.set_threshold(first and max(first, _OBJECTS_BETWEEN_COLLECTIONS), *others)
    try:
        yield
    finally:
        gc.set_threshold(first, *others)
