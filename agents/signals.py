"""Lets a job save and tidy up before a signal ends it. The signal then takes its usual effect."""

import ctypes
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from .terminal import flush_streams

# Those of people, of a closed terminal and of job schedulers. Windows has only some.
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU", "SIGBREAK")
ENDING_SIGNALS = tuple(getattr(signal, name) for name in _NAMES if hasattr(signal, name))
# A closing terminal and systemd both send two signals in a row, which mean one request.
_SECONDS_OF_ONE_REQUEST = 0.5
# Slurm and Kubernetes kill a job 30 seconds after they ask it to stop.
_SECONDS_OF_PATIENCE = 15.0


class Stopped(KeyboardInterrupt):
    """Unwinds a job as a Ctrl-C does, for another signal."""


@contextmanager
def signals_unwind() -> Iterator[None]:
    """A signal that would end the process raises Stopped, and ends the process once that has got here."""
    unwinder = _Handler()
    try:
        with _handled(filter(_is_unhandled, ENDING_SIGNALS), unwinder):
            yield
    finally:
        if unwinder.numbers:
            flush_streams()
            signal.raise_signal(unwinder.numbers[0])


@contextmanager
def signals_held() -> Iterator["HeldSignals"]:
    """Holds signals back, and lets the first take effect at the end.

    A program's own handler for a signal other than SIGINT or SIGTERM is left alone: it may not mean to stop.
    """
    held = HeldSignals()
    try:
        with _handled(filter(_ends_the_job, ENDING_SIGNALS), held):
            yield held
    except Stopped:
        if not held:
            raise
    finally:
        held.close()
    if held:
        signal.raise_signal(held.numbers[0])


class _Handler:
    """Raises Stopped."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self._process = os.getpid()
        self._last_request = -_SECONDS_OF_ONE_REQUEST

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if os.getpid() != self._process:
            # A forked child, such as a DataLoader's worker, has nothing to save.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        self.numbers.append(number)
        now = time.monotonic()
        if now - self._last_request >= _SECONDS_OF_ONE_REQUEST:
            self._last_request = now
            self.on_request()

    def on_request(self) -> None:
        raise Stopped


class HeldSignals(_Handler):
    """True once a signal has come."""

    def __init__(self) -> None:
        super().__init__()
        self._may_abandon = False
        self._timer: threading.Timer | None = None

    def __bool__(self) -> bool:
        return bool(self.numbers)

    @contextmanager
    def abandonable(self) -> Iterator[None]:
        """Wraps work that may be long, or hang. A second signal, or too long a wait, raises Stopped in it."""
        self._may_abandon = True
        try:
            yield
        finally:
            self._may_abandon = False

    def on_request(self) -> None:
        if self._timer is None:
            self._timer = threading.Timer(_SECONDS_OF_PATIENCE, self._repeat)
            self._timer.daemon = True
            self._timer.start()
        elif self._may_abandon:
            raise Stopped

    def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _repeat(self) -> None:
        if self._may_abandon and hasattr(signal, "pthread_kill"):
            signal.pthread_kill(threading.main_thread().ident or 0, self.numbers[0])


def _ends_the_job(number: int) -> bool:
    handler = signal.getsignal(number)
    if number in (signal.SIGINT, signal.SIGTERM):
        return handler not in (None, signal.SIG_IGN)
    return isinstance(handler, _Handler) or _is_unhandled(number)


def _is_unhandled(number: int) -> bool:
    """`signal.getsignal` does not know of a handler in C, such as a profiler's or faulthandler's."""
    return signal.getsignal(number) == signal.SIG_DFL and not ctypes.pythonapi.PyOS_getsig(int(number))


@contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Only the main thread can handle signals."""
    before: dict[int, Any] = {}
    try:
        if threading.current_thread() is threading.main_thread():
            for number in list(numbers):
                before[number] = signal.signal(number, handler)
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
