"""Calls a kernel without Numba's look at the arguments' types, which takes as long as a game's step."""

from collections.abc import Callable
from typing import Any

from numba import typeof
from numba.extending import is_jitted


def direct(run: Callable[..., Any], *examples: Any) -> Callable[..., Any]:
    """A kernel's `run`, compiled now, for arguments of the examples' types alone. Nothing checks that.

    A function that is not compiled is returned as it is.
    """
    if not is_jitted(run):
        return run
    dispatcher: Any = run
    return dispatcher.compile(tuple(map(typeof, examples)))
