"""What the adapters share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import concatenate, create_empty_array
from numpy.typing import NDArray

from ..core.games import Game
from ..core.position import Position
from ..errors import IllegalActionError, OptionError
from .rendering import RENDER_FPS, RENDER_MODES

# The types of action that need no more than a check of their range.
PLAIN_INTEGERS = (int, np.int64)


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
