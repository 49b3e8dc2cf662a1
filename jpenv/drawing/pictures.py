"""A drawn position."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..compiled.header import ALL_SEEING
from ..core.position import Position
from ..errors import OptionError
from ..files.writing import write_whole
from .artist import Artist
from .raster import paint
from .scene import Scene
from .svg import elements


class Picture:
    """Get one from `position.picture()` or `view.picture()`. A notebook shows it inline."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def svg(self) -> str:
        return "\n".join(elements(self._scene)) + "\n"

    def array(self, scale: float = 1) -> NDArray[np.uint8]:
        """RGB pixels, with shape (height, width, 3)."""
        return np.array(paint(self._scene, check_scale(scale)))

    def save(self, path: str | os.PathLike[str], scale: float = 1) -> None:
        """Writes SVG or PNG, as the name's ending says. `scale` is for PNG."""
        suffix = Path(path).suffix.lower()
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


def artist_of(
    position: Position,
    seat: int | None,
    names: Sequence[str] | None = None,
    last_revealing: Position | None = None,
) -> Artist:
    """With `seat=None`, nothing is hidden from it."""
    game = position.game
    viewer = ALL_SEEING if seat is None else game.check_seat(seat)
    return game.ruleset.artist()(position, viewer, names, last_revealing)
