"""What a person is shown of an analysis, on the browser table and on the saved page alike."""

from __future__ import annotations

import json
from html import escape
from importlib import resources
from string import Template
from typing import TYPE_CHECKING

from jpenv.drawing import animation
from jpenv.drawing.artist import artist_of
from jpenv.drawing.style import SEATS

from ...networks.base import win_shares

if TYPE_CHECKING:
    from .moves import AnalysedMove, GameAnalysis

# Less is within the judge's noise, and could blame a move that its own hint gave.
_LEAST_LOSS = 0.01
# Anything less would read as 0%.
LEAST_CHANCE = 0.0005


def as_percent(chance: float) -> str:
    """An estimate never reads as certain."""
    if chance < LEAST_CHANCE:
        return "under 0.1%"
    return "over 99.9%" if chance > 1 - LEAST_CHANCE else f"{chance:.1%}"


class Review:
    """With a `person`, it is about that seat alone, and calls it "you"."""

    def __init__(self, analysis: GameAnalysis, person: int | None = None) -> None:
        self._analysis = analysis
        self._person = person
        self._end = analysis.replay.end
        self._wording = artist_of(self._end, None).wording
        game = self._end.game
        if game.cooperative:
            self._whose = {0: "the team"}
        elif person is None:
            self._whose = {seat: f"seat {seat}" for seat in range(game.players)}
        else:
            self._whose = {person: "you"}
        self.worst = list(filter(self.is_mistake, analysis.worst(seat=person)))
        self.title = f"The chance to win from 0 to 100%, as judged by {analysis.judge}, for"
        self.legend = [(label, SEATS[seat][0]) for seat, label in self._whose.items()]

    def is_mistake(self, move: AnalysedMove) -> bool:
        return move.loss >= _LEAST_LOSS and not self._end.truncated

    def chart(self) -> str:
        """The content of an SVG. A unit across is a move, and the result comes one after the last."""
        moves = self._analysis.moves
        shapes = [f'<path d="M0 .5H{len(moves) + 1}" stroke="#e4dccb"/>']
        shapes += [f'<path d="M{move.number} 0V1" stroke="#eab5ab"/>' for move in self.worst]
        result = win_shares(self._end.game, self._end.outcome()[None])[0] * self._end.terminated
        for seat in self._whose:
            chances = [move.chances[seat] for move in moves] + [result[seat]] * self._end.done
            corners = " ".join(f"{number},{1 - chance:.3f}" for number, chance in enumerate(chances, 1))
            shapes.append(f'<polyline points="{corners}" stroke="{SEATS[seat][0]}"/>')
        return "".join(shapes)

    def choice(self, move: AnalysedMove) -> str:
        mover = "you" if move.seat == self._person else f"seat {move.seat}"
        chosen = self._wording(move.action, move.seat)
        return (
            f"Move {move.number}: {mover} chose “{chosen}”, for {as_percent(move.chances[move.seat])} to win."
        )

    def better(self, move: AnalysedMove, badge: str = "") -> str:
        chance = as_percent(move.chances[move.seat] + move.loss)
        return f"Better{badge} was “{self._wording(move.best, move.seat)}”, for {chance}."

    def remark(self, move: AnalysedMove, badge: str = "") -> str:
        """`badge` tells how the better move is marked on the board."""
        sentences = [self.choice(move)]
        if self.is_mistake(move):
            sentences.append(self.better(move, badge))
        if abs(luck := move.luck[move.seat]) >= _LEAST_LOSS:
            sentences.append(f"Luck then moved the chance by {100 * luck:+.1f} percentage points.")
        return " ".join(sentences)

    def page(self) -> str:
        """The replay's page, with the chart below its controls."""
        moves = self._analysis.moves
        template = Template((resources.files(__package__) / "game_page.html").read_text("utf-8"))
        panel = template.substitute(
            title=escape(self.title),
            legend=", ".join(f'<b style="color:{colour}">{label}</b>' for label, colour in self.legend),
            note=self._analysis.caveat or "The numbers mark the worst moves." * bool(self.worst),
            width=len(moves) + 1,
            chart=self.chart(),
            marks="".join(self._mark(move, rank) for rank, move in enumerate(self.worst, 1)),
            # Without "<", no name can end the script element.
            remarks=json.dumps(["", *map(self.remark, moves)]).replace("<", "\\u003c"),
        )
        return animation.page(self._analysis.replay, panel=panel)

    def _mark(self, move: AnalysedMove, rank: int) -> str:
        label = escape(self.remark(move))
        place = f"left:{move.number / (len(self._analysis.moves) + 1):.2%};top:{(rank - 1) * 18}%"
        attributes = f'data-move="{move.number}" style="{place}" title="{label}" aria-label="{label}"'
        return f"<button {attributes}>{rank}</button>"
