"""A drawn position: as SVG, whole or in pieces to point at, as pixels, or in a window.

All text is escaped here, and nothing else in a scene comes from a user. Pillow paints the pixels, at twice
the size to smooth the edges. resvg could paint the SVG instead, but takes three to five times as long, and
needs the system's fonts. A process has one window, which uses Python's own Tk.
"""

import io
import math
import os
import pathlib
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ..errors import OptionError
from ..files.writing import write_whole
from .scene import (
    CAPITAL,
    FONT_SIZE,
    Box,
    Figure,
    Path,
    Point,
    Points,
    Rectangle,
    Scene,
    Shape,
    Spot,
    Stamp,
    Text,
    around,
    font,
    spelled,
)

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
BADGE_RADIUS = 10
_OVERSAMPLING = 2
# Around a line of text, in the font's own pixels.
_MARGIN = 8
_SCREEN_SHARE = 0.9


def elements(scene: Scene, overlay: Iterable[str] | None = None) -> Iterator[str]:
    """The document in pieces. `overlay` takes the place of the spots' tooltips."""
    size = f'width="{scene.width}" height="{scene.height}" viewBox="0 0 {scene.width} {scene.height}"'
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} style="max-width:100%;height:auto" '
        f'font-family="{_FONTS}" stroke-linejoin="round" stroke-linecap="round" '
        f'text-rendering="geometricPrecision" aria-label="{safe(scene.title)}">'
    )
    figures = dict.fromkeys(shape.figure for shape in scene.shapes if isinstance(shape, Stamp))
    yield from map(_definition, figures)
    yield from map(_element, scene.shapes)
    yield from (_spot(spot) for spot in scene.spots if spot.action is None) if overlay is None else overlay
    yield "</svg>"


def safe(text: str) -> str:
    # XML has no way to write a control character.
    return escape("".join(each if each.isprintable() else " " for each in text))


def _number(value: float) -> str:
    return f"{round(value, 1) + 0:g}"


def _points(points: Points) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


@lru_cache(maxsize=256)
def _definition(figure: Figure) -> str:
    outlines = "".join(f'<polygon points="{_points(each)}"/>' for each in figure.outlines)
    return f'<defs><g id="jpenv-{figure.name}">{outlines}</g></defs>'


def outline(shape: Path | Rectangle) -> tuple[str, str]:
    """The shape's tag, and the attributes that place it."""
    if isinstance(shape, Path):
        return "polygon" if shape.closed else "polyline", f'points="{_points(shape.points)}"'
    x, y, width, height = map(_number, shape.box)
    return "rect", f'x="{x}" y="{y}" width="{width}" height="{height}" rx="{_number(shape.radius)}"'


@lru_cache(maxsize=8192)
def _element(shape: Shape) -> str:
    if isinstance(shape, Path | Rectangle):
        tag, place = outline(shape)
        stroke = f' stroke="{shape.stroke}" stroke-width="{_number(shape.weight)}"' if shape.stroke else ""
        return f'<{tag} {place} fill="{shape.fill or "none"}"{stroke}/>'
    if isinstance(shape, Stamp):
        place = f"translate({_number(shape.x)} {_number(shape.y)}) scale({shape.scale:.3f})"
        return f'<use href="#jpenv-{shape.figure.name}" transform="{place}" fill="{shape.colour}"/>'
    baseline = shape.y + shape.size * CAPITAL / 2
    weight = ' font-weight="bold"' if shape.bold else ""
    # With its length fixed, a line fits in whichever font the viewer has.
    place = f'x="{_number(shape.x)}" textLength="{_number(shape.width)}" lengthAdjust="spacingAndGlyphs"'
    letters = f'font-size="{_number(shape.size)}" fill="{shape.colour}"{weight}'
    return f'<text {place} y="{_number(baseline)}" {letters}>{safe(shape.text)}</text>'


