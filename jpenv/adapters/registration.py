"""Enters every game in Gymnasium's registry, and in PettingZoo's where it has one."""

from typing import Any

import gymnasium
import pettingzoo

from ..core.registry import GAMES
from .aec import Env, env
from .parallel import ParallelEnv, parallel_env


def env_id(game_id: str) -> str:
    return f"jpenv/Jurassic{game_id.capitalize()}"


# A registry passes every argument by keyword.
def make_aec(game: str, **options: Any) -> Env:
    return env(game, **options)


def make_parallel(game: str, **options: Any) -> ParallelEnv:
    return parallel_env(game, **options)


def register() -> None:
    for game in GAMES:
        name = env_id(game)
        if name in gymnasium.registry:
            continue
        gymnasium.register(
            name,
            entry_point=f"{__package__}.gym:GymEnv",
            vector_entry_point=f"{__package__}.vector:VectorEnv",
            kwargs={"game": game},
        )
        if hasattr(pettingzoo, "register"):
            pettingzoo.register("aec", name, f"{__name__}:make_aec", kwargs={"game": game})
            pettingzoo.register("parallel", name, f"{__name__}:make_parallel", kwargs={"game": game})
