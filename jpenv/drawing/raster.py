"""Paints a scene as pixels, and shows them in a window.

It paints at twice the size, to smooth the edges. resvg could paint the SVG instead, but takes three to five
times as long, and needs the system's fonts.

The window of the "human" render mode. A process has one, and it uses Python's own Tk.
"""

import io
import math
import os
import threading
import time
from functools import lru_cache
from typing import Any

from PIL import Image, ImageDraw

from .scene import CAPITAL, FONT_SIZE, Figure, Path, Rectangle, Scene, Stamp, Text, font, spelled

_OVERSAMPLING = 2
# Around a line of text, in the font's own pixels.
_MARGIN = 8
_SCREEN_SHARE = 0.9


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
