"""The `text` encoder, for language models. Each game describes its positions; this adds the legal moves."""

from __future__ import annotations

import json
import string
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .encoders import MOST_CHARACTERS, Encoder
from .position import Position
from .ruleset import Ruleset

if TYPE_CHECKING:
    from .games import Game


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
