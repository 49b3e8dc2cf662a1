"""The record of played games: packed by chunk, written to a journal, and read back.

A journal is a line of JSON with the plan, then a line for each finished chunk and each answer of a language
model. Only whole lines count, so a kill or a full disk costs at most the line that was being written.
"""

import base64
import dataclasses
import json
import os
import zlib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jpenv import FileError
from jpenv.files.schema import validate
from jpenv.files.writing import locked

from ...players.chat.agent import LINE_START
from ..analysis.values import WinChances, total_luck
from ..planning.entrants import is_built_in
from ..planning.plans import Deals, Plan

FaultKind = Literal["error", "illegal action", "time-out", "crash"]
_ACTION = np.dtype("<u2")
_MOST_ACTIONS = 2**28
_LARGEST_NUMBER = 2.0**53
FORMAT = 1
_JOURNAL_START = b'{"journal":'


class Fault(NamedTuple):
    """Why a seat forfeited."""

    seat: int
    kind: FaultKind
    cause: str
    trace: str = ""


class PlayedGame(NamedTuple):
    """One game. `number` counts within its cell."""

    number: int
    wins: NDArray[np.float64]
    scores: NDArray[np.float64]
    truncated: bool
    figures: dict[str, float]
    actions: NDArray[Any]
    fault: Fault | None
    # What the agents said of their moves, each with the move's index.
    move_notes: tuple[tuple[int, str], ...] = ()


@dataclass
class ChunkPart:
    """Some games of one chunk, as they come from a worker."""

    games: list[PlayedGame] = field(default_factory=list)
    # An entrant, its seconds, its decisions, and those of them with more than one legal action.
    effort: list[tuple[int, float, int, int]] = field(default_factory=list)
    # Incidents that cost no game.
    notes: list[str] = field(default_factory=list)

    def __add__(self, other: "ChunkPart") -> "ChunkPart":
        return ChunkPart(self.games + other.games, self.effort + other.effort, self.notes + other.notes)


@dataclass(frozen=True, eq=False)
class Chunk:
    """Games `first` and up of a cell, a row for each."""

    cell: int
    first: int
    wins: NDArray[np.float64]
    scores: NDArray[np.float64]
    truncated: NDArray[np.bool_]
    figures: dict[str, NDArray[np.float64]]
    lengths: NDArray[np.int64]
    packed_actions: bytes
    faults: dict[int, Fault]
    effort: list[tuple[int, float, int, int]]
    notes: list[str]
    # A row, the index of a move in it, and the agent's note on that move.
    move_notes: tuple[tuple[int, int, str], ...] = ()
    # Like `wins`, if luck was measured.
    luck: NDArray[np.float64] | None = None

    @classmethod
    def pack(cls, plan: Plan, cell: int, part: ChunkPart) -> "Chunk":
        games = sorted(part.games, key=lambda game: game.number)
        actions = np.concatenate([game.actions for game in games]).astype(_ACTION)
        return cls(
            cell=cell,
            first=games[0].number,
            wins=np.array([game.wins for game in games]),
            scores=np.array([game.scores for game in games]),
            truncated=np.array([game.truncated for game in games]),
            figures={name: np.array([game.figures[name] for game in games]) for name in games[0].figures},
            lengths=np.array([len(game.actions) for game in games]),
            packed_actions=zlib.compress(actions.tobytes()),
            faults=_faults_by_row(games),
            effort=part.effort,
            notes=part.notes,
            move_notes=tuple((row, *note) for row, game in enumerate(games) for note in game.move_notes),
        )._with_forfeits_paid(plan)

    def _with_forfeits_paid(self, plan: Plan) -> "Chunk":
        """The other entrants' seats share a forfeited game, and a team loses it.

        Stored games pass through here too, since version 0.1.0 also paid the culprit's other seats.
        """
        for row, fault in self.faults.items():
            (seating,) = plan.cells[self.cell].seating(self.numbers[[row]])
            others = (seating != seating[fault.seat]) & (not plan.cooperative)
            self.wins[row] = others / max(others.sum(), 1)
        return self

    def __len__(self) -> int:
        return len(self.wins)

    @property
    def numbers(self) -> NDArray[np.int64]:
        return np.arange(self.first, self.first + len(self))

    def actions(self) -> list[NDArray[Any]]:
        joined = np.frombuffer(zlib.decompress(self.packed_actions), _ACTION)
        return np.split(joined, np.cumsum(self.lengths)[:-1])

    def to_dict(self) -> dict[str, Any]:
        return {
            "cell": self.cell,
            "first": self.first,
            "wins": self.wins.tolist(),
            "scores": self.scores.tolist(),
            "truncated": self.truncated.nonzero()[0].tolist(),
            "figures": {name: values.tolist() for name, values in self.figures.items()},
            "faults": [{"row": row, **fault._asdict()} for row, fault in self.faults.items()],
            "effort": self.effort,
            "notes": self.notes,
            **({"move_notes": self.move_notes} if self.move_notes else {}),
            **({} if self.luck is None else {"luck": self.luck.tolist()}),
            "lengths": self.lengths.tolist(),
            "actions": base64.b64encode(self.packed_actions).decode(),
        }

    @classmethod
    def from_dict(cls, data: Any, plan: Plan) -> "Chunk":
        """Raises ValueError if `data` is no chunk of the plan."""
        try:
            index = int(data["cell"])
            first = int(data["first"])
            cell = plan.cells[_within(index, len(plan.cells))]
            if _within(first, cell.games) % cell.chunk:
                raise ValueError(f"no chunk starts at game {first}")
            count = min(cell.chunk, cell.games - first)
            players = len(cell.seats)
            packed = base64.b64decode(data["actions"])
            lengths = _array(data["lengths"], count).astype(np.int64)
            _check_packed(packed, lengths)
            wins = _array(data["wins"], count, players)
            if wins.min() < 0 or wins.max() > 1:
                raise ValueError("a share of a win is not from 0 to 1")
            return cls(
                cell=index,
                first=first,
                wins=wins,
                scores=_array(data["scores"], count, players),
                truncated=np.isin(np.arange(count), data["truncated"]),
                figures={str(name): _array(values, count) for name, values in data["figures"].items()},
                lengths=lengths,
                packed_actions=packed,
                faults={_within(each["row"], count): _fault(each, players) for each in data["faults"]},
                effort=[_effort(each, len(plan.entrants)) for each in data["effort"]],
                notes=[str(note) for note in data["notes"]],
                move_notes=tuple(_move_note(each, lengths) for each in data.get("move_notes", ())),
                luck=None if plan.luck is None else _array(data["luck"], count, players),
            )._with_forfeits_paid(plan)
        except KeyError as fault:
            raise ValueError(f"{fault} is missing") from None
        except (TypeError, AttributeError, OverflowError, zlib.error) as fault:
            raise ValueError(str(fault)) from None


