"""A pool of workers: opening it, and sharing jobs among them."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Annotated, Any, TypeVar

from jpenv import OptionError
from jpenv.core.memory import require_memory
from jpenv.core.transfer import WithGames
from jpenv.files.schema import Schema, validate, whole_number

from ..signals import signals_held
from ..user_code.pickling import dumps
from .base import InlineWorker, Resources, Service, Worker
from .bundles import Bundle

Job = TypeVar("Job")
Answer = TypeVar("Answer")
# The least that a worker takes beside what it shares with the others.
_WORKER_BYTES = 30 * 10**6


class _Count(Schema):
    workers: Annotated[int, whole_number(1, 4096)]


def checked_count(workers: Any) -> int | None:
    if workers is None:
        return None
    return validate(_Count, {"workers": workers}, "running", OptionError).workers


@contextmanager
def open_workers(
    service: Service,
    count: int | None,
    most: int,
    ray: str | None = None,
    files: Callable[[], Bundle] | None = None,
    grace: float = 0,
    resources: Callable[[Any], Resources] = lambda job: Resources(),
) -> Iterator[list[Worker]]:
    """Opens a pool of workers, and closes it afterwards.

    Args:
        service: What each worker calls for a job.
        count: The number of workers. None means this process, or with Ray one for each CPU.
        most: An upper limit on that number, such as the number of jobs.
        ray: The address of a Ray cluster to run on.
        files: Makes the bundle of files that Ray's nodes need.
        grace: The seconds that a busy worker gets to act on a Ctrl-C when the pool closes.
        resources: Says what a job asks of a Ray cluster.
    """
    with ExitStack() as stack:
        workers: list[Worker]
        if ray is not None:
            from .cluster import ray_workers

            assert files is not None
            cluster = ray_workers(ray, _pickled(service), files(), count, most, grace, resources)
            workers = stack.enter_context(cluster)
        elif count is None:
            workers = [InlineWorker(service)]
        else:
            from .processes import ProcessWorker

            count = min(count, most)
            require_memory(count * _WORKER_BYTES, f"workers: {count:,} processes", "give fewer")
            pickled = _pickled(service)
            workers = [ProcessWorker(pickled, grace) for _ in range(count)]
        stack.callback(_close_all, workers)
        yield workers


def map_unordered(
    workers: Sequence[Worker], task: Callable[[Worker, Job], Answer], jobs: Sequence[Job]
) -> Generator[Answer, None, None]:
    """Runs `task` for each job, with a free worker. Answers come as they are ready."""
    if isinstance(workers[0], InlineWorker):
        yield from (task(workers[0], job) for job in jobs)
        return
    waiting = iter(jobs)
    answers = queue.SimpleQueue[Any]()
    stopped = threading.Event()

    def work(worker: Worker) -> None:
        try:
            for job in waiting:
                if stopped.is_set():
                    return
                answers.put((task(worker, job), None))
        except BaseException as error:
            answers.put((None, error))

    threads = ThreadPoolExecutor(len(workers))
    try:
        for worker in workers:
            threads.submit(work, worker)
        for _ in jobs:
            answer, error = answers.get()
            if error is not None:
                raise error
            yield answer
    finally:
        stopped.set()
        threads.shutdown(wait=False)


def _close_all(workers: Sequence[Worker]) -> None:
    """They all save at once, and no further signal cuts that short."""
    with signals_held(), ExitStack() as stack:
        for worker in workers:
            stack.callback(worker.close)
            worker.interrupt()


def _pickled(service: Service) -> bytes:
    try:
        return dumps(WithGames(service))
    except Exception as fault:
        raise OptionError(
            f"workers: a live object cannot be sent to another process ({fault}); "
            "name the agent as 'file.py:Class', or run without workers"
        ) from None
