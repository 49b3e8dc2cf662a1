"""The slab as a grid, for convolutions. It rearranges `flat`, so it knows exactly what that knows."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ...compiled.jit import Record
from ...core.encoders import Encoder, Field, box_of
from ..outline import DIRECTIONS, Outline
from .flat import flat_encoder, slab_fields, table_fields

if TYPE_CHECKING:
    from ...core.games import Game

# A gap is kept in the cell of its lower-numbered tile, from where it lies east, south-east or south-west.
_ONWARD = DIRECTIONS[:3]
_CELL = Field("cell", (1,), 0, 1, "The slab had a tile here at the start.")


class PlanesEncoder(Encoder):
    """Shape (rows, columns, channels), in axial coordinates: a 3x3 kernel covers a tile's six neighbours."""

    name = "planes-v0"

    def __init__(self, rules: Record, outline: Outline) -> None:
        self._flat = flat_encoder(rules)
        cells = np.array(outline.cells)[:, ::-1]
        # For graph networks. By tile: its row and column.
        self.tile_cells = cells - cells.min(axis=0)
        # By gap: its two tiles; and the row, column and direction under which the grid keeps it.
        self.gap_tiles = np.array(outline.gaps)
        steps = cells[self.gap_tiles[:, 1], ::-1] - cells[self.gap_tiles[:, 0], ::-1]
        directions = [_ONWARD.index(tuple(step)) for step in steps.tolist()]
        self.gap_cells = np.column_stack([self.tile_cells[self.gap_tiles[:, 0]], directions])
        # Which tiles share a gap, and which gaps meet at a corner.
        self.tile_adjacency, self.gap_adjacency = _adjacency(outline)
        for table in (
            self.tile_cells,
            self.gap_tiles,
            self.gap_cells,
            self.tile_adjacency,
            self.gap_adjacency,
        ):
            table.flags.writeable = False

        self._grid = tuple((self.tile_cells.max(axis=0) + 1).tolist())
        self._outline = np.zeros(self._grid, np.int8)
        self._outline[tuple(self.tile_cells.T)] = 1
        on_slab, sources = zip(*map(self._laid_out, slab_fields(rules)), strict=True)
        context = [replace(field, context=True) for field in table_fields(rules)]
        self.fields = (_CELL, *on_slab, *context)
        self.shape = (*self._grid, sum(math.prod(field.shape) for field in self.fields))
        self._sources = np.concatenate(sources, axis=-1)
        self._context = slice(self._flat.slices[context[0].name].start, None)

    def _laid_out(self, field: Field) -> tuple[Field, NDArray[np.int64]]:
        """The field as a cell has it, and for each cell where in `flat` its values are, or -1 for none."""
        run = self._flat.slices[field.name]
        places = np.arange(run.start, run.stop).reshape(-1, field.shape[-1]).T
        if field.name.startswith("gap_"):
            sources = np.full((*self._grid, places.shape[1], len(_ONWARD)), -1)
            rows, columns, directions = self.gap_cells.T
            sources[rows, columns, :, directions] = places
            meaning = f"{field.meaning} The last axis is east, south-east, south-west."
            in_cell = replace(field, shape=(*field.shape[:-1], len(_ONWARD)), meaning=meaning)
        else:
            sources = np.full((*self._grid, places.shape[1]), -1)
            sources[tuple(self.tile_cells.T)] = places
            in_cell = replace(field, shape=field.shape[:-1] or (1,))
        return in_cell, sources.reshape(*self._grid, -1)

    def make_space(self) -> spaces.Box:
        return box_of(self.fields, self.shape)

    def encode(self, game: Game, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[np.int8]:
        flat = self._flat.encode(game, states, seats)
        planes = np.empty((len(flat), *self.shape), np.int8)
        context_start = 1 + self._sources.shape[-1]
        planes[..., 0] = self._outline
        planes[..., 1:context_start] = flat.take(self._sources, axis=1) * (self._sources >= 0)
        planes[..., context_start:] = flat[:, None, None, self._context]
        return planes


def _adjacency(outline: Outline) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    first, second = np.array(outline.gaps).T
    tiles = np.zeros((len(outline.cells),) * 2, np.bool_)
    tiles[first, second] = tiles[second, first] = True
    # Two gaps meet where three tiles do: one gap lies between a tile of the other and a neighbour of both.
    own = np.eye(len(tiles), dtype=np.bool_)[first] | np.eye(len(tiles), dtype=np.bool_)[second]
    beside_both = tiles[first] & tiles[second]
    return tiles, (own[:, first] & beside_both[:, second]) | (own[:, second] & beside_both[:, first])
