"""The native Gymnasium vector env against SyncVectorEnv, on the same games.

Only `step` is timed. The two take turns, and the figures are medians over the rounds.
"""

import statistics
import time
from typing import Any

import gymnasium
import numpy as np
import typer

import jpenv  # noqa: F401 (registers the envs)

TARGET = 20
MODES = {"native": "vector_entry_point", "sync": "sync"}


class Run:
    def __init__(self, env_id: str, num_envs: int, mode: str) -> None:
        self.envs = gymnasium.make_vec(env_id, num_envs, vectorization_mode=mode)
        self.rng = np.random.default_rng(0)
        seeds: Any = list(range(num_envs))
        self.observations, self.infos = self.envs.reset(seed=seeds)

    def steps_per_second(self, steps: int) -> float:
        seconds = 0.0
        for _ in range(steps):
            masks = self.infos["action_mask"]
            actions = (masks * (1 + self.rng.random(masks.shape))).argmax(axis=1)
            started = time.perf_counter()
            self.observations, _, _, _, self.infos = self.envs.step(actions)
            seconds += time.perf_counter() - started
        return steps * self.envs.num_envs / seconds


def main(num_envs: int = 1024, rounds: int = 9, steps: int = 20) -> None:
    """Exits with 1 if the native env is less than 20 times as fast."""
    ratios = []
    for env_id in [each for each in gymnasium.registry if each.startswith("jpenv/")]:
        runs = [Run(env_id, num_envs, mode) for mode in MODES.values()]
        for run in runs:
            run.steps_per_second(2)
        speeds = [[run.steps_per_second(steps) for run in runs] for _ in range(rounds)]
        if not np.array_equal(runs[0].observations, runs[1].observations):
            raise SystemExit(f"{env_id}: the two envs played different games")
        native, sync = map(statistics.median, zip(*speeds, strict=True))
        ratios.append(native / sync)
        print(
            f"{env_id}, {num_envs:,} envs: native {native:,.0f} learner steps/s, "
            f"SyncVectorEnv {sync:,.0f}, ratio {native / sync:.0f} (target {TARGET})"
        )
    raise SystemExit(min(ratios) < TARGET)


if __name__ == "__main__":
    typer.run(main)
