"""An agent that asks a language model, and the log that keeps its answers."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import Annotated, NamedTuple

from jpenv import Game, NotedAction, OptionError, ServiceError, View, Views
from jpenv.compiled.engine import NO_ACTION
from jpenv.files.schema import Schema, validate, whole_number

from .answers import UnclearAnswerError, reader_for

LINE_START = b'{"answer":'
Messages = list[dict[str, str]]

_HOW_TO_ANSWER = (
    "Choose one of your legal moves. You may think first. End with a line of the form `Move: <name>`."
)
_COUNTING = Lock()


class AnswerLog:
    """The answers by a hash of their question. If `journal` exists, each is also a line of that file."""

    def __init__(self, journal: Path | None = None) -> None:
        self._journal = journal

    @cached_property
    def answers(self) -> dict[str, str]:
        if self._journal and not self._journal.exists():
            self._journal = None
        lines = self._journal.read_bytes().split(b"\n")[:-1] if self._journal else []
        return dict(json.loads(line)["answer"] for line in lines if line.startswith(LINE_START))

    def add(self, question: str, answer: str) -> None:
        self.answers[question] = answer
        if self._journal:
            with self._journal.open("ab", buffering=0) as file:
                file.write(json.dumps({"answer": [question, answer]}).encode() + b"\n")


class Asking(NamedTuple):
    """What an evaluation gives to the chat agent whose move it is."""

    log: AnswerLog
    # It keeps two models' answers to one question apart.
    entrant: int = 0
    on_answer: Callable[[], None] = lambda: None


ASKING: ContextVar[Asking | None] = ContextVar("asking", default=None)


class _Settings(Schema):
    retries: Annotated[int, whole_number(0, 100)]
    concurrency: Annotated[int, whole_number(1, 1024)]
    random_fallback: bool


class ChatAgent:
    """Plays through a function from chat messages to a string, with any language model behind it.

    Each decision is a new conversation. The model's answer becomes the note on its move.

    Args:
        game: The `Game` to play. Each prompt has the rules for the options of the game in hand.
        complete: It takes a list of dicts with the keys "role" and "content", and returns the model's answer.
            Any error that it raises becomes a `jpenv.ServiceError`, which stops an evaluation.
        retries: How often an unclear or illegal answer is sent back with the reason. After that the agent
            answers -1, which forfeits the game.
        concurrency: How many calls for different games may run at once, each in a thread.
        random_fallback: Play a random legal move in place of forfeiting.

    Attributes:
        decisions: How many decisions the model was asked for. A forced move is none.
        calls: How often `complete` has answered.
        fallbacks: In how many decisions no answer could be used, so that a random move was played.
    """

    observation = "text-v1"
    stateless = True

    def __init__(
        self,
        game: Game,
        complete: Callable[[Messages], str],
        *,
        retries: int = 2,
        concurrency: int = 1,
        random_fallback: bool = False,
    ) -> None:
        if not isinstance(game, Game):
            raise OptionError(f"game: {game!r} is not valid; give a Game, such as jpenv.game('parts')")
        if not callable(complete):
            raise OptionError(
                f"complete: {complete!r} is not valid; give a function from messages to a string"
            )
        given = {"retries": retries, "concurrency": concurrency, "random_fallback": random_fallback}
        settings = validate(_Settings, given, "ChatAgent", OptionError)
        self.game = game
        self.complete = complete
        self.retries = settings.retries
        self.concurrency = settings.concurrency
        self.random_fallback = settings.random_fallback
        self.decisions = 0
        self.calls = 0
        self.fallbacks = 0
        # Outside an evaluation: the answers of a batch that failed part-way.
        self._log = AnswerLog()

    def messages(self, view: View) -> Messages:
        """The start of a decision's conversation. Override it to try another prompt.

        Args:
            view: All that the seat knows.
        """
        return [
            {
                "role": "system",
                "content": f"You are playing this game to win.\n\n{view.dealt_game.rules_text()}",
            },
            {"role": "user", "content": f"{view.observe('text-v1')}\n\n{_HOW_TO_ANSWER}"},
        ]

    def act(self, view: View) -> int:
        """Asks the model for a move, unless there is only one.

        Args:
            view: All that the seat knows.
        """
        return self.act_batch([view])[0]

    def act_batch(self, views: Sequence[View]) -> list[int]:
        """Asks for a move in each of several games.

        Args:
            views: A view for each game.
        """
        views = list(views)
        if not all(view.legal_actions for view in views):
            raise OptionError("view: its seat has no move to make")
        choices = [view for view in views if len(view.legal_actions) > 1]
        decisions = iter(self._decide_all(choices))
        return [next(decisions) if len(view.legal_actions) > 1 else view.legal_actions[0] for view in views]

    def _decide_all(self, views: list[View]) -> list[NotedAction]:
        decide = partial(self._decide, ASKING.get() or Asking(self._log))
        pool = ThreadPoolExecutor(self.concurrency)
        try:
            actions = list((pool.map if self.concurrency > 1 else map)(decide, views))
        finally:
            pool.shutdown(cancel_futures=True)
        self._log = AnswerLog()
        self.decisions += len(actions)
        self.fallbacks += sum(action.fallback for action in actions)
        return actions

    def _decide(self, asking: Asking, view: View) -> NotedAction:
        reader = reader_for(view.game.ruleset.action_names)
        messages = self.messages(view)
        for _ in range(self.retries + 1):
            answer = self._answer(asking, view, messages).strip()
            try:
                return NotedAction(reader.read(answer, view.legal_actions), answer)
            except UnclearAnswerError as fault:
                reason = str(fault)
            # Services refuse an empty message.
            said = {"role": "assistant", "content": answer or "[No answer.]"}
            messages = [*messages, said, {"role": "user", "content": f"{reason} {_HOW_TO_ANSWER}"}]
        if not self.random_fallback:
            return NotedAction(NO_ACTION, f"{answer}\n[{reason}]")
        note = f"{answer}\n[{reason} A random move was played.]"
        return NotedAction(view.rng.choice(view.legal_actions), note, fallback=True)

    def _answer(self, asking: Asking, view: View, messages: Messages) -> str:
        # With the view's seed, two games in one position each get an answer of their own.
        asked = [asking.entrant, Views.gather([view]).seeds.item(), messages]
        question = hashlib.sha256(json.dumps(asked, default=str).encode()).hexdigest()[:32]
        if question not in asking.log.answers:
            try:
                # It gets copies, which it is free to change.
                answer = self.complete([dict(message) for message in messages])
                if not isinstance(answer, str):
                    raise TypeError(f"complete returned {answer!r:.100}; it must return a string")
                asking.log.add(question, answer)
            except ServiceError:
                raise
            except Exception as fault:
                raise ServiceError(f"asking the model failed: {type(fault).__name__}: {fault}") from fault
            with _COUNTING:
                self.calls += 1
            asking.on_answer()
        return asking.log.answers[question]
