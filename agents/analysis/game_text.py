"""A game's analysis as text for a terminal."""

from collections.abc import Sequence

from jpenv import Replay

from ..text_tables import Table, plain_table
from .records import AnalysedMove

# Smaller losses and luck would show as 0.0 points.
_LEAST_SHOWN = 0.0005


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
