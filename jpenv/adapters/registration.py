"""Enters every game in Gymnasium's registry, and in PettingZoo's where it has one."""

from typing import Any

import gymnasium
import pettingzoo

from ..core.registration import Registration
from .aec import Env, env
from .parallel import ParallelEnv, parallel_env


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
        entry_point=f"{__package__}.gym:GymEnv",
        vector_entry_point=f"{__package__}.vector:VectorEnv",
        kwargs=kwargs,
    )
    if hasattr(pettingzoo, "register"):
        pettingzoo.register("aec", entry.env_id, f"{__name__}:make_aec", kwargs=dict(kwargs))
        pettingzoo.register("parallel", entry.env_id, f"{__name__}:make_parallel", kwargs=dict(kwargs))
