"""Reads games back from a result or a journal, and writes journals.

A journal is a line of JSON with the plan, then a line for each finished chunk and each answer of a language
model. Only whole lines count, so a kill or a full disk costs at most the line that was being written.
"""

import json
import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from jpenv import FileError
from jpenv.files.schema import validate
from jpenv.files.writing import locked

from ...players.chat.agent import LINE_START
from ..planning.entrants import is_built_in
from ..planning.plans import Plan
from .chunks import Chunk

FORMAT = 1
_JOURNAL_START = b'{"journal":'


class StoredGames(NamedTuple):
    plan: Plan
    chunks: list[Chunk]
    versions: dict[str, str]


def read_games(path: str | os.PathLike[str]) -> StoredGames:
    try:
        with open(path, "rb") as file:
            first = file.readline()
            if first.startswith(_JOURNAL_START):
                head = json.loads(first)
                lines = (line for line in file if line.endswith(b"\n") and not line.startswith(LINE_START))
                return _checked(path, head["journal"], head, map(json.loads, lines))
            data = json.loads(first + file.read())
        if not isinstance(data, dict) or not {"format", "plan", "chunks"} <= data.keys():
            raise FileError(f"{path}: this is no result of `jpenv evaluate`")
        return _checked(path, data["format"], data, data["chunks"])
    except OSError as fault:
        raise FileError(f"{path}: cannot be read: {fault.strerror}") from None
    except FileError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as fault:
        raise FileError(
            f"{path}: this is no JSON result of `jpenv evaluate`, or no whole one: {fault}"
        ) from None


def _checked(path: object, version: object, head: dict[str, Any], rows: Iterable[Any]) -> StoredGames:
    if version != FORMAT:
        raise FileError(f"{path}: it has format {version!r}, and this jpenv reads {FORMAT}; upgrade jpenv")
    plan = validate(Plan, head["plan"], f"{path}: plan", FileError)
    chunks = [Chunk.from_dict(row, plan) for row in rows]
    if len({(chunk.cell, chunk.first) for chunk in chunks}) < len(chunks):
        raise ValueError("some games are there twice")
    if len({frozenset(chunk.figures) for chunk in chunks}) > 1:
        raise ValueError("its games do not all have the same figures")
    return StoredGames(plan, chunks, {str(name): str(each) for name, each in head["versions"].items()})


def require_same(path: object, stored: StoredGames, plan: Plan) -> None:
    """Games of one evaluation must never be mixed into another."""
    agents_before = [(each.name, each.source) for each in stored.plan.entrants]
    agents_now = [(each.name, each.source) for each in plan.entrants]
    # A live agent may have been stored without a hash.
    pairs = zip(stored.plan.entrants, plan.entrants, strict=False)
    edited = [new.name for old, new in pairs if old.files not in (None, new.files)]
    all_built_in = all(is_built_in(each.source) for each in plan.entrants)
    cells_now = plan.cut_to(stored.plan.cells[0].deals).cells if plan.stopping else plan.cells
    changes = {
        "the agents": agents_before != agents_now,
        f"the code or the files of {' and '.join(edited)}": edited,
        "the game or its options": _games_of(stored.plan, all_built_in) != _games_of(plan, all_built_in),
        "the seed": stored.plan.seed != plan.seed,
        "the number of games or the line-ups": stored.plan.cells != cells_now,
        "the rule for stopping": stored.plan.stopping != plan.stopping,
        "the value function for luck": stored.plan.luck != plan.luck,
        "the time limit": stored.plan.time_limit != plan.time_limit,
    }
    for what, changed in changes.items():
        if changed:
            raise FileError(
                f"{path} is of another evaluation: {what} changed; repeat the first command, or delete that "
                "file to start afresh"
            )


def _games_of(plan: Plan, all_built_in: bool) -> list[tuple[str, dict[str, str]]]:
    """Only a user's code can depend on the reward or the observation, which older journals do not hold."""
    return [(each.fingerprint, {} if all_built_in else each.choices) for each in plan.settings]


class Journal:
    """The file that finished chunks are added to. `chunks` are the ones that it held when it was opened."""

    def __init__(
        self, path: str | os.PathLike[str], plan: Plan, versions: dict[str, str], resume: bool
    ) -> None:
        self.path = Path(path)
        self._versions = versions
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            refusal = f"{self.path}: another evaluation is writing to it now"
            stack.enter_context(locked(self.path.with_name(f".{self.path.name}.lock"), refusal))
            self._file = stack.enter_context(self.path.open("a+b", buffering=0))
            self.chunks = self._earlier_chunks(plan, resume)
            self._resources = stack.pop_all()

    def begin(self, plan: Plan) -> None:
        if not os.fstat(self._file.fileno()).st_size:
            self._append(
                {"journal": FORMAT, "versions": self._versions, "plan": plan.model_dump(mode="json")}
            )

    def add(self, chunk: Chunk) -> None:
        self._append(chunk.to_dict())

    def close(self) -> None:
        empty = not os.fstat(self._file.fileno()).st_size
        self._resources.close()
        if empty and self.path.is_file():
            self.path.unlink()

    def _earlier_chunks(self, plan: Plan, resume: bool) -> list[Chunk]:
        self._file.seek(0)
        content = self._file.read()
        if not _JOURNAL_START.startswith(content[: len(_JOURNAL_START)]):
            raise FileError(f"{self.path} exists already and is no journal; choose another name")
        if content.count(b"\n") < 2:
            self._file.truncate(0)
            return []
        if not resume:
            raise FileError(
                f"{self.path} holds the games of an earlier evaluation; add --resume (resume=True) to go on "
                "with it, or delete that file to start afresh"
            )
        stored = read_games(self.path)
        require_same(self.path, stored, plan)
        self._file.truncate(content.rindex(b"\n") + 1)
        return stored.chunks

    def _append(self, data: dict[str, Any]) -> None:
        line = json.dumps(data, separators=(",", ":")) + "\n"
        unwritten = memoryview(line.encode())
        try:
            while unwritten:
                written = self._file.write(unwritten)
                unwritten = unwritten[written:]
            os.fsync(self._file.fileno())
        except OSError as fault:
            cause = f"{fault.strerror}; the finished games are kept, and --resume goes on from them"
            raise OSError(fault.errno, cause, str(self.path)) from None
