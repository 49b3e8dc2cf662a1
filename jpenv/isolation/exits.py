"""Tells an agent's own exit from the user's wish to stop, and ends the children that an agent forks."""

import builtins
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

_real_exit = os._exit
# The process and the thread of each call within `exits_raise`.
_callers: list[tuple[int, int]] = []


def call_once(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls the function. If that forks, the child ends here, and does not go on as a copy of the caller."""
    process = os.getpid()
    try:
        answer = function(*arguments)
    except BaseException as error:
        if os.getpid() != process:
            _end_child(error)
        raise
    if os.getpid() != process:
        _end_child(SystemExit())
    return answer


def is_interruption(error: BaseException) -> bool:
    """Whether a signal to the program raised it, and not the agent in whose call it came."""
    if isinstance(error, Exception) or threading.current_thread() is not threading.main_thread():
        return False
    if isinstance(error, KeyboardInterrupt):
        # A worker ignores Ctrl-C, so there the agent raised it itself.
        return type(error) is not KeyboardInterrupt or signal.getsignal(signal.SIGINT) != signal.SIG_IGN
    # A program's own handler often calls sys.exit.
    handlers = {getattr(signal.getsignal(each), "__code__", None) for each in signal.valid_signals()}
    return any(frame.f_code in handlers for frame, _ in traceback.walk_tb(error.__traceback__))


@contextmanager
def exits_raise() -> Iterator[None]:
    """Within it, `os._exit` raises SystemExit, and `exit` and `quit` do so without closing stdin."""
    caller = os.getpid(), threading.get_ident()
    replaced = []
    for module, name, stand_in in _STAND_INS:
        original = getattr(module, name, stand_in)
        if original is not stand_in:
            setattr(module, name, stand_in)
            replaced.append((module, name, original))
    _callers.append(caller)
    try:
        yield
    finally:
        _callers.remove(caller)
        for module, name, original in replaced:
            setattr(module, name, original)


def _exit(status: int) -> NoReturn:
    if (os.getpid(), threading.get_ident()) in _callers:
        raise SystemExit(status)
    _real_exit(status)


def _quit(code: Any = None) -> NoReturn:
    raise SystemExit(code)


_STAND_INS = ((os, "_exit", _exit), (builtins, "exit", _quit), (builtins, "quit", _quit))


def _end_child(error: BaseException) -> NoReturn:
    code = error.code if isinstance(error, SystemExit) else error
    if not isinstance(code, int | None):
        with suppress(Exception):
            traceback.print_exception(error)
            sys.stderr.flush()
        code = 1
    _real_exit(code or 0)
