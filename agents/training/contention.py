"""Keeps torch's threads from spinning while other programs need the cores.

Between two operations, an OpenMP thread spins for some milliseconds. On a free core that saves the time to
wake it. On a busy one it keeps out the very thread that it waits for, and training gets ten times as slow.

GNU OpenMP reads OMP_WAIT_POLICY only when torch is loaded, and to set it slows a lone run by a quarter. But
as its manual says under GOMP_SPINCOUNT, it all but stops spinning while it has more threads than there are
cores. So while the cores are contested, a team of sleeping threads is kept. That changes no result.
"""

import ctypes
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from threading import Event, Thread

import psutil
from threadpoolctl import ThreadpoolController

# The system counts CPU time in hundredths of a second, so shorter looks would be too coarse.
_SECONDS_BETWEEN_LOOKS = 0.2
# In cores: how much of what the run needs others may take, before the cores count as contested.
_TOLERANCE = 0.25


@contextmanager
def sharing_cores(threads: int) -> Iterator[None]:
    """For a run on this many threads. It acts on Linux alone, and leaves a user's own wait policy be."""
    is_set = "OMP_WAIT_POLICY" in os.environ or "GOMP_SPINCOUNT" in os.environ
    if threads == 1 or is_set or not psutil.LINUX:
        yield
        return
    runtimes = [each.dynlib for each in ThreadpoolController().select(prefix="libgomp").lib_controllers]
    over = Event()
    watcher = Thread(target=_watch, args=(threads, runtimes, over), name="jpenv-contention", daemon=True)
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
            Thread(target=_keep_sleeping_team, args=(runtimes, dismissed), daemon=True).start()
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
    times = [each for core, each in enumerate(psutil.cpu_times(percpu=True)) if core in cores]
    return sum(each.user + each.nice + each.system for each in times) - time.process_time()


def _keep_sleeping_team(runtimes: list[ctypes.CDLL], dismissed: Event) -> None:
    """A team's threads stay until the thread that started it ends."""
    for runtime in runtimes:
        do_nothing = runtime.omp_get_thread_num
        runtime.GOMP_parallel(do_nothing, None, runtime.omp_get_num_procs(), 0)
    dismissed.wait()
