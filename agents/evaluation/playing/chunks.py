"""The record of played games and their luck, packed by chunk to take little memory."""

import base64
import dataclasses
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..analysis.values import WinChances, total_luck
from ..planning.plans import Deals, Plan

FaultKind = Literal["error", "illegal action", "time-out", "crash"]
_ACTION = np.dtype("<u2")
_MOST_ACTIONS = 2**28
_LARGEST_NUMBER = 2.0**53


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
