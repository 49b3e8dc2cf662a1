"""The render modes of all adapters."""

import warnings
from typing import Any

from ..core.position import Position
from ..errors import OptionError
from ..files.schema import index_of

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_FPS = 4


def check_render_mode(mode: str | None) -> str | None:
    return None if mode is None else RENDER_MODES[index_of("render_mode", mode, RENDER_MODES, OptionError)]


def render(position: Position, mode: str | None, seat: int | None = None) -> Any:
    """Shows only what `seat`, by default the mover, knows."""
    if mode is None:
        warnings.warn(f"render() needs a render_mode: one of {', '.join(RENDER_MODES)}", stacklevel=3)
        return None
    seat = position.seat if seat is None else seat
    if mode == "human":
        return _show(position, seat)
    return position.picture(seat).array() if mode == "rgb_array" else position.render(seat)


def _show(position: Position, seat: int) -> None:
    """In a window, or where there can be none, as text."""
    from ..drawing.artist import artist_of
    from ..drawing.window import WINDOW

    if WINDOW.open():
        WINDOW.show(artist_of(position, seat).scene(), 1 / RENDER_FPS)
    else:
        print(position.render(seat), end="\n\n")


def close_window(mode: str | None) -> None:
    """Closes the window of the "human" mode."""
    if mode == "human":
        from ..drawing.window import WINDOW

        WINDOW.close()
