"""Encoders turn what a seat knows into an observation."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ..compiled.engine import Engine, Writer
from ..compiled.header import HEADER, count_legal, next_legal
from ..compiled.jit import Array, Kernel, Record, compiled
from ..compiled.primitives import copy_values, record_at
from ..compiled.threads import run_rows
from ..errors import OptionError
from .events import Event
from .states import CompiledGame, States

# A text space needs a limit. No description comes near this one.
MOST_CHARACTERS = 100_000
_MIN_ROWS_PER_THREAD = 8


@dataclass(frozen=True)
class Field:
    """A named run of values along an observation's last axis.

    Attributes:
        name: Its key in the encoder's `slices`.
        shape: Its shape before it is flattened. A single value has `(1,)`.
        low: The lowest value. It broadcasts to `shape`.
        high: The highest value. It broadcasts to `shape`.
        meaning: A sentence that explains it.
        context: Whether it describes the position, and so is the same in every legal action's row, or in
            every cell of a grid.
    """

    name: str
    shape: tuple[int, ...]
    low: ArrayLike
    high: ArrayLike
    meaning: str
    context: bool = False


def box_of(fields: Sequence[Field], shape: tuple[int, ...], dtype: type = np.int8) -> spaces.Box:
    low = np.concatenate([np.broadcast_to(field.low, field.shape).ravel() for field in fields])
    high = np.concatenate([np.broadcast_to(field.high, field.shape).ravel() for field in fields])
    # Equal bounds would make wrappers that normalise divide by zero.
    high = np.maximum(high, low + 1)
    return spaces.Box(np.broadcast_to(low, shape), np.broadcast_to(high, shape), dtype=dtype)


def slices_of(fields: Sequence[Field]) -> dict[str, slice]:
    found = {}
    start = 0
    for field in fields:
        found[field.name] = slice(start, start + math.prod(field.shape))
        start = found[field.name].stop
    return found


class Encoder(ABC):
    """Turns what a seat knows into an observation. Get one from `game.encoder(name)`.

    Attributes:
        name: The name with its version, such as "flat-v0".
        fields: The named parts of the observation's last axis, in order. Each has a `name`, a `shape`, the
            bounds `low` and `high`, and a `meaning`.
    """

    name: str
    fields: tuple[Field, ...] = ()
    # Whether it tells what has happened too, which a state alone does not say.
    uses_events = False
    # Whether it may read all the moves so far.
    uses_history = False

    @abstractmethod
    def make_space(self) -> spaces.Space[Any]:
        """Builds the Gymnasium space of one observation."""

    @property
    def space(self) -> spaces.Space[Any]:
        """The Gymnasium space of one observation. It is new each time, since its user may seed it."""
        return self.make_space()

    @property
    def slices(self) -> dict[str, slice]:
        """Where each field lies along the last axis, by the field's name."""
        return slices_of(self.fields)

    @abstractmethod
    def encode(self, game: Any, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[Any]:
        """One observation for each row of `states`. `game` is the `Game`, whose file is above this one."""

    def encode_with_moves(
        self, game: Any, states: States, seats: NDArray[np.int64], moves: Any
    ) -> NDArray[Any]:
        """In place of `encode` where each row's moves may be known."""
        return self.encode(game, states, seats)

    def encode_with_events(
        self,
        game: Any,
        states: NDArray[np.uint8],
        seats: NDArray[np.int64],
        events: Sequence[Sequence[Event]],
    ) -> NDArray[Any]:
        """In place of `encode` for an encoder that `uses_events`. `events` are each row's recent ones."""
        return self.encode(game, states, seats)


class CompiledEncoder(Encoder):
    """An array of shape `(*leading, size of the fields)`.

    Args:
        name: Its versioned name, such as "flat-v0".
        write: A compiled `write(rules, state, seat, out)`. It must set every value of `out`, which has that
            shape, and show only what the seat knows.
        fields: The runs of values along the last axis, in order.
        leading: The sizes of the axes before the last.
        dtype: The NumPy integer type of the values.
    """

    # For a row for each action: like `write`, but it sets only the legal rows, for a seat that is deciding.
    write_legal: Writer | None = None

    def __init__(
        self,
        name: str,
        write: Writer,
        fields: Sequence[Field],
        leading: tuple[int, ...] = (),
        dtype: type = np.int8,
    ) -> None:
        self.name = name
        self.write = write
        self.dtype = dtype
        self.fields = tuple(fields)
        self.shape = (*leading, sum(math.prod(field.shape) for field in fields))

    def make_space(self) -> spaces.Box:
        return box_of(self.fields, self.shape, self.dtype)

    def encode(self, game: CompiledGame, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[Any]:
        observations: NDArray[Any] = np.empty((len(states), *self.shape), self.dtype)
        game.engine.observe_many(self.write).run(game.ruleset.data, states, seats, observations)
        return observations


class JoinedEncoder(CompiledEncoder):
    """The values of one encoder, and then those of another, whose `write` fills the end of its array."""

    def __init__(self, name: str, first: CompiledEncoder, second: CompiledEncoder) -> None:
        super().__init__(name, _joined(first.write, second.write), [*first.fields, *second.fields])


@cache
def _joined(write_first: Writer, write_second: Writer) -> Writer:
    @compiled
    def write_both(rules: Record, state: Record, seat: int, out: Array) -> None:
        write_first(rules, state, seat, out)
        write_second(rules, state, seat, out)

    return write_both


class PackedActions(NamedTuple):
    """The `actions` observations of many positions, with the rows of legal actions alone.

    The positions follow one another, each with its actions in rising order. A seat that is not deciding has
    no rows. The fields are NumPy arrays, or tensors where a module gets them.

    Attributes:
        rows: The features, with shape (legal actions of all positions, columns).
        ids: Each row's action id.
        offsets: The rows of position `i` are those from `offsets[i]` up to `offsets[i + 1]`.
        parents: For each row, the index of its position.
    """

    rows: Any
    ids: Any
    offsets: Any
    parents: Any


def has_action_rows(game: CompiledGame, encoder: Encoder) -> bool:
    """Whether it is compiled, and gives a row for each action."""
    is_bytes = isinstance(encoder, CompiledEncoder) and encoder.dtype is np.int8
    return is_bytes and cast(CompiledEncoder, encoder).shape[:-1] == (game.num_actions,)


def pack_actions(
    game: CompiledGame, encoder: Encoder, states: States, seats: NDArray[np.int64], threads: int = 1
) -> PackedActions:
    if not (isinstance(encoder, CompiledEncoder) and has_action_rows(game, encoder)):
        raise OptionError(
            f"{encoder.name} cannot be packed: it is no compiled encoder with a row for each action"
        )
    offsets = np.zeros(len(states) + 1, np.int64)
    _count_rows.run(states, seats, offsets)
    total = offsets.item(-1)
    rows = np.empty((total, encoder.shape[-1]), np.int8)
    packed = PackedActions(rows, np.empty(total, np.int64), offsets, np.empty(total, np.int64))
    kernel = _packer(game.engine, encoder.write_legal or encoder.write).run

    def pack(start: int, stop: int) -> None:
        kernel(game.ruleset.data, states, seats, np.empty(encoder.shape, np.int8), *packed, start, stop)

    run_rows(pack, (), len(states), max(1, min(threads, len(states) // _MIN_ROWS_PER_THREAD)))
    return packed


@Kernel
def _count_rows(states: Array, seats: Array, offsets: Array) -> None:
    for index in range(len(states)):
        state = record_at(states[index], 0, HEADER)
        offsets[index + 1] = offsets[index] + (count_legal(state) if seats[index] == state.seat else 0)


@cache
def _packer(engine: Engine, write: Writer) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type

    def pack_rows(
        data: Array,
        states: Array,
        seats: Array,
        by_action: Array,
        rows: Array,
        ids: Array,
        offsets: Array,
        parents: Array,
        start: int,
        stop: int,
    ) -> None:
        for index in range(start, stop):
            state = record_at(states, index, state_type)
            rules = rules_of(data, state)
            if offsets[index] < offsets[index + 1]:
                write(rules, state, seats[index], by_action)
            action = -1
            for row in range(offsets[index], offsets[index + 1]):
                action = next_legal(state, action)
                copy_values(rows[row], 0, by_action[action])
                ids[row] = action
                parents[row] = index

    return Kernel(pack_rows)
