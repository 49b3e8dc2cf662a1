"""An agent under tournament rules: it is timed, and a fault costs it that game alone."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import jpenv
from jpenv import Game, IllegalActionError, ServiceError, Views
from jpenv.core.players import SEVERAL, Player, Rows
from jpenv.core.states import masks
from jpenv.isolation.guard import Guard

from ...chat.agent import ChatAgent
from ...chat.answer_log import ASKING, AnswerLog, Asking
from ...workers.watchdog import UNKNOWN, Watchdog
from .chunks import Fault

# Seconds for building an agent, which may have a large model to load.
LOADING_LIMIT = 600.0
# Seconds for a decision of a user's agent, unless the plan says otherwise.
DEFAULT_LIMIT = 60.0
_LONGEST_CAUSE = 500
_OWN_FOLDERS = (Path(jpenv.__file__).parent, Path(__file__).parents[2])


class GuardedPlayer(Player):
    """A player whose every call runs under the watchdog, with a time limit of `limit` seconds.

    It answers NO_ACTION where it forfeits, and keeps the cause in `faults`, by row.
    """

    def __init__(
        self,
        source: Any,
        game: Game,
        guard: Guard,
        entrant: int,
        watchdog: Watchdog,
        limit: float | None,
        answers: AnswerLog,
    ) -> None:
        self.entrant = entrant
        self._watchdog = watchdog
        self._answers = answers
        super().__init__(source, game, guard)
        # How long a model takes is up to its service, whose failures are nobody's score.
        self._limit = limit or (np.inf if isinstance(self.agent, ChatAgent) else DEFAULT_LIMIT)
        self.start_batch()

    def start_batch(self) -> None:
        """Forgets the last batch of games."""
        self._is_deciding = False
        self.seconds = 0.0
        self.decisions = 0
        self.choices = 0
        self.fallbacks = 0
        self.faults: dict[int, Fault] = {}
        self.notes: set[str] = set()
        self.instances.clear()

    def decide(self, rows: Rows, views: Views) -> NDArray[np.int64]:
        legal = masks(self.game, views.states, views.seats)
        self.decisions += len(rows)
        self.choices += int(np.count_nonzero(legal.sum(axis=1) > 1))
        self._is_deciding = True
        actions = super().decide(rows, views)
        self._is_deciding = False
        self.fallbacks += sum(action.fallback for action in self.noted.values())
        return actions

    @contextmanager
    def _watching(self, building: bool) -> Iterator[None]:
        threads = threading.active_count()
        with super()._watching(building):
            yield
        if threading.active_count() > threads:
            self._watchdog.note_thread(self.entrant)

    def _call(
        self, row: int, seat: int, function: Callable[..., Any], *arguments: Any, building: bool = False
    ) -> Any:
        slot = UNKNOWN if row == SEVERAL else row * self.game.players + seat
        start = partial(self._watchdog.start, self.entrant, slot, LOADING_LIMIT if building else self._limit)
        start()
        # Each answer of a model starts the clock anew, so that it is not timed as a whole batch.
        asking = ASKING.set(Asking(self._answers, self.entrant, start))
        started = self._watchdog.clock()
        try:
            return super()._call(row, seat, function, *arguments)
        finally:
            ASKING.reset(asking)
            if self._is_deciding:
                self.seconds += self._watchdog.clock() - started
            self._watchdog.stop()

    def _on_error(self, row: int, seat: int, error: BaseException) -> None:
        if isinstance(error, ServiceError):
            raise error
        if row == SEVERAL:
            self.notes.add(f"act_batch failed, so its games were asked one by one: {_cause(error)}")
        else:
            self.faults.setdefault(row, Fault(seat, "error", _cause(error), _trace(error)))

    def _on_illegal(self, row: int, seat: int, error: Exception) -> None:
        cause = str(error)[:_LONGEST_CAUSE] if isinstance(error, IllegalActionError) else _cause(error)
        self.faults.setdefault(row, Fault(seat, "illegal action", cause))


def _cause(error: BaseException) -> str:
    message = "".join(traceback.format_exception_only(error))
    one_line = " ".join(message.split())
    return one_line[:_LONGEST_CAUSE]


def _trace(error: BaseException) -> str:
    """Without this library's frames above the agent's own."""
    frames = list(traceback.extract_tb(error.__traceback__))
    while frames and any(Path(frames[0].filename).is_relative_to(each) for each in _OWN_FOLDERS):
        del frames[0]
    return "".join(
        f"  {each.filename}, line {each.lineno}, in {each.name}: {each.line}\n" for each in frames[-8:]
    )
