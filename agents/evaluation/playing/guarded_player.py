"""An agent under tournament rules: it is timed, and a fault costs it that game alone."""

import signal
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, IllegalActionError, Views
from jpenv.compiled.engine import NO_ACTION
from jpenv.core.seating import Player, Rows
from jpenv.core.states import masks

from ...workers.watchdog import UNKNOWN, Watchdog
from .chunks import Fault

# Seconds for building an agent, which may have a large model to load.
LOADING_LIMIT = 600.0
_LONGEST_CAUSE = 500


class GuardedPlayer(Player):
    """A player whose every call runs under the watchdog, with a time limit of `limit` seconds.

    It answers NO_ACTION where it forfeits, and keeps the cause in `faults`, by row.
    """

    def __init__(self, source: Any, game: Game, watchdog: Watchdog, limit: float) -> None:
        super().__init__(source, game)
        self._watchdog = watchdog
        self._limit = limit
        self._act_batch: Any = getattr(self.agent, "act_batch", None) if self.stateless else None
        self.start_batch(0)

    def start_batch(self, entrant: int) -> None:
        """Forgets the last batch of games."""
        self.entrant = entrant
        self.seconds = 0.0
        self.decisions = 0
        self.choices = 0
        self.faults: dict[int, Fault] = {}
        self.notes: set[str] = set()
        self.instances.clear()

    def begin(self, rows: Rows, views: Views) -> None:
        for row, view in zip(rows.tolist(), views, strict=True):
            agent = self._guarded(row, view.seat, LOADING_LIMIT, self.instance)
            self.instances[row, view.seat] = agent
            if hasattr(agent, "reset"):
                self._guarded(row, view.seat, self._limit, agent.reset, view)

    def decide(self, rows: Rows, views: Views) -> NDArray[np.int64]:
        # The agent could change the views' own masks.
        legal = masks(self.game, views.states, views.seats)
        self.decisions += len(rows)
        self.choices += int(np.count_nonzero(legal.sum(axis=1) > 1))
        started = self._watchdog.clock()
        answers = None
        if self._act_batch and len(rows) > 1:
            answers = self._ask_batch(rows, views)
        if answers is None:
            answers = [self._ask_one(row, views, index) for index, row in enumerate(rows.tolist())]
        self.seconds += self._watchdog.clock() - started
        if _all_legal(answers, legal):
            return np.array(answers, np.int64)
        actions = [
            self._checked_action(row, answers[i], legal[i], views[i]) for i, row in enumerate(rows.tolist())
        ]
        return np.array(actions, np.int64)

    def _ask_batch(self, rows: Rows, views: Views) -> Any:
        """None if the call fails: asking game by game then finds the ones at fault."""
        self._watchdog.start(self.entrant, UNKNOWN, self._limit)
        try:
            return _one_action_each(self._act_batch(views), len(rows))
        except BaseException as error:
            _reraise_ctrl_c(error)
            self.notes.add(f"act_batch failed, so its games were asked one by one: {_cause(error)}")
            return None
        finally:
            self._watchdog.stop()

    def _ask_one(self, row: int, views: Views, index: int) -> Any:
        view = views[index]
        if self._act_batch:
            return self._guarded(row, view.seat, self._limit, self._batch_of_one, view)
        agent = self.agent if self.stateless else self.instances[row, view.seat]
        return self._guarded(row, view.seat, self._limit, agent.act, view)

    def _batch_of_one(self, view: Any) -> Any:
        return _one_action_each(self._act_batch(Views.gather([view])), 1)[0]

    def _guarded(self, row: int, seat: int, limit: float, call: Callable[..., Any], *arguments: Any) -> Any:
        self._watchdog.start(self.entrant, row * self.game.players + seat, limit)
        try:
            return call(*arguments)
        except BaseException as error:
            _reraise_ctrl_c(error)
            self.faults.setdefault(row, Fault(seat, "error", _cause(error), _trace(error)))
            return None
        finally:
            self._watchdog.stop()

    def _checked_action(self, row: int, answer: Any, legal: NDArray[np.int8], view: Any) -> int:
        try:
            action = self.game.check_action(answer)
            if not legal[action]:
                raise view.resample(0).refusal(action)
        except Exception as error:
            cause = str(error)[:_LONGEST_CAUSE] if isinstance(error, IllegalActionError) else _cause(error)
            self.faults.setdefault(row, Fault(view.seat, "illegal action", cause))
            return NO_ACTION
        return action


def _reraise_ctrl_c(error: BaseException) -> None:
    """A worker ignores Ctrl-C, so there the agent raised it itself."""
    if isinstance(error, KeyboardInterrupt) and signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        raise error


def _one_action_each(answers: Any, count: int) -> Any:
    if not hasattr(answers, "__len__") or getattr(answers, "ndim", 1) != 1 or len(answers) != count:
        raise IllegalActionError("act_batch must return one action for each view")
    return answers if isinstance(answers, np.ndarray) else list(answers)


def _all_legal(answers: Any, legal: NDArray[np.int8]) -> bool:
    if isinstance(answers, list) and not all(type(each) in (int, np.int64) for each in answers):
        return False
    actions = np.asarray(answers)
    if actions.dtype.kind not in "iu" or actions.min() < 0 or actions.max() >= legal.shape[1]:
        return False
    return bool(legal[np.arange(len(actions)), actions].all())


def _cause(error: BaseException) -> str:
    message = "".join(traceback.format_exception_only(error))
    one_line = " ".join(message.split())
    return one_line[:_LONGEST_CAUSE]


def _trace(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    return "".join(
        f"  {each.filename}, line {each.lineno}, in {each.name}: {each.line}\n" for each in frames[-8:]
    )
