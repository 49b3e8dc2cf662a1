"""The geometry of a slab: which cells, gaps and corners it has."""

from collections.abc import Iterable
from functools import cached_property

Cell = tuple[int, int]

CENTRE = (0, 0)
# In order round a cell.
DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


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
