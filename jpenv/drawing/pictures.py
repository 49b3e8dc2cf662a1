"""A drawn position."""

import io
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..errors import OptionError
from ..files.writing import write_whole
from .raster import paint
from .scene import Scene
from .svg import elements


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
