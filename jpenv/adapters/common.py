"""What the adapters share, such as their render modes."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import concatenate, create_empty_array
from numpy.typing import NDArray

from ..core.games import Game
from ..core.position import Position
from ..errors import IllegalActionError, OptionError
from ..files.schema import index_of

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_FPS = 4
# The types of action that need no more than a check of their range.
PLAIN_INTEGERS = (int, np.int64)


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
    from ..drawing.pictures import WINDOW

    if WINDOW.open():
        WINDOW.show(artist_of(position, seat).scene(), 1 / RENDER_FPS)
    else:
        print(position.render(seat), end="\n\n")


def close_window(mode: str | None) -> None:
    """Closes the window of the "human" mode."""
    if mode == "human":
        from ..drawing.pictures import WINDOW

        WINDOW.close()


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}


def start_position(game: Game, options: Mapping[str, Any] | None) -> Position | None:
    """A copy of the reset option "position". Unknown options are ignored, since checkers invent some."""
    for name in (options or {}).keys() & {*game.ruleset.all_options, "observation", "reward", "opponents"}:
        raise OptionError(f"{name}: it is an option of the env, not of reset; build the env with it")
    given = (options or {}).get("position")
    if given is None:
        return None
    start = given if isinstance(given, Position) else Position.from_dict(given)
    if start.game != game or start.done:
        raise OptionError(f"position: give a game in play of {game}, not {start!r} of {start.game}")
    return Position(game, start.states.copy(), start.moves, start.origin)


def action_number(game: Game, action: Any) -> int:
    """The action's id, or one that is never legal."""
    try:
        return game.check_action(action)
    except IllegalActionError:
        return -1


def batched(space: spaces.Space[Any], observations: NDArray[Any]) -> Any:
    """In the form that vector envs use: a dict of arrays for a Dict space, a tuple for text."""
    if space.shape is not None:
        return observations
    empty: Any = create_empty_array(space, len(observations))
    return concatenate(space, list(observations), empty)
