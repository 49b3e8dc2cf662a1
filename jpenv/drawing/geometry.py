"""Boxes, grids and outlines."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Point = tuple[float, float]
Points = tuple[Point, ...]


class Box(NamedTuple):
    """A rectangle, by its top left corner and its size."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, across: float, down: float | None = None) -> Box:
        down = across if down is None else down
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def holds(self, other: Box) -> bool:
        return (
            self.x <= other.x
            and self.y <= other.y
            and other.right <= self.right
            and other.bottom <= self.bottom
        )

    def meets(self, other: Box) -> bool:
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )

    def below(self, height: float) -> Box:
        """What is left under a strip of this height."""
        return Box(self.x, self.y + height, self.width, self.height - height)

    def columns(self, count: int, gap: float = 0) -> list[Box]:
        width = (self.width - gap * (count - 1)) / count
        return [Box(self.x + each * (width + gap), self.y, width, self.height) for each in range(count)]

    def rows(self, count: int, gap: float = 0) -> list[Box]:
        height = (self.height - gap * (count - 1)) / count
        return [Box(self.x, self.y + each * (height + gap), self.width, height) for each in range(count)]


def around(x: float, y: float, radius: float) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius)


def bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def grid(box: Box, count: int, width: float, height: float, gap: float = 4, most: float = 1) -> list[Box]:
    """Cells in reading order, at the largest scale up to `most` at which they all fit into the box."""

    def scale_for(columns: int) -> float:
        rows = math.ceil(count / columns)
        wide = columns * (width + gap) - gap
        high = rows * (height + gap) - gap
        return min(box.width / wide, box.height / high, most)

    if not count:
        return []
    columns = max(range(count, 0, -1), key=scale_for)
    scale = scale_for(columns)
    across = (width + gap) * scale
    down = (height + gap) * scale
    return [
        Box(box.x + each % columns * across, box.y + each // columns * down, width * scale, height * scale)
        for each in range(count)
    ]


def hexagon(x: float, y: float, radius: float) -> Points:
    """With a corner at the top."""
    angles = (math.radians(30 + 60 * corner) for corner in range(6))
    return tuple((x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles)


def turned(points: Sequence[Point], x: float, y: float, angle: float) -> Points:
    """The points, turned about the origin and then moved to (x, y)."""
    cos = math.cos(angle)
    sin = math.sin(angle)
    return tuple((x + a * cos - b * sin, y + a * sin + b * cos) for a, b in points)


def curve(nodes: str) -> Points:
    """A closed outline from nodes such as "0,0! 5,2 9,0". It is rounded at all but those marked with "!"."""
    outline = [(complex(*map(float, node.rstrip("!").split(","))), node[-1] == "!") for node in nodes.split()]
    points = []
    for index, (node, sharp) in enumerate(outline):
        before, before_is_sharp = outline[index - 1]
        after, after_is_sharp = outline[(index + 1) % len(outline)]
        start = before if before_is_sharp else (node + before) / 2
        end = after if after_is_sharp else (node + after) / 2
        steps = () if sharp else (0.1, 0.3, 0.5, 0.7, 0.9)
        points += [(1 - t) ** 2 * start + 2 * t * (1 - t) * node + t**2 * end for t in steps] or [node]
    return tuple((point.real, point.imag) for point in points)


def band(outline: Points, left: float, right: float) -> Points:
    """The part of an outline between two vertical lines."""
    for edge, side in ((left, 1), (right, -1)):
        kept = []
        for (x0, y0), (x1, y1) in zip(outline, outline[1:] + outline[:1], strict=True):
            if (x0 - edge) * side >= 0:
                kept.append((x0, y0))
            if (x0 - edge) * (x1 - edge) < 0:
                kept.append((edge, y0 + (y1 - y0) * (edge - x0) / (x1 - x0)))
        outline = tuple(kept)
    return outline