@lru_cache(maxsize=2048)
def _spot(spot: Spot) -> str:
    tag, place = outline(spot.shape)
    return f'<{tag} {place} fill="none" pointer-events="all"><title>{safe(spot.text)}</title></{tag}>'


@dataclass
class Piece:
    """`actions` are all that could ever be played on it."""

    shape: Path | Rectangle
    text: str = ""
    actions: list[str] = field(default_factory=list)


def pieces_of(scene: Scene) -> list[Piece]:
    """One for each place that has spots. The smaller come later, so that they lie on top."""
    by_place: dict[tuple[float, ...], Piece] = {}
    for spot in scene.spots:
        # The nudge keeps two ways to compute one place from rounding apart.
        place = tuple(round(each + 0.001, 1) for each in spot.shape.box)
        piece = by_place.setdefault(place, Piece(spot.shape))
        if spot.action is None:
            piece.text = spot.text
        else:
            piece.actions.append(spot.action)
    return sorted(by_place.values(), key=lambda piece: -round(piece.shape.box.width * piece.shape.box.height))


def table_picture(scene: Scene, pieces: Sequence[Piece], legal: Collection[str]) -> str:
    """The SVG, with an outline for each piece. Those with a legal action have the class `move`."""
    return "".join(elements(scene, _outlines(scene, pieces, legal)))


def _outlines(scene: Scene, pieces: Sequence[Piece], legal: Collection[str]) -> Iterator[str]:
    # The mask has a hole for each text, so that no outline covers one.
    holes = "".join(
        f"M{box.x:.1f} {box.y:.1f}h{box.width:.1f}v{box.height:.1f}H{box.x:.1f}z" for box in _texts(scene)
    )
    yield f'<mask id="no-text"><rect width="100%" height="100%" fill="#fff"/><path d="{holes}"/></mask>'
    yield '<g mask="url(#no-text)">'
    for number, piece in enumerate(pieces):
        tag, place = outline(piece.shape)
        moves = [action for action in piece.actions if action in legal]
        action = f' data-action="{safe(moves[0])}"' if len(moves) == 1 else ""
        yield f'<{tag} {place} class="piece{" move" * bool(moves)}" data-piece="{number}"{action}/>'
    yield "</g>"


def badge_places(scene: Scene, pieces: Sequence[Piece], actions: Sequence[str]) -> list[Point | None]:
    """For each action that has a piece, a place on it that covers the least text and other badges."""
    taken = _texts(scene)
    whole = Box(0, 0, scene.width, scene.height)
    places: list[Point | None] = []
    for action in actions:
        shapes = [piece.shape for piece in pieces if action in piece.actions]
        boxes = [around(x, y, BADGE_RADIUS) for x, y in _candidates(shapes)]
        best = min(filter(whole.holds, boxes), key=lambda box: sum(map(box.overlap, taken)), default=None)
        places.append(best and best.centre)
        taken += [best] if best else []
    return places


def are_neighbours(one: Path | Rectangle, other: Path | Rectangle) -> bool:
    return one.box.meets(other.box.inset(-4))


def _candidates(shapes: Sequence[Path | Rectangle]) -> Iterator[Point]:
    """The best come first. None lies outside, where it would seem to mark another move."""
    if len(shapes) == 2 and are_neighbours(*shapes):
        (x0, y0), (x1, y1) = (shape.box.centre for shape in shapes)
        yield (x0 + x1) / 2, (y0 + y1) / 2
        return
    for shape in shapes[:1]:
        box = shape.box
        if max(box.width, box.height) < 6 * BADGE_RADIUS:
            yield box.centre
        if isinstance(shape, Path):
            x0, y0 = box.centre
            yield from ((x0 + 0.7 * (x - x0), y0 + 0.7 * (y - y0)) for x, y in shape.points)
            return
        for edge in (box.inset(BADGE_RADIUS), box.inset(BADGE_RADIUS / 2), box):
            for share in (0, 1, 0.5, 0.25, 0.75):
                x = edge.x + share * edge.width
                y = edge.y + share * edge.height
                yield from ((x, edge.y), (x, edge.bottom), (edge.x, y), (edge.right, y))


