"""The watchdog's record of what a worker is doing.

It lies in shared memory, so that `ProcessWorker` can enforce time limits, and can still read it after the
worker hangs or dies.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.core import event
from numpy.typing import NDArray

# The memory starts with a header of these seven float64 numbers. The int16 log of actions follows.
_CALLS = 0
_LIMIT = 1
_AGENT = 2
_SLOT = 3
_COMPILING = 4
_LOG_LENGTH = 5
_THREAD_STARTER = 6
_HEADER_BYTES = 56
_LOG_CAPACITY = 2**20
WATCHDOG_BYTES = _HEADER_BYTES + 2 * _LOG_CAPACITY
# In place of an agent or a slot.
UNKNOWN = -1


class Watchdog(event.Listener):
    """A job marks each call of code that it does not trust. Time spent compiling is not held against it."""

    def __init__(self, memory: Any = None, scratch: str | None = None) -> None:
        # The folder that the worker's files were unpacked in, if it is on another machine.
        self.scratch = scratch
        data = memoryview(bytearray(WATCHDOG_BYTES) if memory is None else memory).cast("B")
        self._header: Any = data[:_HEADER_BYTES].cast("d")
        self._log = np.frombuffer(data[_HEADER_BYTES:], np.int16)
        self._compile_seconds = 0.0
        self._compiling_since = 0.0

    def clear(self) -> None:
        self._header[_LOG_LENGTH] = 0
        self._header[_COMPILING] = 0
        self.stop()

    def start(self, agent: int, slot: int, limit: float) -> None:
        """Marks the start of a call to `agent`, which may take `limit` seconds.

        `slot` says which game and seat of a batch the call is for, as row * players + seat.
        """
        header = self._header
        header[_CALLS] += 1
        header[_AGENT] = agent
        header[_SLOT] = slot
        header[_LIMIT] = limit

    def stop(self) -> None:
        header = self._header
        header[_LIMIT] = np.inf
        header[_AGENT] = UNKNOWN
        header[_SLOT] = UNKNOWN

    def note_thread(self, agent: int) -> None:
        """Marks that `agent` has left a thread running, which could end the process in another's call."""
        self._header[_THREAD_STARTER] = agent

    @property
    def thread_starter(self) -> int:
        return int(self._header[_THREAD_STARTER])

    def clock(self) -> float:
        """Seconds on a clock that stands still while Numba compiles."""
        return time.perf_counter() - self._compile_seconds

    def log_actions(self, actions: NDArray[np.int64]) -> None:
        """Logs one step of a batch, if there is room, so that a game survives its worker."""
        length = int(self._header[_LOG_LENGTH])
        if length + len(actions) <= _LOG_CAPACITY:
            self._log[length : length + len(actions)] = actions
            self._header[_LOG_LENGTH] += len(actions)

    @property
    def actions(self) -> NDArray[np.int16]:
        return self._log[: int(self._header[_LOG_LENGTH])].copy()

    @property
    def call(self) -> tuple[int, int, int]:
        """The current call's number, `agent` and `slot`."""
        return int(self._header[_CALLS]), int(self._header[_AGENT]), int(self._header[_SLOT])

    @property
    def limit(self) -> float:
        return self._header[_LIMIT]

    @property
    def compiling(self) -> bool:
        return self._header[_COMPILING] > 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """Wraps a job."""
        self.clear()
        # Numba holds this lock to compile, and to load from its cache.
        with event.install_listener("numba:compiler_lock", self):
            yield

    def on_start(self, started: Any) -> None:
        if not self.compiling:
            self._compiling_since = time.perf_counter()
        self._header[_COMPILING] += 1

    def on_end(self, ended: Any) -> None:
        self._header[_COMPILING] -= 1
        if not self.compiling:
            self._compile_seconds += time.perf_counter() - self._compiling_since
