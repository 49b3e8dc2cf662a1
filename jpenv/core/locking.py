"""Lets threads take turns with an object. Kernels release the GIL, so two at once would corrupt its games."""

import os
from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Any, TypeVar, cast
from weakref import WeakSet

Method = TypeVar("Method", bound=Callable[..., Any])


class Locked:
    """The base of a class with `locked` methods. A copy, a pickle or a forked child gets a new lock."""

    def __init__(self) -> None:
        self._lock = RLock()
        _instances.add(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Locked.__init__(self)
        vars(self).update(state)


def locked(method: Method) -> Method:
    """While the method runs, other threads wait to call any such method of the same object."""

    @wraps(method)
    def in_turn(self: Locked, *arguments: Any, **keywords: Any) -> Any:
        with self._lock:
            return method(self, *arguments, **keywords)

    return cast(Method, in_turn)


def _renew_locks() -> None:
    """The thread that held one does not exist in the child."""
    for each in _instances:
        each._lock = RLock()


_instances: WeakSet[Locked] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)
