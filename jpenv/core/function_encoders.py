"""A user's own function of the view, as an encoder."""

from __future__ import annotations

import copy
import string
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..errors import OptionError
from .encoders import MOST_CHARACTERS, Encoder
from .views import View, Views

if TYPE_CHECKING:
    from .games import Game

ViewFunction = Callable[[View], Any]


class FunctionEncoder(Encoder):
    """A Python function of the view, with its space. It sees only what the seat knows, so it cannot leak.

    Args:
        function: It takes a `View` and returns the observation. The view's own `observation` is "flat", and
            its `history` is empty.
        space: The Gymnasium space that every result must fit.
        name: What error messages call the encoder. By default it is the function's name.
    """

    def __init__(self, function: ViewFunction, space: spaces.Space[Any], name: str = "") -> None:
        if not (callable(function) and isinstance(space, spaces.Space)):
            raise OptionError(
                f"give a function of the view and its Gymnasium space, not {function!r}, {space!r}"
            )
        self.function = function
        self._space = space
        self.name = name or str(getattr(function, "__name__", type(function).__name__))

    def make_space(self) -> spaces.Space[Any]:
        return copy.deepcopy(self._space)

    def encode(self, game: Game, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[Any]:
        views = Views.of(game, states, seats, np.zeros(len(states), np.int64), encoder="flat")
        shape = self._space.shape
        observations = np.empty((len(views), *(shape or ())), object if shape is None else self._space.dtype)
        for row, view in enumerate(views):
            observations[row] = self._fitted(self.function(view), self._space)
        return observations

    def _fitted(self, value: Any, space: spaces.Space[Any]) -> Any:
        """A copy in the space's own types. NumPy alone would broadcast a wrong shape and drop fractions."""
        if isinstance(space, spaces.Dict):
            if isinstance(value, Mapping) and set(value) == set(space.spaces):
                return {key: self._fitted(value[key], part) for key, part in space.items()}
        elif space.shape is None:
            return copy.deepcopy(value)
        elif (given := np.asarray(value)).shape == space.shape and given.dtype.kind in "biuf":
            fitted = given.astype(space.dtype)
            if fitted.dtype.kind == "f" or np.array_equal(fitted, given):
                return fitted
        found = (
            f"{value.dtype} values of shape {value.shape}" if isinstance(value, np.ndarray) else repr(value)
        )
        raise OptionError(f"observation: {self.name} returned {found[:200]}, which does not fit {space}")


class BareFunctionEncoder(FunctionEncoder):
    """A function that came without a space. Its result for a new game decides the shape and the dtype."""


def space_of(value: Any) -> spaces.Space[Any]:
    """The widest space of observations like this one."""
    if isinstance(value, str):
        return spaces.Text(
            MOST_CHARACTERS, min_length=0, charset="".join(sorted({*string.printable, *value}))
        )
    if isinstance(value, Mapping):
        return spaces.Dict({key: space_of(part) for key, part in value.items()})
    try:
        given = np.asarray(value)
    except ValueError:
        given = np.array(None)
    if given.dtype.kind not in "biuf":
        raise OptionError(
            f"observation: the function returned {repr(value)[:200]}; return numbers, text or a dict of "
            "those, or give jpenv.FunctionEncoder(function, space)"
        )
    # A list that starts with whole numbers may hold fractions later.
    dtype: np.dtype[Any] = given.dtype if hasattr(value, "dtype") else np.dtype(np.float32)
    if dtype.kind == "f":
        return spaces.Box(-np.inf, np.inf, given.shape, dtype.type)
    if dtype.kind == "b":
        return spaces.Box(0, 1, given.shape, np.int8)
    return spaces.Box(np.iinfo(dtype).min, np.iinfo(dtype).max, given.shape, dtype.type)
