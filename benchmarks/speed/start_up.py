"""The time from the start of Python to the first step, and the memory that a game takes."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator

import jpenv

from .timing import BATCH, GAMES


def first_step_seconds(name: str, cache: str) -> float:
    program = f"import jpenv; e = jpenv.env({name!r}); e.reset(); e.step(e.last()[0]['action_mask'].argmax())"
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True)
    return time.perf_counter() - started


def bytes_in_a_batch(name: str) -> float:
    """For each game, with its `flat` observation and its mask."""
    jpenv.batch(name).reset(seed=0)  # Loads the kernels.
    tracemalloc.start()
    batch = jpenv.batch(name, BATCH, copy=False)
    batch.reset(seed=0)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return size / BATCH


def markdown() -> Iterator[str]:
    yield "| | State | In a batch | Start of Python to first step, cold | With the cache |"
    yield "|---|--:|--:|--:|--:|"
    for name in GAMES:
        with tempfile.TemporaryDirectory() as cache:
            cold = first_step_seconds(name, cache)
            warm = first_step_seconds(name, cache)
        state = jpenv.game(name).start(0).states.nbytes
        sizes = f"{state:,} bytes | {bytes_in_a_batch(name) / 1000:.1f} kB"
        yield f"| {name.title()} | {sizes} | {cold:.1f} s | {warm:.1f} s |"
