"""The guard under which a user's agent is built and asked."""

import signal
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, Protocol

from . import settings
from .children import Children
from .exits import exits_raise

# The program's handlers for these save its work.
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Code(Protocol):
    """A user's loaded code, which several agents may share, together with the processes that it starts."""

    @property
    def children(self) -> Children: ...
    def hold(self) -> None: ...
    def release(self) -> None: ...


class Guard:
    """Gives an agent its own settings of the process, and ends the processes that it started.

    Args:
        owns_agent: Whether the agent ends with the guard. If not, its processes run until the program ends.
        catch_exits: Whether `os._exit` raises SystemExit. A worker, which can be replaced, has no need of it.

    Attributes:
        code: The user's code that was loaded for the agent, by name. It is not read again, so an edit to a
            file changes no agent in mid-run.
        settings: Those settings that the agent has changed.
    """

    def __init__(self, owns_agent: bool = True, catch_exits: bool = True) -> None:
        self.code: dict[Hashable, Any] = {}
        self.settings: settings.Values = {}
        self._owns_agent = owns_agent
        self._catch_exits = catch_exits
        self._own_children = Children()
        weakref.finalize(self, _release, self.code, self._own_children, owns_agent).atexit = False

    @property
    def children(self) -> Children:
        """They belong to the agent's code, if it has any, since a module may keep one for all its agents."""
        return next(iter(self.code.values())).children if self.code else self._own_children

    def keep(self, name: Hashable, load: Callable[[], Code]) -> Any:
        """The code that `load` gave when this name was first asked for."""
        if name not in self.code:
            self.code[name] = load()
            self.code[name].hold()
        return self.code[name]

    @contextmanager
    def watching(self, building: bool = False) -> Iterator[None]:
        """Wraps calls of the agent. It is built in the program's folder, where its name's paths start."""
        outer = settings.current()
        own = dict(self.settings)
        if building:
            own.pop(settings.WORKING_FOLDER, None)
        handlers = _stop_handlers()
        had_alarm = _has_alarm()
        settings.apply(own)
        mark = self.children.before_call()
        token = _current.set(self)
        try:
            with exits_raise() if self._catch_exits else nullcontext():
                yield
        finally:
            _current.reset(token)
            if not had_alarm and _has_alarm():
                # It would go off in another's turn.
                signal.setitimer(signal.ITIMER_REAL, 0)
            if handlers != _stop_handlers():
                _restore(handlers)
            self.children.after_call(mark)
            changed = settings.changes_since(outer)
            settings.apply({name: outer[name] for name in changed})
            # It may have set one back to the program's value.
            self.settings |= {name: outer[name] for name in own} | changed

    def close(self) -> None:
        """Ends the agent's processes. Collecting the guard does the same."""
        _release(self.code, self._own_children, self._owns_agent)

    def __deepcopy__(self, memo: object) -> "Guard":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Guard, (self._owns_agent, self._catch_exits)


_current: ContextVar[Guard | None] = ContextVar("guard", default=None)


def current_guard() -> Guard | None:
    """The guard of the agent that is being built or asked."""
    return _current.get()


def _release(code: dict[Hashable, Code], children: Children, owns_agent: bool) -> None:
    while code:
        code.popitem()[1].release()
    if owns_agent:
        children.end()


def _has_alarm() -> bool:
    return hasattr(signal, "getitimer") and signal.getitimer(signal.ITIMER_REAL)[0] > 0


def _stop_handlers() -> list[Any]:
    return [signal.getsignal(each) for each in _STOP_SIGNALS]


def _restore(handlers: list[Any]) -> None:
    if threading.current_thread() is threading.main_thread():
        for number, handler in zip(_STOP_SIGNALS, handlers, strict=True):
            if handler is not None:
                signal.signal(number, handler)
