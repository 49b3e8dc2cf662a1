"""A user's own function of a step's events, as the reward."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import OptionError
from .events import Recorder
from .states import States

RewardFunction = Callable[..., Any]


class EventReward:
    """Calls `function(events, seat)` for each seat, or `function(events)` once for all."""

    def __init__(self, function: RewardFunction) -> None:
        self.function = function
        self._name = getattr(function, "__name__", type(function).__name__)
        # A second parameter with a default is the function's own business, unless it is called `seat`.
        self._takes_seat = _accepts(function, 2) and (
            not _accepts(function, 1) or list(inspect.signature(function).parameters)[1:2] == ["seat"]
        )
        if not self._takes_seat and not _accepts(function, 1):
            raise OptionError(f"reward: {self._name} must take (events, seat) or (events)")

    def of_action(self, game: Any, state: States, action: int) -> NDArray[np.float64] | None:
        """What an action will pay to each seat, or None if it is not legal. The state stays as it is.

        So a step can be paid before it is played, and an error in the function leaves the game as it was.
        """
        step = Recorder(game, state.tobytes()).play(action)
        if step is None:
            return None
        if self._takes_seat:
            paid = [self.function(step.known_to(seat), seat) for seat in range(game.players)]
        else:
            paid = self.function(step.public)
        try:
            given = np.asarray(paid)
        except ValueError:
            given = np.array(None)
        if given.dtype.kind in "biuf" and given.shape in ((), (game.players,)) and np.isfinite(given).all():
            return np.full(game.players, given, np.float64)
        wanted = "a finite number" + (
            "" if self._takes_seat else f", or one for each of {game.players} seats"
        )
        raise OptionError(
            f"reward: {self._name} gave {paid!r:.200} for {step.public[0].subject!r}; return {wanted}"
        )


def _accepts(function: RewardFunction, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True
