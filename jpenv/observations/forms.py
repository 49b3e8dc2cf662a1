"""The options `dtype`, `channels_first` and `mask_in_observation`, which every env takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray

from ..compiled.jit import direct
from ..core.encoders import CompiledEncoder
from ..core.games import Game
from ..core.states import States
from ..errors import OptionError

# From a game's state and a seat to its observation and its mask.
Observer = Callable[[States, int], tuple[NDArray[Any], NDArray[np.int8]]]


class ObservationFormat:
    """The form in which an env hands out what its encoder gives. It changes no value."""

    def __init__(
        self,
        game: Game,
        dtype: DTypeLike | None = "float32",
        channels_first: bool = False,
        mask_in_observation: bool = False,
    ) -> None:
        self.dtype = _checked_dtype(dtype)
        self.channels_first = checked_flag("channels_first", channels_first)
        self.mask_in_observation = checked_flag("mask_in_observation", mask_in_observation)
        self.game = game
        self.encoder_space = game.encoder().space
        self._check_encoder(game.encoder().name)

    def space(self) -> spaces.Space[Any]:
        """A new space of one observation."""
        space = self._converted_space(self.game.encoder().space)
        if not self.mask_in_observation:
            return space
        mask = spaces.Box(0, 1, (self.game.num_actions,), np.int8)
        return spaces.Dict({"observation": space, "action_mask": mask})

    def apply(self, observation: Any, mask: NDArray[np.int8] | None) -> Any:
        """For one observation with its mask, or for a batch of them."""
        observation = self._converted(observation, self.encoder_space)
        return {"observation": observation, "action_mask": mask} if self.mask_in_observation else observation

    def single_observer(self) -> Observer | None:
        """Observes a single game by one compiled call. None if the game's encoder is written in Python."""
        game = self.game
        encoder = game.encoder()
        if not isinstance(encoder, CompiledEncoder):
            return None
        data = game.ruleset.data
        shape = encoder.shape
        num_actions = game.num_actions
        int8 = np.dtype(np.int8)
        own = np.dtype(encoder.dtype)
        dtype = own if self.dtype is None else self.dtype
        channels_first = self.channels_first
        empty = np.empty
        examples = data, game.new_states(1), 0, empty(shape, own), empty(num_actions, int8)
        write = direct(game.engine.observe_one(encoder.write).run, *examples)

        def observe(states: States, seat: int) -> tuple[NDArray[Any], NDArray[np.int8]]:
            observation = empty(shape, own)
            mask = empty(num_actions, int8)
            write(data, states, seat, observation, mask)
            if channels_first:
                return self._converted(observation, self.encoder_space), mask
            return observation.astype(dtype), mask

        return observe

    def _converted(self, value: Any, space: spaces.Space[Any]) -> Any:
        if isinstance(space, spaces.Dict):
            return {
                key: value[key] if _is_mask(key) else self._converted(value[key], part)
                for key, part in space.items()
            }
        if isinstance(space, spaces.Tuple):
            return tuple(map(self._converted, value, space))
        if not isinstance(space, spaces.Box):
            return value
        array = np.asarray(value)
        if self.channels_first and len(space.shape) > 1:
            # Counted from the end, the axes are the same in a batch.
            array = np.moveaxis(array, -1, -len(space.shape))
        return array.astype(space.dtype if self.dtype is None else self.dtype, order="C")

    def _converted_space(self, space: spaces.Space[Any]) -> spaces.Space[Any]:
        if isinstance(space, spaces.Dict):
            return spaces.Dict(
                [(key, part if _is_mask(key) else self._converted_space(part)) for key, part in space.items()]
            )
        if isinstance(space, spaces.Tuple):
            return spaces.Tuple(map(self._converted_space, space))
        if not isinstance(space, spaces.Box):
            return space
        low = self._converted(space.low, space)
        return spaces.Box(low, self._converted(space.high, space), dtype=low.dtype)

    def _check_encoder(self, name: str) -> None:
        boxes = list(boxes_in(self.encoder_space))
        if self.channels_first and not any(len(box.shape) > 1 for box in boxes):
            raise OptionError(
                f"channels_first: the observation {name} has no channels to move; leave it out, or give an "
                "observation= with two or more axes, such as 'planes' or 'actions'"
            )
        if self.dtype is None:
            return
        if not boxes and self.dtype != np.float32:
            raise OptionError(f"dtype: the observation {name} has no arrays to convert; leave it out")
        for box in boxes:
            if not holds(self.dtype, box):
                raise OptionError(
                    f"dtype: {self.dtype} cannot hold the observation {name}, which has {box.dtype} values "
                    f"from {box.low.min()} to {box.high.max()}; give 'float64'"
                )


def boxes_in(space: spaces.Space[Any]) -> Iterator[spaces.Box]:
    """The space itself if it is a Box, or else the Boxes among its parts."""
    if isinstance(space, spaces.Box):
        yield space
    elif isinstance(space, spaces.Dict | spaces.Tuple):
        for part in space.values() if isinstance(space, spaces.Dict) else space:
            yield from boxes_in(part)


def holds(dtype: np.dtype[Any], box: spaces.Box) -> bool:
    """Whether no value would overflow or lose its fraction."""
    bounds = np.concatenate([box.low.ravel(), box.high.ravel()])
    if dtype.kind == "f":
        finite = bounds[np.isfinite(bounds)].astype(np.float64)
        return bool((np.abs(finite) <= np.finfo(dtype).max).all())
    limits = np.iinfo(dtype)
    return bounds.dtype.kind != "f" and limits.min <= int(bounds.min()) and int(bounds.max()) <= limits.max


def _is_mask(key: object) -> bool:
    """In a user's dict. Gymnasium's `sample` takes a mask only as int8."""
    return key in ("mask", "action_mask")


def _checked_dtype(given: DTypeLike | None) -> np.dtype[Any] | None:
    if given is None:
        return None
    try:
        dtype = np.dtype(given)
    except (TypeError, ValueError, SyntaxError):
        dtype = np.dtype(object)
    if dtype.kind not in "iuf" or not dtype.isnative:
        raise OptionError(f"dtype: {given!r} is not valid; give a NumPy type of numbers, such as 'float32'")
    return dtype


def checked_flag(name: str, given: Any) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise OptionError(f"{name}: {given!r} is not valid; give True or False")
    return bool(given)
