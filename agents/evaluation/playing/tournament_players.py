"""Agents under tournament rules, here or in a process of their own: timed, and forfeiting for a fault."""

import os
import pickle
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, IllegalActionError, NotedAction, ServiceError, Views
from jpenv.seating.agents import builder_of
from jpenv.seating.players import SEVERAL, Player, Rows

from ...players.chat.agent import ASKING, AnswerLog, Asking, ChatAgent
from ...user_code import is_library_file
from ...workers import processes
from ...workers.processes import NOWHERE, ProcessWorker, Progress, WorkerLostError
from .chunks import Fault

# Seconds for building an agent, which may have a large model to load.
LOADING_LIMIT = 600.0
# Seconds for a decision of a user's agent, unless the plan says otherwise.
DEFAULT_LIMIT = 60.0
_LONGEST_CAUSE = 500


class Entry(NamedTuple):
    """What it takes to seat an agent in any process. A live `source` may be pickled."""

    entrant: int
    source: Any
    time_limit: float | None
    answers: AnswerLog


@dataclass
class Report:
    """How an agent has fared in one batch of games. `faults` are by row."""

    seconds: float = 0.0
    fallbacks: int = 0
    faults: dict[int, Fault] = field(default_factory=dict)
    notes: set[str] = field(default_factory=set)


class TournamentPlayer(Player):
    """A player that answers NO_ACTION where it forfeits, and keeps the cause in its `report`."""

    def __init__(self, entry: Entry, game: Game, progress: Progress, builder: Any = None) -> None:
        self.entrant = entry.entrant
        self.report = Report()
        self._answers = entry.answers
        self._progress = progress
        super().__init__(entry.source, game, builder)
        self.trained_against = tuple(map(str, getattr(self.agent, "trained_against", None) or ()))
        self.asks_a_model = isinstance(self.agent, ChatAgent)
        # How long a model takes is up to its service, whose failures are nobody's score.
        self._limit = entry.time_limit or (0 if self.asks_a_model else DEFAULT_LIMIT)
        self.build(self.instance)

    def decide(self, rows: Rows, views: Views) -> NDArray[np.int64]:
        started = processes.progress.clock()
        actions = super().decide(rows, views)
        self.report.seconds += processes.progress.clock() - started
        self.report.fallbacks += sum(action.fallback for action in self.noted.values())
        return actions

    def _call(self, row: int, seat: int, function: Callable[..., Any], *arguments: Any) -> Any:
        limit = LOADING_LIMIT if function == self.instance else self._limit
        start = partial(
            self._progress.start, limit, NOWHERE if row == SEVERAL else row * self.game.players + seat
        )
        start()
        # Each answer of a model starts the clock anew, so that it is not timed as a whole batch.
        asking = ASKING.set(Asking(self._answers, self.entrant, start))
        process = os.getpid()
        try:
            return super()._call(row, seat, function, *arguments)
        finally:
            if os.getpid() != process:
                os._exit(0)  # A forked child must not play on as a second evaluation.
            ASKING.reset(asking)

    def _on_error(self, row: int, seat: int, error: BaseException) -> None:
        if isinstance(error, ServiceError):
            raise error
        if row == SEVERAL:
            self.report.notes.add(f"act_batch failed, so its games were asked one by one: {_cause(error)}")
        else:
            self.report.faults.setdefault(row, Fault(seat, "error", _cause(error), own_frames(error)))

    def _on_illegal(self, row: int, seat: int, error: Exception) -> None:
        cause = str(error)[:_LONGEST_CAUSE] if isinstance(error, IllegalActionError) else _cause(error)
        self.report.faults.setdefault(row, Fault(seat, "illegal action", cause))


class AgentHost:
    """The service of an agent's own process. It builds the agent anew for each batch of games."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._builders: dict[Game, Any] = {}

    def __call__(self, job: tuple[Any, ...]) -> Any:
        if isinstance(job[0], bytes):
            return self._seat(pickle.loads(job[0]), job[1])
        method, rows, arrays, moves, more = job
        player = self._player
        views = Views(player.game, *arrays, moves, player.observation)  # type: ignore[call-arg]
        return getattr(player, method)(rows, views, *more), player.noted, player.report

    def _seat(self, game: Game, seed: int) -> dict[str, Any]:
        """Returns what a `RemotePlayer` must know of the agent."""
        processes.progress.start(LOADING_LIMIT)
        entry = self._entry
        if isinstance(entry.source, bytes):
            entry = entry._replace(source=pickle.loads(entry.source))
        elif game not in self._builders:
            self._builders[game] = builder_of(entry.source, game)
        seed_global_generators(seed)
        self._player = TournamentPlayer(entry, game, processes.progress, self._builders.get(game))
        return {name: getattr(self._player, name) for name in RemotePlayer.__annotations__}


class AgentLostError(Exception):
    """An agent's process hung or ended."""

    def __init__(self, entrant: int, loss: WorkerLostError) -> None:
        self.entrant = entrant
        self.loss = loss


class RemotePlayer:
    """Stands at a table for the `TournamentPlayer` in an agent's own process."""

    uses_history: bool
    uses_events: bool
    needs_beginning: bool
    needs_ending: bool
    trained_against: tuple[str, ...]
    asks_a_model: bool

    def __init__(self, entrant: int, worker: ProcessWorker, game: bytes, seed: int) -> None:
        self.entrant = entrant
        # Its own process encodes its views.
        self.observation = "flat"
        self.noted: dict[int, NotedAction] = {}
        self.report = Report()
        self._worker = worker
        vars(self).update(self._call((game, seed)))
        self.begin = partial(self._ask, "begin")
        self.decide = partial(self._ask, "decide")
        self.end = partial(self._ask, "end")

    def _ask(self, method: str, rows: Rows, views: Views, *more: Any) -> Any:
        arrays = views.states, views.seats, views.seeds
        moves = views.moves if self.uses_history else None
        answer, self.noted, self.report = self._call((method, rows, arrays, moves, more))
        return answer

    def _call(self, job: tuple[Any, ...]) -> Any:
        try:
            return self._worker.call(job)
        except WorkerLostError as loss:
            raise AgentLostError(self.entrant, loss) from None


def seed_global_generators(seed: int) -> None:
    """Lets an agent that draws on `random`, NumPy's or torch's generator repeat."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if (torch := sys.modules.get("torch")) is not None:
        torch.default_generator.manual_seed(seed)


@contextmanager
def global_generators_kept() -> Iterator[None]:
    """The caller gets them back as they were."""
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        if (torch := sys.modules.get("torch")) is not None:
            stack.callback(torch.set_rng_state, torch.get_rng_state())
        yield


def own_frames(error: BaseException) -> str:
    """The end of its traceback, without the libraries' frames above the agent's own."""
    frames = list(traceback.extract_tb(error.__traceback__))
    while frames and is_library_file(frames[0].filename):
        del frames[0]
    return "".join(
        f"  {each.filename}, line {each.lineno}, in {each.name}: {each.line}\n" for each in frames[-8:]
    )


def _cause(error: BaseException) -> str:
    return " ".join("".join(traceback.format_exception_only(error)).split())[:_LONGEST_CAUSE]
