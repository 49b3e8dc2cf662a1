"""The geometry of a slab: its cells, gaps and corners, and the turns and reflections that keep it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..compiled.jit import Record
from ..core.states import States
from .records import STATE

Cell = tuple[int, int]

CENTRE = (0, 0)
# In order round a cell.
DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
Indices = NDArray[np.int64]


def around(cell: Cell) -> list[Cell]:
    return [(cell[0] + q, cell[1] + r) for q, r in DIRECTIONS]


def full_rings(rings: int) -> list[Cell]:
    span = range(-rings, rings + 1)
    return [(q, r) for q in span for r in span if abs(q + r) <= rings]


class Outline:
    """Tiles are numbered in reading order, and gaps in the order of their two tiles."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self.cells = sorted(cells, key=lambda cell: (cell[1], cell[0]))
        self.tile_at = {cell: tile for tile, cell in enumerate(self.cells)}
        self.neighbours = [
            sorted(self.tile_at[other] for other in around(cell) if other in self.tile_at)
            for cell in self.cells
        ]
        self.gaps = [(a, b) for a, others in enumerate(self.neighbours) for b in others if a < b]
        self.gap_names = [f"{a}-{b}" for a, b in self.gaps]

    @cached_property
    def gap_corners(self) -> list[tuple[int, int]]:
        """The corners at the ends of each gap. All corners along one edge of the slab count as one."""
        merged: dict[frozenset[Cell], frozenset[Cell]] = {}

        def root(corner: frozenset[Cell]) -> frozenset[Cell]:
            while corner in merged:
                corner = merged[corner]
            return corner

        for cell in self.cells:
            for other in set(around(cell)) - self.tile_at.keys():
                first, second = map(root, _ends(cell, other))
                if first != second:
                    merged[first] = second
        numbers: dict[frozenset[Cell], int] = {}
        ends = [_ends(self.cells[a], self.cells[b]) for a, b in self.gaps]
        numbered = [[numbers.setdefault(root(end), len(numbers)) for end in pair] for pair in ends]
        return [(first, second) for first, second in numbered]


def _ends(cell: Cell, other: Cell) -> list[frozenset[Cell]]:
    return [frozenset((cell, other, third)) for third in around(cell) if third in around(other)]


def reach(start: int, neighbours: list[list[int]]) -> set[int]:
    """The tiles that hang together with `start`."""
    found = {start}
    waiting = [start]
    while waiting:
        new = set(neighbours[waiting.pop()]) - found
        found |= new
        waiting.extend(new)
    return found


class SlabSymmetry:
    """Moves every tile and gap to its image.

    Args:
        rules: The rules record.
        outline: The slab's outline.
        tiles: Each tile's image.
    """

    def __init__(self, rules: Record, outline: Outline, tiles: Indices) -> None:
        self._tiles = tiles
        self._gaps = np.array([rules.gap_between[tiles[a], tiles[b]] for a, b in outline.gaps], np.int64)
        self._awards = [int(rules.award_first_half), int(rules.award_second_half)]
        self._actions = np.arange(rules.num_actions)
        for start in (rules.crack, rules.take_back):
            self._actions[start : start + len(self._gaps)] = start + self._gaps
        for start in (rules.buy_tile, rules.peek):
            self._actions[start : start + len(tiles)] = start + tiles

    def __call__(self, states: States) -> tuple[States, Indices]:
        images = states.copy()
        before = states.view(STATE)[:, 0]
        after = images.view(STATE)[:, 0]
        for name in ("slab", "face_down", "first_half", "peeked"):
            after[name] = self._image_of_sets(before[name])
        after["links"][:, self._tiles] = self._image_of_sets(before["links"][:, : len(self._tiles)])
        after["piece"][:, self._tiles] = before["piece"][:, : len(self._tiles)]
        for name in ("crack_cost", "rocks", "chisel"):
            after[name][:, self._gaps] = before[name][:, : len(self._gaps)]

        # The first half is the one with the lowest tile, so the halves may change names.
        lowest_tile = after["slab"] & -after["slab"]
        swapped = (after["first_half"] != 0) & (after["first_half"] & lowest_tile == 0)
        after["first_half"][swapped] ^= after["slab"][swapped]
        actions = np.tile(self._actions, (len(states), 1))
        actions[np.ix_(swapped, self._awards)] = self._awards[::-1]
        return images, actions

    def _image_of_sets(self, sets: Indices) -> Indices:
        members = sets[..., None] >> np.arange(len(self._tiles)) & 1
        return members @ (1 << self._tiles)


def slab_symmetries(rules: Record, outline: Outline) -> list[SlabSymmetry]:
    """All but the identity."""
    _, *others = _tile_images(outline)
    return [SlabSymmetry(rules, outline, tiles) for tiles in others]


def _tile_images(outline: Outline) -> Iterator[Indices]:
    """Of the hexagon's twelve symmetries about the centre, those that fit."""
    for cells in (outline.cells, [(r, q) for q, r in outline.cells]):
        for _ in range(6):
            if all(cell in outline.tile_at for cell in cells):
                yield np.array([outline.tile_at[cell] for cell in cells], np.int64)
            cells = [(-r, q + r) for q, r in cells]
