"""The `actions` observation without its rows of zeros."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import Engine, Writer
from ..compiled.header import HEADER, count_legal, next_legal
from ..compiled.jit import Array, Kernel
from ..compiled.primitives import copy_values, record_at
from ..errors import OptionError
from .encoders import CompiledEncoder, Encoder
from .states import CompiledGame, States
from .threads import run_rows

_MIN_ROWS_PER_THREAD = 8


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
    return isinstance(encoder, CompiledEncoder) and encoder.shape[:-1] == (game.num_actions,)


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
