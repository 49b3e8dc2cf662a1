"""The `text` encoders, for language models. Each game describes its own positions for them."""

from __future__ import annotations

import json
import string
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.encoders import MOST_CHARACTERS, Encoder
from ..core.events import MOVE, Event
from ..core.position import Position
from ..core.ruleset import Ruleset
from ..core.states import redrawn

if TYPE_CHECKING:
    from ..core.games import Game

# Between a legal move and its price or odds.
SEPARATOR = " | "


class TextEncoder(Encoder):
    """The position as the seat knows it, then each legal move on a line of its own, after "- "."""

    name = "text-v0"

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset

    def make_space(self) -> spaces.Text:
        # A component file may name things in any script.
        names = json.dumps(self._ruleset.components.model_dump(mode="json"), ensure_ascii=False)
        return spaces.Text(MOST_CHARACTERS, charset="".join(sorted({*string.printable, *names})))

    def encode(self, game: Game, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[Any]:
        texts = np.empty(len(states), object)
        for row, seat in enumerate(seats.tolist()):
            texts[row] = "\n".join(_lines(Position(game, states[row][None]), seat))
        return texts


def _lines(position: Position, seat: int) -> Iterator[str]:
    game = position.game
    yield from (position.render(seat), "")
    you = f"You are seat {seat}, one of {game.players} {'teammates' if game.cooperative else 'rivals'}."
    if position.done or seat != position.seat:
        yield f"{you} You have no move to make."
        return
    yield f"{you} Your legal moves:"
    legal = set(map(game.action_name, position.legal_actions()))
    for kind in game.ruleset.action_kinds:
        if moves := [f"- {name}" for name in kind.names if name in legal]:
            yield from (kind.meaning, *moves)


class BriefingEncoder(TextEncoder):
    """Paragraphs on the decision, the position, the recent events and the legal moves, in that order.

    A game overrides the three methods that describe its positions and moves. They are given a resample, so
    they cannot leak, but they must not present its guesses as facts.
    """

    name = "text-v1"
    uses_events = True

    def situation(self, position: Position, seat: int) -> Iterable[str]:
        """The first lines: what is being decided, or how the game ended."""
        if not position.done:
            return [f"Seat {position.seat} decides."]
        if position.truncated:
            return ["The game was cut off."]
        return [f"The game is over. Your outcome is {position.outcome()[seat]:g}."]

    def describe(self, position: Position, seat: int) -> Iterable[str]:
        """The lines with all that the seat knows."""
        return [position.render(seat)]

    def details(self, position: Position, action: int) -> str:
        """A legal action's price, odds or effect, as the mover knows them. It may be empty."""
        return ""

    def encode(self, game: Any, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[Any]:
        return self.encode_with_events(game, states, seats, [()] * len(states))

    def encode_with_events(
        self,
        game: Any,
        states: NDArray[np.uint8],
        seats: NDArray[np.int64],
        events: Sequence[Sequence[Event]],
    ) -> NDArray[Any]:
        guesses = redrawn(game, states, seats, np.zeros(len(states), np.int64))
        texts = np.empty(len(states), object)
        for row, seat in enumerate(seats.tolist()):
            position = Position(game, guesses[row][None])
            company = "teammates" if game.cooperative else "rivals"
            you = f"{game.ruleset.title}. You are seat {seat}, one of {game.players} {company}."
            paragraphs = (
                [you, *self.situation(position, seat)],
                self.describe(position, seat),
                self._recent(events[row], seat),
                self._moves(position, seat),
            )
            texts[row] = "\n\n".join(filter(None, map("\n".join, paragraphs)))
        return texts

    def _recent(self, events: Sequence[Event], seat: int) -> Iterator[str]:
        starts = [index for index, event in enumerate(events) if event.kind == MOVE.name]
        if starts:
            yield "Your last move, and what followed:" if events[0].seat == seat else "The moves so far:"
        for start, end in zip(starts, [*starts[1:], len(events)], strict=False):
            move = events[start]
            yield " ".join([f"Seat {move.seat}: {move.subject}.", *self._ruleset.tell(events[start:end])])

    def _moves(self, position: Position, seat: int) -> Iterator[str]:
        if position.done or seat != position.seat:
            yield "You have no move to make."
            return
        yield "Your legal moves:"
        for action in position.legal_actions():
            details = self.details(position, action)
            yield f"- {position.game.action_name(action)}{SEPARATOR if details else ''}{details}"
