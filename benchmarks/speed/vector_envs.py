"""The vector envs, beside their hosts' own loops over single envs. The step alone is timed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np

import jpenv

from .timing import BATCH, GAMES, Measure, Row, Table, timed_calls


def stepping(envs: Any, call: Callable[[str], Any]) -> Measure:
    rng = np.random.default_rng(0)

    def actions() -> Any:
        legal = np.stack(call("action_masks"))
        return (legal * (1 + rng.random(legal.shape, np.float32))).argmax(axis=1)

    return timed_calls(actions, envs.step, BATCH)


def gymnasium_stepping(name: str, mode: str) -> Measure:
    env_id = jpenv.game(name).ruleset.registration.env_id
    envs: Any = gymnasium.make_vec(env_id, BATCH, vectorization_mode=mode)
    envs.reset(seed=list(range(BATCH)))
    return stepping(envs, envs.unwrapped.call)


def sb3_stepping(name: str, is_native: bool) -> Measure:
    from stable_baselines3.common.vec_env import DummyVecEnv

    envs = jpenv.sb3_env(name, BATCH) if is_native else DummyVecEnv([partial(jpenv.gym_env, name)] * BATCH)
    envs.seed(0)
    envs.reset()
    return stepping(envs, envs.env_method)


def vector_envs() -> Table:
    rows: dict[str, Row] = {}
    for name in GAMES:
        sync = f"{name.title()}, `SyncVectorEnv`"
        dummy = f"{name.title()}, `DummyVecEnv`"
        rows |= {
            f"{name.title()}, `make_vec`": Row(
                partial(gymnasium_stepping, name, "vector_entry_point"), {"the host's loop": sync}
            ),
            sync: Row(partial(gymnasium_stepping, name, "sync")),
            f"{name.title()}, `sb3_env`": Row(partial(sb3_stepping, name, True), {"the host's loop": dummy}),
            dummy: Row(partial(sb3_stepping, name, False)),
        }
    return Table(f"{BATCH:,} envs, default options", "Learner's steps", rows, length=0.5)
