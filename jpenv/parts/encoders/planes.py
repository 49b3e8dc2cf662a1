"""The slab as a grid, for convolutions. It holds exactly what `flat` does."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import clear, copy_values, has, lowest, wide, without_lowest
from ...core.encoders import CompiledEncoder, Field
from ..knowledge import hidden_tiles
from ..outline import Outline
from ..terms import NOBODY
from .flat import seat_from, slab_fields, table_fields, write_table

# A gap is kept in the cell of its lower-numbered tile, from where it lies east, south-east or south-west.
_WAYS = 3
_CELL = Field("cell", (1,), 0, 1, "The slab had a tile here at the start.")
# The first channels: `cell`, then those of `slab_fields`.
_PRESENT, _FACE_DOWN, _FIRST_HALF, _PIECES = range(1, 5)


@compiled
def write_planes(rules: Record, state: Record, viewer: int, out: Array) -> None:
    first_gap_channel = _PIECES + rules.pieces + rules.seats
    first = out[0, 0]
    clear(first)
    write_table(rules, state, viewer, first, first_gap_channel + _WAYS * (2 + rules.seats))
    for row in range(out.shape[0]):
        for column in range(wide(row == 0), out.shape[1]):
            copy_values(out[row, column], 0, first)
    _write_tiles(rules, state, viewer, out)
    _write_gaps(rules, state, viewer, out, first_gap_channel)


@inlined
def _cell_of(rules: Record, tile: int) -> tuple[int, int]:
    return wide(rules.tile_cells[tile, 0]), wide(rules.tile_cells[tile, 1])


@inlined
def _write_tiles(rules: Record, state: Record, viewer: int, out: Array) -> None:
    seen = state.slab & ~hidden_tiles(state, viewer)
    for tile in range(rules.tiles):
        cell = out[_cell_of(rules, tile)]
        cell[0] = 1
        cell[_PRESENT] = has(state.slab, tile)
        cell[_FACE_DOWN] = has(state.face_down, tile)
        cell[_FIRST_HALF] = has(state.first_half, tile)
        cell[_PIECES + wide(state.piece[tile])] = has(seen, tile)
    for place in range(rules.seats):
        peeked = wide(state.peeked[seat_from(rules, viewer, place)])
        while peeked != 0:
            out[_cell_of(rules, lowest(peeked))][_PIECES + rules.pieces + place] = 1
            peeked = without_lowest(peeked)


@inlined
def _write_gaps(rules: Record, state: Record, viewer: int, out: Array, first_channel: int) -> None:
    own = max(viewer, 0)
    for gap in range(rules.gaps):
        cell = out[_cell_of(rules, rules.gap_tiles[gap, 0])]
        at = first_channel + wide(rules.gap_direction[gap])
        cell[at] = state.crack_cost[gap]
        cell[at + _WAYS] = state.rocks[gap]
        # Without a chisel, this writes a zero to the viewer's channel.
        owner = own if state.chisel[gap] == NOBODY else wide(state.chisel[gap])
        place = owner - own + rules.players * wide(owner < own)
        cell[at + _WAYS * (2 + place)] = state.chisel[gap] != NOBODY


class PlanesEncoder(CompiledEncoder):
    """Shape (rows, columns, channels), in axial coordinates: a 3x3 kernel covers a tile's six neighbours."""

    name = "planes-v0"
    write = staticmethod(write_planes)

    def __init__(self, rules: Record, outline: Outline) -> None:
        # For graph networks. By tile: its row and column.
        self.tile_cells = rules.tile_cells[: rules.tiles].astype(np.int64)
        # By gap: its two tiles; and the row, column and direction under which the grid keeps it.
        self.gap_tiles = np.array(outline.gaps)
        directions = rules.gap_direction[: rules.gaps]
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

        context = [replace(field, context=True) for field in table_fields(rules)]
        fields = (_CELL, *map(_in_a_cell, slab_fields(rules)), *context)
        grid = tuple((self.tile_cells.max(axis=0) + 1).tolist())
        super().__init__(self.name, write_planes, fields, leading=grid)


def _in_a_cell(field: Field) -> Field:
    if field.name.startswith("gap_"):
        meaning = f"{field.meaning} The last axis is east, south-east, south-west."
        return replace(field, shape=(*field.shape[:-1], _WAYS), meaning=meaning)
    return replace(field, shape=field.shape[:-1] or (1,))


def _adjacency(outline: Outline) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    first, second = np.array(outline.gaps).T
    tiles = np.zeros((len(outline.cells),) * 2, np.bool_)
    tiles[first, second] = tiles[second, first] = True
    # Two gaps meet where three tiles do: one gap lies between a tile of the other and a neighbour of both.
    own = np.eye(len(tiles), dtype=np.bool_)[first] | np.eye(len(tiles), dtype=np.bool_)[second]
    beside_both = tiles[first] & tiles[second]
    return tiles, (own[:, first] & beside_both[:, second]) | (own[:, second] & beside_both[:, first])
