"""What a picture is made of: boxes, grids, outlines and text, on a canvas that a game draws on."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from PIL import ImageFont

from .style import INK

Point = tuple[float, float]
Points = tuple[Point, ...]
FONT_SIZE = 64
# The height of a capital letter, as a share of the size.
CAPITAL = 0.7
_BOLD_WIDTH = 1.06
_SMALLEST = 0.78
_BEYOND_ASCII = "·…"
Anchor = Literal["start", "middle", "end"]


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

    def overlap(self, other: Box) -> float:
        """The area that the two share."""
        across = min(self.right, other.right) - max(self.x, other.x)
        down = min(self.bottom, other.bottom) - max(self.y, other.y)
        return max(across, 0) * max(down, 0)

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


@cache
def font() -> Any:
    return ImageFont.load_default(FONT_SIZE)


def spelled(text: str) -> str:
    """The text in the letters that the font has: accents are dropped, and others become question marks."""
    if text.isascii():
        return text
    plain = (each if each in _BEYOND_ASCII else unicodedata.normalize("NFKD", each)[0] for each in text)
    return "".join(each if each.isascii() or each in _BEYOND_ASCII else "?" for each in plain)


@cache
def _advance(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.27 if letter == " " else font().getlength(spelled(letter)) / FONT_SIZE


@lru_cache(maxsize=4096)
def width_of(text: str, size: float = 1, bold: bool = False) -> float:
    return sum(map(_advance, text)) * size * (_BOLD_WIDTH if bold else 1)


@lru_cache(maxsize=4096)
def fitted(text: str, size: float, bold: bool, room: float) -> tuple[str, float]:
    """The text and its size, made a little smaller and then cut short until they fit."""
    text = "".join(each if each.isprintable() else " " for each in text)
    if width_of(text, size, bold) <= room or not text:
        return text, size
    size = max(room / width_of(text, 1, bold), size * _SMALLEST)
    short = text
    kept = len(text)
    while kept > 1 and width_of(short, size, bold) > room + 0.01:
        # The end stays too, since names often differ only there.
        kept -= 1
        short = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
    return short, size


def wrapped(text: str, size: float, bold: bool, room: float, most: int) -> list[str]:
    """At most `most` lines. The last takes all that is left, so it may be too long."""
    lines: list[str] = []
    for word in text.split():
        if lines and (len(lines) == most or width_of(f"{lines[-1]} {word}", size, bold) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


class Path(NamedTuple):
    """A polygon, or with `closed=False` a line."""

    points: Points
    fill: str | None
    stroke: str | None = None
    weight: float = 1
    closed: bool = True

    @property
    def box(self) -> Box:
        return bounds(self.points)


class Rectangle(NamedTuple):
    box: Box
    radius: float
    fill: str | None
    stroke: str | None = None
    weight: float = 1


class Text(NamedTuple):
    """`x` is its left end, and `y` the middle of its capitals."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    bold: bool

    @property
    def width(self) -> float:
        return width_of(self.text, 1, self.bold) * self.size

    @property
    def box(self) -> Box:
        return Box(self.x, self.y - self.size / 2, self.width, self.size)


@dataclass(frozen=True, eq=False)
class Figure:
    """A piece of artwork in one colour, which a picture may use many times."""

    name: str
    outlines: tuple[Points, ...]
    width: float = 100
    height: float = 60


class Stamp(NamedTuple):
    figure: Figure
    x: float
    y: float
    scale: float
    colour: str


Shape = Path | Rectangle | Text | Stamp


class Spot(NamedTuple):
    """A place that explains itself to the mouse, or that plays an action on the browser table."""

    shape: Path | Rectangle
    text: str
    action: str | None = None


@dataclass
class Scene:
    width: int
    height: int
    title: str
    shapes: list[Shape] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)


