"""A replay's page with its analysis: the chances to win over time, and the worst moves."""

import json
from collections.abc import Sequence
from html import escape
from importlib import resources
from string import Template

from jpenv import Replay

from .game_text import points
from .records import AnalysedMove

# The chart's own units. The page stretches it to its width.
_WIDTH = 1000
_HEIGHT = 100


def page(replay: Replay, judge: str, moves: Sequence[AnalysedMove], worst: Sequence[AnalysedMove]) -> str:
    from jpenv.drawing import animation

    seats = range(1 if replay.game.cooperative else replay.game.players)
    labels = ["The team"] if replay.game.cooperative else [f"Seat {seat}" for seat in seats]
    legend = [f'<b style="color:{_colour(seat)}">{labels[seat]}</b>' for seat in seats]
    remarks = ["", *map(_remark, moves)]
    template = Template((resources.files(__package__) / "game_page.html").read_text("utf-8"))
    panel = template.substitute(
        legend=f"Chance to win, as judged by {escape(judge)}: {', '.join(legend)}",
        lines="".join(_line(moves, seat) for seat in seats),
        marks="".join(_mark(move, rank, len(moves)) for rank, move in enumerate(worst, 1)),
        # Without "<", no name can end the script element.
        remarks=json.dumps(remarks).replace("<", "\\u003c"),
    )
    return animation.page(replay, panel=panel)


def _colour(seat: int) -> str:
    from jpenv.drawing.style import SEATS

    colour, _ = SEATS[seat]
    return colour


def _line(moves: Sequence[AnalysedMove], seat: int) -> str:
    corners = " ".join(
        f"{_WIDTH * move.number / len(moves):.1f},{_HEIGHT * (1 - move.chances[seat]):.1f}" for move in moves
    )
    return f'<polyline points="{corners}" stroke="{_colour(seat)}"/>'


def _mark(move: AnalysedMove, rank: int, length: int) -> str:
    label = escape(f"Move {move.number}: {_remark(move)}")
    place = f"left:{move.number / length:.2%};top:{(rank - 1) * 18}%"
    attributes = f'data-move="{move.number}" style="{place}" title="{label}" aria-label="{label}"'
    return f"<button {attributes}>{rank}</button>"


def _remark(move: AnalysedMove) -> str:
    remark = f"After {move.action}, seat {move.seat} had a {move.chances[move.seat]:.0%} chance to win."
    if loss := points(move.loss):
        remark += f" That lost {loss} points against {move.best}."
    if luck := points(move.luck[move.seat], "+"):
        remark += f" Luck: {luck} points."
    return remark
