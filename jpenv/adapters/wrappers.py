"""Finds the wrappers around an env, on which SB3's `set_attr` leaves its values.

An env has no link to its wrappers. But they call it, so they are on the stack when it starts a game.
"""

import sys
import traceback
from collections.abc import Iterator
from itertools import islice
from typing import Any

from gymnasium import spaces

from ..errors import OptionError

_WRAPPING_METHODS = frozenset({"reset", "step", "step_wait"})
_LIBRARIES = ("gymnasium.", "stable_baselines3.", "sb3_contrib.")
# Enough for some twenty wrappers.
_MOST_FRAMES = 40


def library_wrappers() -> Iterator[Any]:
    """The wrappers of Gymnasium and SB3 through which the present call came, innermost first."""
    for frame, _ in islice(traceback.walk_stack(sys._getframe(1)), _MOST_FRAMES):
        is_library = str(frame.f_globals.get("__name__")).startswith(_LIBRARIES)
        if is_library and frame.f_code.co_name in _WRAPPING_METHODS:
            caller = frame.f_locals.get("self")
            if hasattr(caller, "unwrapped"):
                yield caller


def is_library_class(kind: type) -> bool:
    return kind.__module__.startswith(_LIBRARIES)


def class_names(value: Any) -> set[str]:
    """The names of its class and that one's bases. Importing SB3's classes would load torch."""
    return {base.__name__ for base in type(value).__mro__}


def check_normalizer(wrapper: Any) -> None:
    """Refuses a VecNormalize of whole numbers, since SB3's buffers would round its values."""
    space: Any = wrapper.observation_space
    keys = wrapper.norm_obs_keys if isinstance(space, spaces.Dict) else ()
    parts: dict[str, Any] = {key: space[key] for key in keys}
    for key, part in (parts or {"observation": space}).items():
        if wrapper.training and part.dtype.kind != "f":
            others = [each for each in parts if each != key]
            remedy = f"give it norm_obs_keys={others}" if key == "action_mask" else "leave out dtype"
            raise OptionError(f"VecNormalize would store the {part.dtype} {key} as zeros, mostly; {remedy}")