class Canvas:
    """Adds to a scene, in coordinates of its own."""

    def __init__(self, scene: Scene, x: float = 0, y: float = 0, scale: float = 1) -> None:
        self.scene = scene
        self._x = x
        self._y = y
        self._scale = scale

    def within(self, box: Box, width: float, height: float) -> Canvas:
        """A canvas of this size, scaled to fit into the middle of the box."""
        scale = min(box.width / width, box.height / height)
        x, y = box.centre
        corner = self._point((x - width * scale / 2, y - height * scale / 2))
        return Canvas(self.scene, *corner, self._scale * scale)

    def polygon(self, points: Points, fill: str | None, stroke: str | None = None, weight: float = 1) -> None:
        self.scene.shapes.append(Path(self._points(points), fill, stroke, weight * self._scale))

    def line(self, points: Points, stroke: str, weight: float = 1) -> None:
        self.scene.shapes.append(Path(self._points(points), None, stroke, weight * self._scale, closed=False))

    def box(
        self, box: Box, fill: str | None, stroke: str | None = None, weight: float = 1, radius: float = 6
    ) -> None:
        self.scene.shapes.append(self._rectangle(box, radius, fill, stroke, weight))

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        fill: str | None,
        stroke: str | None = None,
        weight: float = 1,
    ) -> None:
        self.box(around(x, y, radius), fill, stroke, weight, radius)

    def stamp(self, figure: Figure, box: Box, colour: str) -> None:
        inner = self.within(box, figure.width, figure.height)
        self.scene.shapes.append(Stamp(figure, inner._x, inner._y, inner._scale, colour))

    def text(
        self,
        x: float,
        y: float,
        text: object,
        size: float,
        colour: str = INK,
        *,
        bold: bool = False,
        anchor: Anchor = "start",
        room: float = math.inf,
    ) -> float:
        """Writes one line, no wider than `room`. Returns its width."""
        words, size = fitted(str(text), size, bold, room)
        width = width_of(words, size, bold)
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        if words:
            self.scene.shapes.append(Text(*self._point((left, y)), words, size * self._scale, colour, bold))
        return width

    def paragraph(
        self,
        box: Box,
        text: str,
        size: float,
        colour: str = INK,
        *,
        bold: bool = False,
        centred: bool = False,
    ) -> None:
        """Wraps the text into the box, in smaller letters if need be."""
        for scale in (1, 0.92, 0.84):
            leading = 1.2 * size * scale
            lines = wrapped(text, size * scale, bold, box.width, max(int(box.height / leading), 1))
            if all(width_of(line, size * scale, bold) <= box.width for line in lines):
                break
        x = box.centre[0] if centred else box.x
        y = box.centre[1] - leading * len(lines) / 2 if centred else box.y
        anchor: Anchor = "middle" if centred else "start"
        for row, line in enumerate(lines):
            middle = y + leading * (row + 0.5)
            self.text(x, middle, line, size * scale, colour, bold=bold, anchor=anchor, room=box.width)

    def spot(self, place: Box | Points, text: str, action: str | None = None, radius: float = 6) -> None:
        """A piece that explains itself with `text`, or else one on which `action` is played."""
        shape = self._rectangle(place, radius) if isinstance(place, Box) else Path(self._points(place), None)
        self.scene.spots.append(Spot(shape, text, action))

    def offer(self, place: Box | Points, *actions: str) -> None:
        """On the browser table, these actions are played here whenever they are legal."""
        for action in actions:
            self.spot(place, action, action)

    def _point(self, point: Point) -> Point:
        return self._x + point[0] * self._scale, self._y + point[1] * self._scale

    def _points(self, points: Points) -> Points:
        return tuple(map(self._point, points))

    def _rectangle(
        self, box: Box, radius: float, fill: str | None = None, stroke: str | None = None, weight: float = 1
    ) -> Rectangle:
        scale = self._scale
        placed = Box(*self._point((box.x, box.y)), box.width * scale, box.height * scale)
        radius = min(radius, box.width / 2, box.height / 2)
        return Rectangle(placed, radius * scale, fill, stroke, weight * scale)
