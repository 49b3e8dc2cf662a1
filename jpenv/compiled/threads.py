"""Threads that share a kernel's rows, or take turns with an object.

They are plain threads, since OpenMP would kill forked workers. Kernels release the GIL, so two threads at
once would corrupt an object's games.
"""

import os
from collections.abc import Callable
from functools import wraps
from queue import SimpleQueue
from threading import RLock, Thread
from typing import Any, TypeVar, cast
from weakref import WeakSet

import numba
import numpy as np

from .resources import usable_cores
from .spinning import FINISHED, POSTED, Backoff, await_workers, finish_and_linger

_Job = tuple[Callable[..., None], tuple[Any, ...], "SimpleQueue[BaseException | None]"]

# The caller's rows, as a multiple of an even share: how far it may stray from 1, and by how much in one call.
_MOST_IMBALANCE = 0.5
_BALANCING_STEP = 0.01
Method = TypeVar("Method", bound=Callable[..., Any])


class _Pool:
    def __init__(self) -> None:
        self.forget_workers()

    def forget_workers(self) -> None:
        self.jobs: SimpleQueue[_Job] = SimpleQueue()
        self.workers = 0
        self.counters = np.zeros(FINISHED + 1, np.int64)
        # Spinning would only hold up a thread that has no core, or that needs the GIL to work.
        self.spinners = 0 if numba.config.DISABLE_JIT else usable_cores() - 1
        self.backoff = Backoff()
        # Whether workers stay awake after their present jobs.
        self.lingers = True
        self.callers_share = 1.0

    def grow_to(self, workers: int) -> None:
        if self.workers == 0 and self.spinners:
            # A worker must not be compiling when the program forks or ends.
            finish_and_linger.run(np.zeros_like(self.counters), -1)
        while self.workers < workers:
            Thread(target=_work, args=(self,), name="jpenv", daemon=True).start()
            self.workers += 1

    def bounds(self, rows: int, threads: int) -> list[int]:
        """Where each thread's rows start, and where the last one's stop. The caller's come first."""
        own = int(rows * self.callers_share / threads)
        return [0, *[own + (rows - own) * part // (threads - 1) for part in range(threads)]]

    def balance(self, caller_was_last: bool) -> None:
        """Moves rows to whoever finished first. Cores differ in speed, and a worker starts a little late."""
        share = self.callers_share + (-_BALANCING_STEP if caller_was_last else _BALANCING_STEP)
        self.callers_share = min(max(share, 1 - _MOST_IMBALANCE), 1 + _MOST_IMBALANCE)

    @property
    def spins(self) -> bool:
        return self.workers <= self.spinners


def _work(pool: _Pool) -> None:
    while True:
        _run_job(*pool.jobs.get())
        if pool.spins:
            lingers = pool.lingers and pool.jobs.empty()
            finish_and_linger.run(pool.counters, pool.counters.item(POSTED) if lingers else -1)


def _run_job(kernel: Callable[..., None], arguments: tuple[Any, ...], done: SimpleQueue[Any]) -> None:
    try:
        kernel(*arguments)
    except BaseException as fault:
        done.put(fault)
    else:
        done.put(None)


_pool = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.forget_workers)


def run_rows(kernel: Callable[..., None], arguments: tuple[Any, ...], rows: int, threads: int) -> None:
    """Calls `kernel(*arguments, start, stop)` so that the ranges cover `rows`.

    It uses bare queues because a ThreadPoolExecutor's futures cost as much as stepping 200 games.
    """
    if threads == 1:
        kernel(*arguments, 0, rows)
        return
    _pool.grow_to(threads - 1)
    spins = _pool.lingers = _pool.spins and _pool.backoff.allows_spinning()
    done: SimpleQueue[BaseException | None] = SimpleQueue()
    bounds = _pool.bounds(rows, threads)
    for part in range(1, threads):
        _pool.jobs.put((kernel, (*arguments, bounds[part], bounds[part + 1]), done))
    _pool.counters[POSTED] += threads - 1
    _run_job(kernel, (*arguments, 0, bounds[1]), done)
    _pool.balance(caller_was_last=done.qsize() == threads)
    if spins:
        _pool.backoff.record(await_workers.run(_pool.counters))
    for fault in [done.get() for _ in range(threads)]:
        if fault is not None:
            raise fault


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
