"""Time per step and memory from 1 to 100,000 games, beside the time to merely write as many bytes."""

import statistics
import time
import tracemalloc
from collections.abc import Callable

import numpy as np

import jpenv

SIZES = (1, 10, 100, 1_000, 10_000, 100_000)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def row(name: str, size: int) -> str:
    played = jpenv.batch(name, min(size, 1000))
    played.reset(seed=0)
    for _ in range(300):  # So that the games are at all stages.
        played.advance(played.random_actions())
    played.step(played.random_actions())
    positions = [played.position(index) for index in range(len(played))] * (size // len(played))
    tracemalloc.start()
    one = jpenv.batch_from(positions, autoreset=True, copy=False)
    step = one.step(one.random_actions())
    memory = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    two = jpenv.batch_from(positions, autoreset=True, copy=False, threads=2)
    written = np.ones(step.observation.nbytes + step.action_mask.nbytes, np.int8)
    times = [
        [
            seconds(one.step, one.random_actions()),
            seconds(two.step, two.random_actions()),
            seconds(written.fill, 0),
        ]
        for _ in range(min(max(200_000 // size, 9), 500))
    ]
    serial, threaded, writing = (
        1e9 * statistics.median(column) / size for column in zip(*times, strict=True)
    )
    cells = (
        f"{size:,}",
        f"{serial:,.0f}",
        f"{threaded:,.0f}",
        f"{serial / writing:.0f}",
        f"{memory / 2**20:,.2f}",
    )
    return f"| {name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    print(
        "| Game | Games | ns a step, 1 thread | 2 threads | 1 thread, over writing alone | MB |\n"
        + "|---" * 6
        + "|"
    )
    for game in ("parts", "world"):
        for games in SIZES:
            print(row(game, games), flush=True)
