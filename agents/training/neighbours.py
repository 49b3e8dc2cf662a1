"""Keeps torch's threads from spinning while other programs need the cores.

Between two operations, an OpenMP thread spins for some milliseconds. On a free core that saves the time to
wake it. On a busy one it keeps out the very thread that it waits for, and training gets ten times as slow.

GNU OpenMP reads OMP_WAIT_POLICY only when torch is loaded, and to set it would slow a lone run too. But as
its manual says under GOMP_SPINCOUNT, it all but stops spinning while it has more threads than there are
cores. So while the cores are contested, a team of sleeping threads is kept. That changes no result.
"""

import ctypes
import os
import time
from _thread import start_new_thread
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from threading import Event, Thread

from threadpoolctl import ThreadpoolController

_CPU_TIMES = Path("/proc/stat")
# The system counts CPU time in hundredths of a second, so shorter looks would be too coarse.
_SECONDS_BETWEEN_LOOKS = 0.2
# In cores: how much of what the run needs others may take, before the cores count as contested.
_TOLERANCE = 0.25


@contextmanager
def sharing_cores(threads: int) -> Iterator[None]:
    """For a run on this many threads. It acts on Linux alone, and leaves a user's own wait policy be."""
    is_set = "OMP_WAIT_POLICY" in os.environ or "GOMP_SPINCOUNT" in os.environ
    if threads == 1 or is_set or not os.access(_CPU_TIMES, os.R_OK):
        yield
        return
    runtimes = [each.dynlib for each in ThreadpoolController().select(prefix="libgomp").lib_controllers]
    over = Event()
    watcher = Thread(target=_watch, args=(threads, runtimes, over), name="jpenv-neighbours", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()


def _watch(threads: int, runtimes: list[ctypes.CDLL], over: Event) -> None:
    for is_contested, looks in groupby(_contested(threads, over)):
        if is_contested:
            dismissed = Event()
            # A `Thread` that starts while an agent decides would be taken for the agent's.
            start_new_thread(_keep_sleeping_team, (runtimes, dismissed))
            try:
                for _ in looks:
                    pass
            finally:
                dismissed.set()


def _contested(threads: int, over: Event) -> Iterator[bool]:
    """Again and again: whether other programs have left this run fewer cores than it has threads."""
    cores = os.sched_getaffinity(0)
    spare = max(len(cores) - threads, 0)
    then = time.monotonic()
    used_then = _seconds_used_by_others(cores)
    while not over.wait(_SECONDS_BETWEEN_LOOKS):
        now = time.monotonic()
        used = _seconds_used_by_others(cores)
        yield (used - used_then) / (now - then) > spare + _TOLERANCE
        then = now
        used_then = used


def _seconds_used_by_others(cores: set[int]) -> float:
    names = {f"cpu{core}" for core in cores}
    rows = [line.split() for line in _CPU_TIMES.read_text().splitlines() if line.startswith("cpu")]
    # The first three columns are the time of programs, of those with low priority, and of the system.
    ticks = sum(int(each) for name, *columns in rows if name in names for each in columns[:3])
    return ticks / os.sysconf("SC_CLK_TCK") - time.process_time()


def _keep_sleeping_team(runtimes: list[ctypes.CDLL], dismissed: Event) -> None:
    """A team's threads stay until the thread that started it ends."""
    for runtime in runtimes:
        do_nothing = runtime.omp_get_thread_num
        runtime.GOMP_parallel(do_nothing, None, runtime.omp_get_num_procs(), 0)
    dismissed.wait()
