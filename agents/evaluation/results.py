"""The result of an evaluation: its statistics, its games, and the files that hold them."""

import dataclasses
import json
import os
import platform
from collections.abc import Iterator
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

import jpenv
from jpenv import FileError, OptionError, Replay
from jpenv.core.notes import with_notes
from jpenv.files.writing import write_whole

from .planning.plans import Deals
from .playing.storage import FORMAT, read_games
from .reports import csv_report, html_report
from .reports.text import printable
from .statistics.analysis import Analysis
from .statistics.findings import GameRecord

_FINDINGS = ("agents", "comparisons", "matrix", "seats", "cells", "forfeits", "timing", "notes")
FORMS = ("json", "csv", "html")


class Result(Analysis):
    """What `evaluate` returns. Printing it gives the tables of `jpenv evaluate`.

    All intervals are 95% confidence intervals, for which each deal is one observation.

    Attributes:
        agents: Each agent's win rate, Elo rating and other statistics, in the order given.
        comparisons: A paired comparison of each two agents, on the same deals.
        matrix: The win rates by pair of agents: head to head, or in cross-play.
        seats: Each seat's win rate, whoever sits there.
        cells: The win rate of each line-up's first agent.
        forfeits: The games that agents lost through a fault, by agent and kind.
        timing: Each agent's thinking time.
        notes: Incidents that cost no game, with how often each happened.
        games: The number of games played.
        complete: Whether all planned games were played.
        versions: The versions of jpenv, Python, NumPy and Numba that played the games.
        plan: The seed, the agents, the game's options and the line-ups.
    """

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Result":
        """Reads a saved JSON result, or the journal of an unfinished one.

        Args:
            path: A JSON file from `save` or `jpenv evaluate --json`, or a journal.

        Returns:
            The result, with its statistics computed from the games in the file.
        """
        stored = read_games(path)
        return cls(stored.plan, stored.chunks, stored.versions)

    def replay(self, number: int) -> Replay:
        """Rebuilds one game, to step through, draw or save.

        Args:
            number: The game's `number` among `records()`, counted from 0.

        Returns:
            The game's replay. Its note gives the cause of a forfeit.
        """
        if isinstance(number, bool) or not isinstance(number, int | np.integer):
            raise OptionError(f"game: {number!r} is not valid; give a whole number")
        for chunk in self._chunks:
            row = number - self._first_number(chunk)
            if 0 <= row < len(chunk):
                move_notes = [(index, note) for each, index, note in chunk.move_notes if each == row]
                return self._replay_of(self._records(chunk)[row], move_notes)
        gaps = "" if self.complete else ", of which not all have been played"
        raise OptionError(f"game: there is no game {number}; valid: 0 to {self.plan.games - 1}{gaps}")

    def to_dict(self) -> dict[str, Any]:
        """Returns what the JSON file holds, as plain data, except for the games themselves."""
        findings = {name: getattr(self, name) for name in _FINDINGS}
        plain_findings = json.loads(json.dumps(findings, default=dataclasses.asdict))
        return {
            "format": FORMAT,
            "title": self.plan.title,
            "games": self.games,
            "complete": self.complete,
            **plain_findings,
            "versions": self.versions,
            "plan": self.plan.model_dump(mode="json"),
        }

    def save(self, path: str | os.PathLike[str], form: str | None = None, overwrite: bool = False) -> None:
        """Writes the result to a file.

        Args:
            path: The file to write.
            form: "json" for everything, which `load` reads back; "csv" for a row for each game; or "html"
                for a report with plots. By default it is the form that `path` ends in.
            overwrite: Replace a file that exists already. Without it, such a file is an error.
        """
        if form is None:
            form = Path(path).suffix.lower().lstrip(".")
        if form not in FORMS:
            raise OptionError(f"{path}: a result is saved as .json, .csv or .html")
        if holds_something(path) and not overwrite:
            raise FileError(f"{path} exists already; choose another name, or pass overwrite=True")
        writers = {"json": Result._json_lines, "csv": csv_report.lines, "html": html_report.parts}
        write_whole(path, writers[form](self))

    def __str__(self) -> str:
        from .reports.terminal import as_text

        return as_text(self)

    def __repr__(self) -> str:
        names = ", ".join(self._names[each] for each in self.plan.tested)
        return f"<Result of {self.games} games: {names}>"

    @cached_property
    def _deals(self) -> Deals:
        return Deals(self.plan)

    def _replay_of(self, record: GameRecord, move_notes: list[tuple[int, str]]) -> Replay:
        setting = self.plan.settings[self.plan.cells[record.cell].setting]
        key = int(self._deals.deal_keys[record.deal])
        names = [printable(name) for name in record.agents]
        note = ""
        if record.forfeit_seat is not None:
            note = printable(f"Seat {record.forfeit_seat} forfeits: {record.forfeit_cause}")
        actions = with_notes(record.actions, move_notes)
        return Replay.from_deal(setting.build(), key, actions, names=names, note=note)

    def _json_lines(self) -> Iterator[str]:
        """The statistics are indented for reading, and each chunk of games takes one line."""
        head = json.dumps(self.to_dict(), indent=1)
        yield head.removesuffix("\n}") + ',\n "chunks": ['
        for index, chunk in enumerate(self._chunks):
            comma = "," if index else ""
            line = json.dumps(chunk.to_dict(), separators=(",", ":"))
            yield f"{comma}\n  {line}"
        yield "\n ]\n}\n"


def installed_versions() -> dict[str, str]:
    packages = {name: metadata.version(name) for name in ("numpy", "numba")}
    return {"jpenv": jpenv.__version__, "python": platform.python_version(), **packages}


def holds_something(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0
