"""Brief waits in compiled code. Waking a sleeping thread can take as long as stepping 200 games.

They only save time: a wait that gives up, or ends early, changes no result.
"""

from typing import Any

from numba import types

from .jit import Array, Kernel
from .primitives import WORD, Emitter, primitive

# In turns of an empty loop: about a third of a millisecond, and the time for another thread to drop the GIL.
_PATIENCE = 1_000_000
_COURTESY = 15_000
# In calls without spinning.
_SHORTEST_PAUSE = 2
_LONGEST_PAUSE = 512


def _emit_add(call: Emitter, counters: Any, index: Any, amount: Any) -> Any:
    return call.builder.atomic_rmw("add", _counter(call, index), amount, "monotonic")


def _emit_read(call: Emitter, counters: Any, index: Any) -> Any:
    return call.builder.load_atomic(_counter(call, index), "acquire", 8)


def _counter(call: Emitter, index: Any) -> Any:
    return call.bytes_at(0, call.builder.mul(index, WORD(8)), 8, WORD)


@primitive(lambda counters, index, amount: types.int64, _emit_add)
def _add(counters: Array, index: int, amount: int) -> int:
    counters[index] += amount
    return counters[index] - amount


@primitive(lambda counters, index: types.int64, _emit_read)
def _read(counters: Array, index: int) -> int:
    """A plain read would be moved out of the loop."""
    return counters[index]


# Places among the counters, a cache line apart.
POSTED = 0
FINISHED = 8


@Kernel
def finish_and_linger(counters: Array, posted: int) -> None:
    """For a worker: says that its job is done, and stays awake until more than `posted` are posted."""
    _add(counters, FINISHED, 1)
    for _ in range(_PATIENCE):
        if _read(counters, POSTED) != posted:
            break
    for _ in range(_COURTESY):
        _read(counters, POSTED)


@Kernel
def await_workers(counters: Array) -> bool:
    """Returns whether they finished before its patience did."""
    for _ in range(_PATIENCE):  # noqa: SIM110 (Numba cannot compile a generator here)
        if _read(counters, FINISHED) >= _read(counters, POSTED):
            return True
    return False


class Backoff:
    """Says when not to spin. On a busy machine a spinning thread keeps out the one that it waits for.

    Each wait in vain doubles the number of calls that then go without spinning. Other waits shrink it.
    """

    def __init__(self) -> None:
        self._pause = _SHORTEST_PAUSE
        self._calls_left = 0

    def allows_spinning(self) -> bool:
        """Ask once for each call."""
        self._calls_left -= 1
        return self._calls_left < 0

    def record(self, finished_in_time: bool) -> None:
        if finished_in_time:
            self._pause = max(self._pause * 7 // 8, _SHORTEST_PAUSE)
        else:
            self._calls_left = self._pause
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)
