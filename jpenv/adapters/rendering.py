"""The render modes of all adapters."""

import warnings
from typing import Any

from ..core.position import Position
from ..errors import OptionError
from ..files.schema import index_of

RENDER_MODES = ("ansi", "human")
RENDER_FPS = 4


def check_render_mode(mode: str | None) -> str | None:
    return None if mode is None else RENDER_MODES[index_of("render_mode", mode, RENDER_MODES, OptionError)]


def render(position: Position, mode: str | None, seat: int | None = None) -> Any:
    """Shows only what `seat`, by default the mover, knows."""
    if mode is None:
        warnings.warn(f"render() needs a render_mode: one of {', '.join(RENDER_MODES)}", stacklevel=3)
        return None
    text = position.render(position.seat if seat is None else seat)
    if mode == "human":
        print(text, end="\n\n")
        return None
    return text


def close_window(mode: str | None) -> None:
    """Closes the window of the "human" mode."""
