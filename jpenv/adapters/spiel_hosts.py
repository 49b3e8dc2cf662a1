"""Warns when `rl_environment` or Shimmy would lose a seed or a parameter without a word.

Both seed only chance nodes, and neither tells a game about it. So these look at the caller.
"""

import sys
import warnings
from types import FrameType
from typing import Any

_REMEDY = "load the game with the parameter chance_seed=True"


def check_environment_seed() -> None:
    """Call it from `new_initial_state` of a game without chance nodes."""
    caller = _reset_of("open_spiel.python.rl_environment", sys._getframe(1).f_back)
    sampler = getattr(caller.get("self"), "_chance_event_sampler", None)
    generator = getattr(getattr(sampler, "_rng", None), "_bit_generator", None)
    # NumPy keeps a SeedSequence only for a RandomState that was seeded from the system.
    if getattr(generator, "seed_seq", True) is None:
        warnings.warn(
            f"Environment.seed reaches only chance nodes, and this game has none; {_REMEDY}, "
            "or use its seed parameter instead",
            stacklevel=4,
        )


def check_shimmy_reload(parameters: dict[str, Any]) -> None:
    """Call it from the function that OpenSpiel calls to load a game. Shimmy loads it anew in each reset."""
    caller = _reset_of("shimmy.openspiel_compatibility", sys._getframe(1).f_back)
    if not caller:
        return
    if caller["self"]._env.get_parameters() != parameters:
        message = "Shimmy's reset drops the parameters of the game in env=; give game_name= and config="
    elif parameters["seed"] >= 0:
        message = f"Shimmy loads the game anew in each reset, so seed= repeats the same deal; {_REMEDY}"
    elif caller.get("seed") is not None and not parameters["chance_seed"]:
        message = f"Shimmy's reset(seed=) reaches only chance nodes, and this game has none; {_REMEDY}"
    else:
        return
    warnings.warn(message, stacklevel=4)


def _reset_of(module: str, frame: FrameType | None) -> dict[str, Any]:
    """The frame's variables if it runs that module's `reset`, and else none."""
    if frame is None or frame.f_code.co_name != "reset" or frame.f_globals.get("__name__") != module:
        return {}
    return dict(frame.f_locals)
