"""The records of a game's analysis, as text for a terminal and as a page with its replay.

The records that an analysis is made of. Their field names are the keys of its JSON.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib import resources
from string import Template

from jpenv import Replay

from ...terminal import Table, plain_table

# Smaller losses and luck would show as 0.0 points.
_LEAST_SHOWN = 0.0005
# The chart's own units. The page stretches it to its width.
_WIDTH = 1000
_HEIGHT = 100


@dataclass(frozen=True)
class AnalysedMove:
    """One move. Chances, losses and luck are all shares of a win, so 0.01 is one point.

    Attributes:
        number: The move's number, counted from 1 as in the replay's log.
        seat: Who played it.
        action: The name of the action.
        kind: The kind of action, such as "sell <piece>".
        forced: Whether it was the only legal action.
        best: The name of the action that the judge would have played.
        loss: How much lower the mover's chance to win is than after `best`.
        chances: Each seat's chance to win once the action is chosen and before its dice, as the mover knew.
        luck: By seat, how much better the step's dice, cards and tiles came out than on average.
    """

    number: int
    seat: int
    action: str
    kind: str
    forced: bool
    best: str
    loss: float
    chances: list[float]
    luck: list[float]


@dataclass(frozen=True)
class MeanLoss:
    """What one agent's choices of one kind cost. Forced moves do not count.

    Attributes:
        agent: The agent's name.
        kind: The kind of action that it played, or "all" for all its choices together.
        games: The games analysed in which it had a seat.
        choices: How many such choices it made in them.
        per_choice: The mean loss of one, as a share of a win.
        interval: The 95% confidence interval of `per_choice`, with each game as one observation.
        per_game: Their mean total in a game.
    """

    agent: str
    kind: str
    games: int
    choices: int
    per_choice: float
    interval: tuple[float, float]
    per_game: float


def report(replay: Replay, judge: str, moves: Sequence[AnalysedMove], worst: Sequence[AnalysedMove]) -> str:
    heading = f"{replay.game.ruleset.heading}, as judged by {judge}"
    notable = [move for move in moves if not move.forced or abs(move.luck[move.seat]) >= _LEAST_SHOWN]
    tables = [
        _moves_table("The moves, with each mover's chance to win before the dice", notable),
        _moves_table("The worst moves", worst),
        _totals(replay, moves),
    ]
    note = "Loss and luck are in points of the chance to win. Forced moves without luck are left out."
    return "\n\n".join([heading, *(plain_table(table) for table in tables if table.rows), note])


def points(share: float, sign: str = "") -> str:
    """Nothing for what is too small to show."""
    return f"{100 * share:{sign}.1f}" if abs(share) >= _LEAST_SHOWN else ""


def _moves_table(title: str, moves: Sequence[AnalysedMove]) -> Table:
    rows = [
        [
            str(move.number),
            str(move.seat),
            move.action,
            f"{move.chances[move.seat]:.1%}",
            points(move.luck[move.seat], "+"),
            points(move.loss),
            move.best if points(move.loss) else "",
        ]
        for move in moves
    ]
    return Table(title, ["Move", "Seat", "Action", "Chance", "Luck", "Loss", "Better"], rows, (2, 6))


def _totals(replay: Replay, moves: Sequence[AnalysedMove]) -> Table:
    rows = []
    for seat, name in enumerate(replay.names):
        loss = sum(move.loss for move in moves if move.seat == seat)
        luck = sum(move.luck[seat] for move in moves)
        rows.append([str(seat), name, f"{100 * loss:.1f}", f"{100 * luck:+.1f}"])
    return Table("In all", ["Seat", "Player", "Loss", "Luck"], rows, text_columns=(1,))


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
