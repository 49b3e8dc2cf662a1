"""An agent as it sits at many games at once: building it, asking it, and checking its answers."""

import copy
import signal
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import NO_ACTION, first_illegal
from ..core.games import Game
from ..core.history import NotedAction
from ..core.states import EVERY_ROW
from ..core.views import View, Views
from ..errors import AgentError, FileError, IllegalActionError, InputError, OptionError, add_note
from .agents import Agent, Forgiving, RandomAgent, builder_of, is_built_here, name_of

Rows = NDArray[np.int64]

# In place of a row and a seat, for a call that is about several games.
SEVERAL = -1
# In place of the answer of a call that failed.
_FAILED = object()


class Player:
    """An agent's fault is raised, unless `source` is `Forgiving`. A subclass may deal with it otherwise.

    `builder` is what `builder_of` gives for the source, if the caller has that already.
    """

    def __init__(self, source: Any, game: Game, builder: Callable[[], Agent] | None = None) -> None:
        self._forgiving = source if isinstance(source, Forgiving) else None
        self.source = source.agent if isinstance(source, Forgiving) else source
        self.is_forgiving = self._forgiving is not None
        self.game = game
        self.name = name_of(source)
        self.instances: dict[tuple[int, int], Any] = {}
        # The answers of the last `decide` that came with a note, by row.
        self.noted: dict[int, NotedAction] = {}
        self._errors: list[Exception] = []
        self._builder = builder or self.build(lambda: builder_of(self.source, game))
        self.agent = agent = self.build(self._builder)
        # Whether the agent runs only this library's code, which needs no copies of its views.
        self.is_built_in = getattr(agent, "is_built_in", False) is True
        self.stateless = bool(getattr(agent, "stateless", False))
        self.observation = getattr(agent, "observation", "flat")
        encoder = game.encoder(self.observation)
        self.uses_events = encoder.uses_events or bool(getattr(agent, "uses_events", False))
        wants_history = encoder.uses_history or bool(getattr(agent, "uses_history", True))
        self.uses_history = self.uses_events or wants_history
        self.needs_beginning = not self.stateless or hasattr(agent, "reset")
        self.needs_ending = hasattr(agent, "on_game_end")
        self._takes_batches = self.stateless and hasattr(agent, "act_batch")

    def begin(self, rows: Rows, views: Views) -> None:
        """Games start in `rows`, with this player in the views' seats."""
        places = list(zip(rows.tolist(), views.seats.tolist(), strict=True))
        for place, view in zip(places, views, strict=True):
            agent = self.instances[place] = self._call(*place, self.instance)
            if hasattr(agent, "reset"):
                self._call(*place, agent.reset, view)
        self._count(0)

    def end(self, rows: Rows, views: Views, outcomes: NDArray[np.float64]) -> None:
        """The games in `rows` are over, with this player in the views' seats."""
        for row, view, outcome in zip(rows.tolist(), views, outcomes, strict=True):
            agent: Any = self.agent if self.stateless else self.instances[row, view.seat]
            if agent is not _FAILED:
                self._call(row, view.seat, agent.on_game_end, view, outcome)
        self._count(0)

    def decide(self, rows: Rows, views: Views) -> NDArray[np.int64]:
        """A legal action for each view."""
        self.noted = {}
        actions = self._ask(rows, views)
        if self._forgiving is not None:
            self._count(len(rows))
            failed = actions == NO_ACTION
            if failed.any():
                actions[failed] = RandomAgent().act_batch(views)[failed]
        return actions

    def instance(self) -> Agent:
        """The agent for one more seat and game."""
        if self.stateless:
            return self.agent
        if is_built_here(self.source):
            return self._builder()
        try:
            return copy.deepcopy(self.agent)
        except (TypeError, RuntimeError, copy.Error) as fault:
            raise OptionError(
                f"the agent {self.name} cannot be copied for each seat and game ({fault}); "
                "pass its class, or set stateless = True if one instance can serve them all"
            ) from None

    def build(self, builder: Callable[[], Any]) -> Any:
        """Builds an agent before any game, where a fault cannot be put down to one."""
        try:
            return builder()
        except SystemExit as error:
            if is_interruption(error):
                raise
            raise FileError(f"{self.name} cannot be loaded: it {_exited(error)}") from error
        except InputError:
            raise
        except Exception as error:
            add_note(error, f"This came from loading the agent {self.name}.")
            raise

    def call(self, method: Callable[..., Any], view: View) -> Any:
        """The unchecked answer of one of the agent's methods."""
        return self._call(0, view.seat, method, view)

    def _ask(self, rows: Rows, views: Views) -> NDArray[np.int64]:
        """NO_ACTION where the agent fails. It gets copies of the views, which it is free to overwrite."""
        answers: Any = _FAILED
        if self._takes_batches and len(rows) == 1:
            answers = self._call(rows.item(), views.seats.item(), self._ask_batch, views)
            answers = [_FAILED] if answers is _FAILED else answers
        elif self._takes_batches:
            answers = self._call(SEVERAL, SEVERAL, self._ask_batch, views)
        if answers is _FAILED:
            answers = self._ask_each(rows, views)
        if _are_whole_numbers(answers):
            actions = np.array(answers, np.int64)
            if first_illegal.run(views.states, actions, EVERY_ROW, 0) < 0:
                return actions
        checked = map(self._checked, rows.tolist(), views, answers)
        return np.array(list(checked), np.int64)

    def _ask_batch(self, views: Views) -> Any:
        agent: Any = self.agent
        answers = agent.act_batch(views if self.is_built_in else views.copy())
        if not hasattr(answers, "__len__") or getattr(answers, "ndim", 1) != 1 or len(answers) != len(views):
            raise IllegalActionError(f"the agent {self.name}: act_batch must return one action for each view")
        return answers if isinstance(answers, np.ndarray) else list(answers)

    def _ask_each(self, rows: Rows, views: Views) -> list[Any]:
        """After a batch has failed, this finds the games at fault."""
        answers = []
        for row, view in zip(rows.tolist(), views.copy(), strict=True):
            if self._takes_batches:
                answers.append(self._call(row, view.seat, self._ask_batch_of_one, view))
            else:
                agent = self.agent if self.stateless else self.instances[row, view.seat]
                answers.append(self._call(row, view.seat, _act, agent, view))
        return answers

    def _ask_batch_of_one(self, view: View) -> Any:
        return self._ask_batch(Views.gather([view]))[0]

    def _checked(self, row: int, view: View, answer: Any) -> int:
        if answer is _FAILED:
            return NO_ACTION
        try:
            action = self.game.check_action(answer)
            if not view.action_mask[action]:
                raise view.resample(0).refusal(action)
        except Exception as error:
            self._on_illegal(row, view.seat, error)
            return NO_ACTION
        if isinstance(answer, NotedAction):
            self.noted[row] = answer
        return action

    def _call(self, row: int, seat: int, function: Callable[..., Any], *arguments: Any) -> Any:
        """Every call of the agent about a game goes through here."""
        try:
            return function(*arguments)
        except BaseException as error:
            if is_interruption(error):
                raise
            self._on_error(row, seat, error)
            return _FAILED

    def _on_error(self, row: int, seat: int, error: BaseException) -> None:
        fault = error if isinstance(error, Exception) else self._as_exception(error)
        if self._forgiving is None or self.is_built_in:
            raise fault
        if row != SEVERAL:
            self._errors.append(fault)

    def _on_illegal(self, row: int, seat: int, error: Exception) -> None:
        if isinstance(error, IllegalActionError):
            error = IllegalActionError(f"the agent {self.name}: {error}")
            error.__suppress_context__ = True
        self._on_error(row, seat, error)

    def _as_exception(self, error: BaseException) -> AgentError:
        """A SystemExit would end the program without a word, and often with the status 0."""
        what = _exited(error) if isinstance(error, SystemExit) else f"raised {error!r}"
        fault = AgentError(f"the agent {self.name} {what}")
        fault.__cause__ = error
        return fault

    def _count(self, decisions: int) -> None:
        if self._forgiving is not None:
            errors = self._errors
            self._errors = []
            self._forgiving.count(decisions, errors)


def is_interruption(error: BaseException) -> bool:
    """Whether a signal to the program raised it, and not the agent in whose call it came."""
    if isinstance(error, KeyboardInterrupt):
        # An agent's own process ignores Ctrl-C, so there the agent raised it itself.
        return type(error) is not KeyboardInterrupt or signal.getsignal(signal.SIGINT) != signal.SIG_IGN
    if not isinstance(error, SystemExit):
        return False
    # A program's own handler often calls sys.exit.
    handlers = {getattr(signal.getsignal(each), "__code__", None) for each in signal.valid_signals()}
    return any(frame.f_code in handlers for frame, _ in traceback.walk_tb(error.__traceback__))


def _act(agent: Any, view: View) -> Any:
    if agent is _FAILED:
        raise AgentError("the agent could not be built for this game")
    return agent.act(view)


def _exited(error: SystemExit) -> str:
    return f"called sys.exit({'' if error.code is None else repr(error.code)})"


def _are_whole_numbers(answers: Any) -> bool:
    if isinstance(answers, np.ndarray):
        return answers.dtype.kind in "iu" and answers.dtype != np.uint64
    return all(type(each) is np.int64 or (type(each) is int and abs(each) < 2**62) for each in answers)
