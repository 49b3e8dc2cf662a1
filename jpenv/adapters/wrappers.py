"""Finds the wrappers around an env, and the ways in which they would spoil its observations unnoticed.

An env has no link to its wrappers. But they call it, so they are on the stack when it starts a game. Those
in another process, as around a `SubprocVecEnv`, stay out of sight.
"""

import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from gymnasium import spaces

from .observations import ObservationFormat, boxes_in

_WRAPPING_METHODS = frozenset({"reset", "step", "step_wait"})
_LIBRARIES = ("gymnasium.", "stable_baselines3.", "sb3_contrib.")
# Enough for some twenty wrappers.
_MOST_FRAMES = 40
_TO_FLOATS = 'build the env with dtype="float32"'


def library_wrappers() -> Iterator[Any]:
    """The wrappers of Gymnasium and SB3 through which the present call came, innermost first."""
    frame: FrameType | None = sys._getframe(1)
    for _ in range(_MOST_FRAMES):
        if frame is None:
            return
        if frame.f_code.co_name in _WRAPPING_METHODS and _is_library_code(frame):
            caller = frame.f_locals.get("self")
            if hasattr(caller, "unwrapped"):
                yield caller
        frame = frame.f_back


def _is_library_code(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(_LIBRARIES)


def is_library_class(kind: type) -> bool:
    return kind.__module__.startswith(_LIBRARIES)


def class_names(value: Any) -> set[str]:
    """The names of its class and that one's bases. Importing SB3's classes would load torch."""
    return {base.__name__ for base in type(value).__mro__}


def normalizes_observations(wrapper: Any) -> bool:
    return "VecNormalize" in class_names(wrapper) and wrapper.norm_obs


def observation_fault(wrapper: Any, form: ObservationFormat) -> str | None:
    """A warning, if the wrapper spoils observations of this form."""
    names = class_names(wrapper)
    if normalizes_observations(wrapper) and wrapper.training:
        return _normalizing_fault(wrapper)
    if names & {"RescaleObservation", "NormalizeObservation"}:
        for dtype in _integer_types(wrapper.observation_space):
            return f"{type(wrapper).__name__} keeps {dtype}, so most values become 0; {_TO_FLOATS}"
    if "VecFrameStack" in names and form.channels_first and _stacks_grids_on_last_axis(wrapper.stacked_obs):
        return "VecFrameStack lays the frames side by side, not on the channels; give channels_order='first'"
    return None


def _normalizing_fault(wrapper: Any) -> str | None:
    space = wrapper.observation_space
    parts = {key: space[key] for key in wrapper.norm_obs_keys} if isinstance(space, spaces.Dict) else {}
    for key, part in (parts or {"observation": space}).items():
        for dtype in _integer_types(part):
            others = [each for each in parts if each != key]
            remedy = f"give norm_obs_keys={others}" if key == "action_mask" else _TO_FLOATS
            return (
                f"VecNormalize turns the {dtype} {key} into floats, but rollout buffers and frame stacks "
                f"store them as {dtype} again, so most values become 0; {remedy}"
            )
    return None


def _integer_types(space: spaces.Space[Any]) -> list[Any]:
    return [box.dtype for box in boxes_in(space) if box.low.dtype.kind != "f"]


def _stacks_grids_on_last_axis(stack: Any) -> bool:
    parts = getattr(stack, "sub_stacked_observations", {None: stack}).values()
    return any(len(part.stacked_shape) > 1 and not part.channels_first for part in parts)