def _texts(scene: Scene) -> list[Box]:
    return [shape.box for shape in scene.shapes if isinstance(shape, Text)]


def paint(scene: Scene, scale: float = 1) -> Image.Image:
    zoom = scale * _OVERSAMPLING
    size = (round(scene.width * scale) * _OVERSAMPLING, round(scene.height * scale) * _OVERSAMPLING)
    image = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(image)
    for shape in scene.shapes:
        if isinstance(shape, Path):
            _path(pen, shape, zoom)
        elif isinstance(shape, Rectangle):
            _rectangle(pen, shape, zoom)
        elif isinstance(shape, Stamp):
            corner = round(shape.x * zoom), round(shape.y * zoom)
            pen.bitmap(corner, _figure_mask(shape.figure, round(shape.scale * zoom, 3)), shape.colour)
        else:
            _text(pen, shape, zoom)
    return image.reduce(_OVERSAMPLING)


def _path(pen: ImageDraw.ImageDraw, path: Path, zoom: float) -> None:
    points = [(x * zoom, y * zoom) for x, y in path.points]
    if path.fill:
        pen.polygon(points, path.fill)
    if path.stroke:
        width = max(round(path.weight * zoom), 1)
        pen.line(points + points[:2] if path.closed else points, path.stroke, width, joint="curve")


