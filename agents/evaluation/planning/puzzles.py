"""Plans a suite from a file of `jpenv puzzles`."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from jpenv import FileError, Game, Replay
from jpenv.files.schema import validate

from .plans import Cell, Entrant, Plan, Puzzle, Setting


class _Row(BaseModel):
    """The columns that a suite reads. A file may have any others."""

    format: Literal[1]
    replay: str
    moves: list[str]
    chances: list[Annotated[float, Field(ge=0, le=1)]]


def plan_puzzles(path: Path, entrants: list[Entrant], share: int) -> Plan:
    """With a `share` of 10, it has the first tenth of them."""
    try:
        content = path.read_bytes()
        lines = content.decode(json.detect_encoding(content)).split("\n")
    except (OSError, UnicodeError) as fault:
        raise FileError(f"{path}: cannot be read: {fault}") from None
    read = [_read(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if len({game for game, _ in read}) != 1:
        raise FileError(f"{path}: give at least one puzzle, and all of one game with the same options")
    games, puzzles = zip(*read[: -(-len(read) // share)], strict=True)
    tested = [index for index, entrant in enumerate(entrants) if entrant.tested]
    return Plan(
        kind="suite",
        title=path.stem if share == 1 else f"{path.stem} (quick)",
        seed=0,
        entrants=tuple(entrants),
        settings=(Setting.of(games[0]),),
        cells=tuple(Cell.of([agent] * games[0].players, len(puzzles), rotate=False) for agent in tested),
        puzzles=puzzles,
    ).with_whole_teams()


def _read(line: str, origin: str) -> tuple[Game, Puzzle]:
    try:
        row = validate(_Row, json.loads(line), origin, FileError)
        replay = Replay.from_dict(json.loads(row.replay), origin)
    except (json.JSONDecodeError, RecursionError) as fault:
        raise FileError(f"{origin}: this is no row of `jpenv puzzles`: {fault}") from None
    end = replay.end
    key, episode = end.origin or (0, None)
    legal = end.legal_actions()
    if (
        episode != 0
        or list(map(end.game.action_name, legal)) != row.moves
        or len(legal) != len(row.chances)
        or not legal
    ):
        raise FileError(f"{origin}: its replay must lead from a deal to its `moves`, with a chance for each")
    return end.game, Puzzle(
        key=key, actions=replay.actions, chances=tuple(zip(legal, row.chances, strict=True))
    )
