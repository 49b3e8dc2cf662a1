"""A pool of workers: opening it, and sharing jobs among them."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol

from jpenv.compiled.resources import require_memory
from jpenv.files.schema import checked_number

from ..signals import signals_held
from .bundles import Bundle
from .cluster import Resources, ray_workers
from .processes import ProcessWorker, WorkerLostError, pickled

# The least that a worker takes beside what it shares with the others.
_WORKER_BYTES = 100 * 10**6
_ATTEMPTS = 4


class Worker(Protocol):
    """`ProcessWorker` explains these methods."""

    def call(self, job: Any) -> Any: ...
    def interrupt(self) -> None: ...
    def close(self) -> None: ...


def checked_count(workers: Any) -> int | None:
    """The option `workers`, where None means this process, or on Ray one worker for each CPU."""
    return None if workers is None else checked_number("workers", workers, 1, 4096)


class WorkerPool:
    """Calls a service for jobs. Without `workers`, it does so in this process.

    Attributes:
        losses: The error of each worker that was lost. Its job was started again.
    """

    def __init__(self, service: Callable[[Any], Any], workers: Sequence[Worker]) -> None:
        self._service = service
        self.workers = workers
        self.losses: list[WorkerLostError] = []

    def map(self, jobs: Sequence[Any]) -> Generator[tuple[int, Any], None, None]:
        """Yields each job's index and answer, as they are ready."""
        if not self.workers:
            yield from enumerate(map(self._service, jobs))
            return
        waiting = enumerate(jobs)
        answers = queue.SimpleQueue[Any]()
        stopped = threading.Event()

        def work(worker: Worker) -> None:
            try:
                for index, job in waiting:
                    if stopped.is_set():
                        return
                    answers.put((index, self._see_through(worker, job)))
            except BaseException as error:
                answers.put(error)

        threads = ThreadPoolExecutor(len(self.workers))
        try:
            for worker in self.workers:
                threads.submit(work, worker)
            for _ in jobs:
                answer = answers.get()
                if isinstance(answer, BaseException):
                    raise answer
                yield answer
        finally:
            stopped.set()
            threads.shutdown(wait=False)

    def _see_through(self, worker: Worker, job: Any) -> Any:
        for _ in range(_ATTEMPTS):
            try:
                return worker.call(job)
            except WorkerLostError as loss:
                self.losses.append(loss)
        raise WorkerLostError(f"a worker was lost {_ATTEMPTS} times in a row: {self.losses[-1]}")


@contextmanager
def open_workers(
    service: Callable[[Any], Any],
    count: int | None,
    most: int,
    ray: str | None = None,
    files: Callable[[], Sequence[Any]] = tuple,
    grace: float = 0,
    resources: Callable[[Any], Resources] = lambda job: Resources(),
) -> Iterator[WorkerPool]:
    """Opens a pool of workers, and closes it afterwards.

    Args:
        service: What each worker calls for a job.
        count: The number of workers. None means this process, or with Ray one for each CPU.
        most: An upper limit on that number, such as the number of jobs.
        ray: The address of a Ray cluster to run on.
        files: Lists the files and folders that Ray's nodes need.
        grace: The seconds that a busy worker gets to act on a Ctrl-C when the pool closes.
        resources: Says what a job asks of a Ray cluster.
    """
    with ExitStack() as stack:
        workers: Sequence[Worker] = []
        if ray is not None:
            cluster = ray_workers(ray, pickled(service), Bundle.of(files()), count, most, grace, resources)
            workers = stack.enter_context(cluster)
        elif count is not None:
            count = min(count, most)
            require_memory(count * _WORKER_BYTES, f"workers: {count:,} processes", "give fewer")
            packed = pickled(service)
            workers = [ProcessWorker(packed, grace) for _ in range(count)]
        stack.callback(_close_all, workers)
        yield WorkerPool(service, workers)


def _close_all(workers: Sequence[Worker]) -> None:
    """The workers all save at once, and no further signal cuts that short."""
    with signals_held(), ExitStack() as stack:
        for worker in workers:
            stack.callback(worker.close)
            worker.interrupt()
