"""An agent that asks a language model."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Annotated, NamedTuple

from jpenv import Game, NotedAction, OptionError, View
from jpenv.files.schema import Schema, validate, whole_number

from .answers import AnswerReader, UnclearAnswerError

Messages = list[dict[str, str]]

_HOW_TO_ANSWER = (
    "Choose one of your legal moves. You may think first. End with a line of the form `Move: <name>`."
)


class _Settings(Schema):
    retries: Annotated[int, whole_number(0, 100)]
    concurrency: Annotated[int, whole_number(1, 1024)]


class _Decision(NamedTuple):
    action: NotedAction
    calls: int


class ChatAgent:
    """Plays through a function from chat messages to a string, with any language model behind it.

    Each decision is a new conversation. The model's answer becomes the note on its move.

    Args:
        game: The `Game` to play. Each prompt has the rules for the options of the game in hand.
        complete: It takes a list of dicts with the keys "role" and "content", and returns the model's answer.
        retries: How often an unclear or illegal answer is sent back with the reason. After that, a random
            legal move is played, and counted.
        concurrency: How many calls for different games may run at once, each in a thread.

    Attributes:
        decisions: How many decisions the model was asked for. A forced move is none.
        calls: How often `complete` has answered.
        fallbacks: In how many decisions no answer could be used, so that a random move was played.
    """

    observation = "text-v1"
    stateless = True

    def __init__(
        self, game: Game, complete: Callable[[Messages], str], *, retries: int = 2, concurrency: int = 1
    ) -> None:
        if not isinstance(game, Game):
            raise OptionError(f"game: {game!r} is not valid; give a Game, such as jpenv.game('parts')")
        if not callable(complete):
            raise OptionError(
                f"complete: {complete!r} is not valid; give a function from messages to a string"
            )
        settings = validate(
            _Settings, {"retries": retries, "concurrency": concurrency}, "ChatAgent", OptionError
        )
        self.game = game
        self.complete = complete
        self.retries = settings.retries
        self.concurrency = settings.concurrency
        self.decisions = 0
        self.calls = 0
        self.fallbacks = 0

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

    def _decide_all(self, views: list[View]) -> list[int]:
        if self.concurrency == 1 or len(views) < 2:
            return [self._counted(self._decide(view)) for view in views]
        pool = ThreadPoolExecutor(self.concurrency)
        try:
            return [self._counted(decision) for decision in pool.map(self._decide, views)]
        finally:
            pool.shutdown(cancel_futures=True)

    def _counted(self, decision: _Decision) -> NotedAction:
        self.decisions += 1
        self.calls += decision.calls
        self.fallbacks += decision.action.fallback
        return decision.action

    def _decide(self, view: View) -> _Decision:
        reader = _reader_for(view.game.ruleset.action_names)
        messages = self.messages(view)
        for call in range(1, self.retries + 2):
            # It gets copies, which it is free to change.
            answer = self.complete([dict(message) for message in messages])
            if not isinstance(answer, str):
                raise OptionError(f"complete returned {answer!r:.100}; it must return the answer as a string")
            try:
                return _Decision(NotedAction(reader.read(answer, view.legal_actions), answer.strip()), call)
            except UnclearAnswerError as fault:
                reason = str(fault)
            sent_back = {"role": "user", "content": f"{reason} {_HOW_TO_ANSWER}"}
            messages = [*messages, {"role": "assistant", "content": answer}, sent_back]
        note = f"{answer.strip()}\n[{reason} A random move was played.]"
        return _Decision(NotedAction(view.rng.choice(view.legal_actions), note, fallback=True), call)


@lru_cache(maxsize=16)
def _reader_for(action_names: tuple[str, ...]) -> AnswerReader:
    return AnswerReader(action_names)
