"""Where the games of self-play are played: on threads, in local workers or on Ray."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from jpenv import Game

from ..learned.base import TrainableNetwork, Weights
from ..workers.base import Worker, WorkerFailure, WorkerLostError
from ..workers.bundles import Bundle
from ..workers.pools import map_unordered, open_workers
from .self_play import Played, SelfPlaySettings, play_games

Answer = TypeVar("Answer")
_ATTEMPTS = 3


class Job(NamedTuple):
    """Some games of one variant. A job gives the same games wherever it runs."""

    weights: Weights
    settings: SelfPlaySettings
    variant: int
    games: int
    seed: int


class SelfPlayPool:
    """Without `workers`, it plays on this process's threads."""

    def __init__(
        self, service: Callable[[Any, Job], Played], workers: Sequence[Worker], threads: int
    ) -> None:
        self._service = service
        self._workers = workers
        self._threads = threads

    def play(self, jobs: list[Job], meanwhile: Callable[[], Answer]) -> tuple[list[Played], Answer]:
        """Plays the jobs while a thread calls `meanwhile`. The games come in the order of the jobs."""
        with ThreadPoolExecutor(self._threads) as threads:
            other_work = threads.submit(meanwhile)
            if self._workers:
                by_number = dict(map_unordered(self._workers, _see_through, list(enumerate(jobs))))
                played = [by_number[number] for number in range(len(jobs))]
            else:
                played = list(threads.map(partial(self._service, None), jobs))
        return played, other_work.result()


@contextmanager
def self_play_pool(
    games: list[Game],
    network: TrainableNetwork,
    workers: int | None,
    ray: str | None,
    threads: int,
    jobs: int,
) -> Iterator[SelfPlayPool]:
    """`network` is of the right kind, and each job brings its weights. `jobs` are played at a time."""
    service = partial(_play, games, network)
    if workers is None and ray is None:
        yield SelfPlayPool(service, (), threads)
        return
    with open_workers(service, workers, jobs, ray, lambda: Bundle.of([])) as opened:
        yield SelfPlayPool(service, opened, threads)


def _play(games: list[Game], network: TrainableNetwork, watchdog: Any, job: Job) -> Played:
    return play_games(
        games[job.variant], network.with_weights(job.weights), job.settings, job.games, job.seed
    )


def _see_through(worker: Worker, numbered: tuple[int, Job]) -> tuple[int, Played]:
    number, job = numbered
    for _ in range(_ATTEMPTS):
        answer = worker.call(job)
        if not isinstance(answer, WorkerFailure):
            return number, answer
    raise WorkerLostError(f"self-play lost its worker {_ATTEMPTS} times: {answer}")
