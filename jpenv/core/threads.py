"""Runs a kernel over ranges of rows on plain threads. OpenMP would kill forked workers."""

import os
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import Any

_Job = tuple[Callable[..., None], tuple[Any, ...], "SimpleQueue[BaseException | None]"]


class _Pool:
    def __init__(self) -> None:
        self.forget_workers()

    def forget_workers(self) -> None:
        self.jobs: SimpleQueue[_Job] = SimpleQueue()
        self.workers = 0

    def grow_to(self, workers: int) -> None:
        while self.workers < workers:
            Thread(target=_work, args=(self.jobs,), name="jpenv", daemon=True).start()
            self.workers += 1


def _work(jobs: SimpleQueue[_Job]) -> None:
    while True:
        _run_job(*jobs.get())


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
    done: SimpleQueue[BaseException | None] = SimpleQueue()
    for part in range(1, threads):
        _pool.jobs.put((kernel, (*arguments, rows * part // threads, rows * (part + 1) // threads), done))
    _run_job(kernel, (*arguments, 0, rows // threads), done)
    for fault in [done.get() for _ in range(threads)]:
        if fault is not None:
            raise fault
