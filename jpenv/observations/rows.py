"""The `rows` observation of any game: bare facts, as tables of like things."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import Writer
from ..core.encoders import CompiledEncoder, Field, box_of, slices_of


class Rows(NamedTuple):
    """One table of a `rows` observation.

    Attributes:
        meaning: A sentence that says what a row stands for.
        fields: The named parts of a row, in order.
        actions: The ids of the actions that belong to each row, with a column for each kind and -1 for none.
    """

    meaning: str
    fields: Sequence[Field]
    actions: NDArray[np.int64]

    @property
    def shape(self) -> tuple[int, int]:
        """Its numbers of rows and of columns."""
        return len(self.actions), sum(math.prod(field.shape) for field in self.fields)

    @property
    def slices(self) -> dict[str, slice]:
        """Where each field lies in a row, by the field's name."""
        return slices_of(self.fields)


class RowsEncoder(CompiledEncoder):
    """One vector, which holds the `tables` one after another, row by row.

    `actions` has the tables' actions in the same order.
    """

    def __init__(self, write: Writer, tables: Mapping[str, Rows]) -> None:
        self.tables = dict(tables)
        self.actions = np.concatenate([rows.actions for rows in tables.values()], axis=None)
        boxes = {name: box_of(rows.fields, rows.shape) for name, rows in tables.items()}
        fields = [
            Field(name, box.shape, box.low, box.high, tables[name].meaning) for name, box in boxes.items()
        ]
        super().__init__("rows-v0", write, fields)

    def split(self, observation: Any) -> dict[str, Any]:
        """Each table by name, with shape (..., rows, columns), from a NumPy array or a tensor."""
        leading = observation.shape[:-1]
        return {
            name: observation[..., where].reshape(*leading, *self.tables[name].shape)
            for name, where in self.slices.items()
        }


def flag(name: str, meaning: str, size: int = 1) -> Field:
    return Field(name, (size,), 0, 1, meaning)


def number(name: str, most: int, meaning: str, size: int = 1) -> Field:
    return Field(name, (size,), 0, most, meaning)
