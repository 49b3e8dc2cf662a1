"""What a worker is doing, in memory that its supervisor can still read after the worker hangs or dies."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.core import event
from numpy.typing import NDArray

_CALLS, _LIMIT, _WHO, _WHERE, _COMPILING, _LENGTH = range(6)
_HEAD_BYTES = 48
_TRAIL_LENGTH = 2**20
WATCH_BYTES = _HEAD_BYTES + 2 * _TRAIL_LENGTH
NOBODY = -1


class Watch(event.Listener):
    """A job marks each call of code that it does not trust. Time spent compiling is not held against it."""

    def __init__(self, memory: Any = None) -> None:
        data = memoryview(bytearray(WATCH_BYTES) if memory is None else memory).cast("B")
        self._head: Any = data[:_HEAD_BYTES].cast("d")
        self._trail = np.frombuffer(data[_HEAD_BYTES:], np.int16)
        self._compiled = self._compiling_since = 0.0

    def clear(self) -> None:
        self._head[_LENGTH] = self._head[_COMPILING] = 0
        self.stop()

    def start(self, who: int, where: int, limit: float) -> None:
        head = self._head
        head[_CALLS] += 1
        head[_WHO] = who
        head[_WHERE] = where
        head[_LIMIT] = limit

    def stop(self) -> None:
        head = self._head
        head[_LIMIT] = np.inf
        head[_WHO] = NOBODY
        head[_WHERE] = NOBODY

    def clock(self) -> float:
        return time.perf_counter() - self._compiled

    def note(self, steps: NDArray[np.int64]) -> None:
        """Adds to the trail, as far as it has room."""
        length = int(self._head[_LENGTH])
        if length + len(steps) <= _TRAIL_LENGTH:
            self._trail[length : length + len(steps)] = steps
            self._head[_LENGTH] += len(steps)

    @property
    def trail(self) -> NDArray[np.int16]:
        return self._trail[: int(self._head[_LENGTH])].copy()

    @property
    def call(self) -> tuple[int, int, int]:
        """The current call's number, `who` and `where`."""
        return int(self._head[_CALLS]), int(self._head[_WHO]), int(self._head[_WHERE])

    @property
    def limit(self) -> float:
        return self._head[_LIMIT]

    @property
    def compiling(self) -> bool:
        return self._head[_COMPILING] > 0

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
        self._head[_COMPILING] += 1

    def on_end(self, ended: Any) -> None:
        self._head[_COMPILING] -= 1
        if not self.compiling:
            self._compiled += time.perf_counter() - self._compiling_since