def _rectangle(pen: ImageDraw.ImageDraw, shape: Rectangle, zoom: float) -> None:
    # Pillow draws an outline inside the box, and SVG astride it.
    half = shape.weight / 2 if shape.stroke else 0
    box = shape.box.inset(-half)
    left = round(box.x * zoom)
    top = round(box.y * zoom)
    width = max(round(box.width * zoom) - 1, 0)
    height = max(round(box.height * zoom) - 1, 0)
    radius = round((shape.radius + half) * zoom) if shape.radius else 0
    corners = (left, top, left + width, top + height)
    weight = max(round(2 * half * zoom), 1)
    if 2 * radius >= max(width, height) - 1:
        pen.ellipse(corners, shape.fill, shape.stroke, weight)
    else:
        radius = max(min(radius, width // 2 - 1, height // 2 - 1), 0)
        pen.rounded_rectangle(corners, radius, shape.fill, shape.stroke, weight)


@lru_cache(maxsize=512)
def _figure_mask(figure: Figure, scale: float) -> Image.Image:
    mask = Image.new("L", (2 * math.ceil(figure.width * scale) + 2, 2 * math.ceil(figure.height * scale) + 2))
    for outline in figure.outlines:
        ImageDraw.Draw(mask).polygon([(2 * x * scale, 2 * y * scale) for x, y in outline], 255)
    return mask.reduce(2)


def _text(pen: ImageDraw.ImageDraw, text: Text, zoom: float) -> None:
    size = text.size * zoom
    mask, margin = _text_mask(text.text, text.bold, round(text.width * zoom), round(size, 1))
    top = text.y * zoom + size * CAPITAL / 2 - size
    pen.bitmap((round(text.x * zoom - margin), round(top)), mask, text.colour)


@lru_cache(maxsize=2048)
def _text_mask(text: str, bold: bool, width: int, size: float) -> tuple[Image.Image, float]:
    """Written large and then scaled, because small letters snap to pixels and would change their width."""
    words = spelled(text).split(" ")
    lengths = [font().getlength(word) for word in words]
    space = 0.27 * FONT_SIZE
    length = max(sum(lengths) + space * (len(words) - 1), 1)
    mask = Image.new("L", (round(length) + 2 * _MARGIN, round(FONT_SIZE * 1.3)))
    pen = ImageDraw.Draw(mask)
    x = float(_MARGIN)
    for word, advance in zip(words, lengths, strict=True):
        pen.text((x, FONT_SIZE), word, 255, font(), "ls", stroke_width=int(bold), stroke_fill=255)
        if bold:
            pen.text((x + 1, FONT_SIZE), word, 255, font(), "ls", stroke_width=1, stroke_fill=255)
        x += advance + space
    across = width / length
    scaled = max(round(mask.width * across), 1), max(round(mask.height * size / FONT_SIZE), 1)
    return mask.resize(scaled, Image.Resampling.BILINEAR), _MARGIN * across


class Window:
    def __init__(self) -> None:
        self._root: Any = None
        self._unavailable = False
        self._owner = os.getpid()
        self._shown_at = 0.0

    def open(self) -> bool:
        """False without a display or Tk, or once the user has closed the window."""
        # Tk works neither in a second thread nor in a forked process.
        if threading.current_thread() is not threading.main_thread():
            return False
        if self._root is None and not self._unavailable:
            self._root = _new_root()
            self._owner = os.getpid()
            self._unavailable = self._root is None
            if self._root is not None:
                self._root.protocol("WM_DELETE_WINDOW", self._dismiss)
        return not self._unavailable and self._owner == os.getpid()

    def show(self, scene: Scene, seconds: float) -> None:
        """Waits until the picture before has been up for `seconds`."""
        import tkinter

        root = self._root
        fit = min(root.winfo_screenwidth() / scene.width, root.winfo_screenheight() / scene.height)
        paint(scene, min(_SCREEN_SHARE * fit, 1)).save(pixels := io.BytesIO(), "PPM")
        time.sleep(max(self._shown_at + seconds - time.monotonic(), 0))
        # Tk keeps no reference to an image that it shows.
        root.picture = tkinter.PhotoImage(master=root, data=pixels.getvalue())
        root.children["picture"].configure(image=root.picture)
        root.title(scene.title)
        root.update()
        self._shown_at = time.monotonic()

    def close(self) -> None:
        if self._root is not None and self.open():
            self._root.destroy()
            self._root = None
        if self._root is None:
            self._unavailable = False

    def _dismiss(self) -> None:
        self.close()
        self._unavailable = True


def _new_root() -> Any:
    try:
        import tkinter
    except ImportError:
        return None
    try:
        root = tkinter.Tk()
    except tkinter.TclError:
        return None
    tkinter.Label(root, name="picture", borderwidth=0).pack()
    return root


WINDOW = Window()


class Picture:
    """A drawn position, from `position.picture()` or `view.picture()`. A notebook shows it inline."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def svg(self) -> str:
        """The text of an SVG file."""
        return "\n".join(elements(self._scene)) + "\n"

    def array(self, scale: float = 1) -> NDArray[np.uint8]:
        """RGB pixels, with shape (height, width, 3).

        Args:
            scale: The size, from 0.1 to 4.
        """
        return np.array(paint(self._scene, check_scale(scale)))

    def save(self, path: str | os.PathLike[str], scale: float = 1) -> None:
        """Writes the picture to a file.

        Args:
            path: The file to write. Its ending, .svg or .png, chooses the form.
            scale: The size of a PNG, from 0.1 to 4.
        """
        suffix = pathlib.Path(path).suffix.lower()
        if suffix == ".svg":
            write_whole(path, self.svg())
        elif suffix == ".png":
            paint(self._scene, check_scale(scale)).save(content := io.BytesIO(), "PNG")
            write_whole(path, content.getvalue())
        else:
            raise OptionError(f"{path}: give a name that ends in .svg or .png")

    def _repr_svg_(self) -> str:
        return self.svg()


def check_scale(scale: float) -> float:
    if isinstance(scale, bool) or not isinstance(scale, int | float | np.number) or not 0.1 <= scale <= 4:
        raise OptionError(f"scale: {scale!r} is not valid; give a number from 0.1 to 4")
    return float(scale)