def _faults_by_row(games: Sequence[PlayedGame]) -> dict[int, Fault]:
    """One traceback for each seat is enough."""
    faults: dict[int, Fault] = {}
    for row, game in enumerate(games):
        if game.fault is not None:
            repeated = any(each.seat == game.fault.seat and each.trace for each in faults.values())
            faults[row] = game.fault._replace(trace="") if repeated else game.fault
    return faults


def _check_packed(packed: bytes, lengths: NDArray[np.int64]) -> None:
    if not 0 <= lengths.min() <= lengths.max() <= sum(lengths.tolist()) <= _MOST_ACTIONS:
        raise ValueError(f"a chunk's lengths are not from 0 to {_MOST_ACTIONS:,} in all")
    size = int(lengths.sum()) * _ACTION.itemsize
    unpacker = zlib.decompressobj()
    if len(unpacker.decompress(packed, size + 1)) != size or not unpacker.eof:
        raise ValueError("its actions do not add up to its lengths")


def _fault(data: Any, players: int) -> Fault:
    seat = _within(data["seat"], players)
    # Adding "" raises a TypeError for anything but a string.
    return Fault(seat, data["kind"] + "", data["cause"] + "", data["trace"] + "")


def _move_note(data: Any, lengths: NDArray[np.int64]) -> tuple[int, int, str]:
    row, index, note = data
    return _within(row, len(lengths)), _within(index, lengths[row]), note + ""


def _effort(data: Any, entrants: int) -> tuple[int, float, int, int]:
    _, seconds, decisions, choices = _array(data, 4).tolist()
    return _within(data[0], entrants), seconds, int(decisions), int(choices)


def _within(index: int, count: int) -> int:
    if not isinstance(index, int) or not 0 <= index < count:
        raise ValueError(f"{index!r} is not from 0 to {count - 1}")
    return index


def _array(values: Any, *shape: int) -> NDArray[np.float64]:
    array = np.array(values, np.float64)
    if array.shape != shape or not (np.abs(array) <= _LARGEST_NUMBER).all():
        raise ValueError(f"expected numbers of shape {shape}")
    return array


class LuckMeter:
    """A value function that does not fit one of the plan's games is refused at once.

    Args:
        plan: The plan that the chunks belong to.
        source: The value function, as `evaluate` takes it for `luck`.
    """

    def __init__(self, plan: Plan, source: Any) -> None:
        plan.require_whole_games("luck")
        self._plan = plan
        self._deals = Deals(plan)
        self._values = [WinChances(source, setting.build()) for setting in plan.settings]
        for values in self._values:
            values.try_out()
        self.name = self._values[0].name

    def measured(self, chunk: Chunk) -> Chunk:
        cell = self._plan.cells[chunk.cell]
        keys = self._deals.deal_keys[cell.deal_of(chunk.numbers)]
        luck = total_luck(self._values[cell.setting], keys, chunk.actions())
        # More digits would only fill the file.
        return dataclasses.replace(chunk, luck=luck.round(6))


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
        "the puzzles": stored.plan.puzzles != plan.puzzles,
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
