"""Registers the built-in games, and every game's envs with Gymnasium and PettingZoo."""

from typing import Any

import gymnasium
import pettingzoo

from .adapters.pettingzoo import Env, ParallelEnv, env, parallel_env
from .core import registry
from .core.registration import Registration
from .core.registry import discover
from .parts.registration import REGISTRATION as PARTS
from .world.registration import REGISTRATION as WORLD

BUILT_IN = (PARTS, WORLD)


# A registry passes every argument by keyword.
def make_aec(game: str, **options: Any) -> Env:
    return env(game, **options)


def make_parallel(game: str, **options: Any) -> ParallelEnv:
    return parallel_env(game, **options)


def register_envs(entry: Registration) -> None:
    # The entries hold only the game's id, so they stay right when a game is registered again.
    if entry.env_id in gymnasium.registry:
        return
    kwargs = {"game": entry.id}
    gymnasium.register(
        entry.env_id,
        entry_point=f"{__package__}.adapters.gym:GymEnv",
        vector_entry_point=f"{__package__}.adapters.vector:VectorEnv",
        kwargs=kwargs,
    )
    if hasattr(pettingzoo, "register"):
        pettingzoo.register("aec", entry.env_id, f"{__name__}:make_aec", kwargs=dict(kwargs))
        pettingzoo.register("parallel", entry.env_id, f"{__name__}:make_parallel", kwargs=dict(kwargs))


def register_games() -> None:
    """The built-in games first, so that no outside game can take their names."""
    for entry in BUILT_IN:
        registry.add(entry)
    discover()
