"""The result of an evaluation: its findings, its games, and the files that hold them."""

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
from jpenv.files.writing import write_whole

from .planning.plans import Deals
from .playing.storage import FORMAT, read_games
from .reports import csv_report, html_report
from .reports.text import printable
from .statistics.analysis import Analysis

_FINDINGS = ("agents", "comparisons", "matrix", "seats", "cells", "forfeits", "timing", "notes")
FORMS = ("json", "csv", "html")


class Result(Analysis):
    """What `evaluate` returns. Printing it gives the tables of `jpenv evaluate`."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Result":
        """Reads a saved JSON result, or the journal of an unfinished one."""
        stored = read_games(path)
        return cls(stored.plan, stored.chunks, stored.versions)

    def replay(self, number: int) -> Replay:
        """A game, move by move, by its number among `records()`."""
        if isinstance(number, bool) or not isinstance(number, int | np.integer):
            raise OptionError(f"game: {number!r} is not valid; give a whole number")
        for chunk in self._chunks:
            if 0 <= (row := number - self._offsets[chunk.cell] - chunk.first) < len(chunk):
                record = self._records(chunk)[row]
                game = self.plan.settings[self.plan.cells[chunk.cell].setting].build()
                forfeit = f"Seat {record.forfeit_seat} forfeits: {record.forfeit_cause}"
                note = "" if record.forfeit_seat is None else printable(forfeit)
                key = int(self._deals.deal_keys[record.deal])
                names = [printable(name) for name in record.agents]
                return Replay.from_deal(game, key, record.actions, names=names, note=note)
        gaps = "" if self.complete else ", of which not all have been played"
        raise OptionError(f"game: there is no game {number}; valid: 0 to {self.plan.games - 1}{gaps}")

    def to_dict(self) -> dict[str, Any]:
        """What the JSON file holds, except for the games themselves."""
        head = {"format": FORMAT, "title": self.plan.title, "games": self.games, "complete": self.complete}
        findings = json.dumps({name: getattr(self, name) for name in _FINDINGS}, default=dataclasses.asdict)
        tail = {"versions": self.versions, "plan": self.plan.model_dump(mode="json")}
        return {**head, **json.loads(findings), **tail}

    def save(self, path: str | os.PathLike[str], form: str | None = None, overwrite: bool = False) -> None:
        """Writes "json", "csv" or "html": by default the form that the path ends in."""
        form = Path(path).suffix.lower().lstrip(".") if form is None else form
        if form not in FORMS:
            raise OptionError(f"{path}: a result is saved as .json, .csv or .html")
        if holds_something(path) and not overwrite:
            raise FileError(f"{path} exists already; choose another name, or pass overwrite=True")
        parts = {"json": Result._json_lines, "csv": csv_report.lines, "html": html_report.parts}[form](self)
        write_whole(path, parts)

    def __str__(self) -> str:
        from .reports.terminal import as_text

        return as_text(self)

    def __repr__(self) -> str:
        return f"<Result of {self.games} games: {', '.join(self._names[each] for each in self.plan.tested)}>"

    @cached_property
    def _deals(self) -> Deals:
        return Deals(self.plan)

    def _json_lines(self) -> Iterator[str]:
        yield json.dumps(self.to_dict(), indent=1).removesuffix("\n}") + ',\n "chunks": ['
        for index, chunk in enumerate(self._chunks):
            yield f"{',' if index else ''}\n  {json.dumps(chunk.to_dict(), separators=(',', ':'))}"
        yield "\n ]\n}\n"


def installed_versions() -> dict[str, str]:
    packages = {name: metadata.version(name) for name in ("numpy", "numba")}
    return {"jpenv": jpenv.__version__, "python": platform.python_version(), **packages}


def holds_something(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0
