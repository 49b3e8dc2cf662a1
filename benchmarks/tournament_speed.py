"""Times `jpenv evaluate parts greedy random` at two sizes, and measures its memory.

    python benchmarks/tournament_speed.py [--games 10000] [--workers 2]

Each size runs in a new process and writes its JSON result, as a user's command would.
"""

import argparse
import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from typing import NamedTuple

TARGET_SECONDS_FOR_10_000 = 30
FACTOR = 10


class Cost(NamedTuple):
    seconds: float
    # Of the process that gathers the games. A worker holds one chunk at a time.
    peak_megabytes: float


def measure(games: int, workers: int) -> Cost:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "jpenv_agents.cli", "evaluate", "parts", "greedy", "random"]
        command += ["--games", str(games), "--workers", str(workers), "--json", f"{folder}/result.json"]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        sys.exit("the evaluation failed")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--workers", type=int, default=2)
    chosen = parser.parse_args()
    measure(2, 1)  # Compiles, if need be.
    small, large = (measure(games, chosen.workers) for games in (chosen.games, FACTOR * chosen.games))
    print("| Games | Seconds | Games per second | Peak memory |\n|---|---|---|---|")
    for games, cost in ((chosen.games, small), (FACTOR * chosen.games, large)):
        print(
            f"| {games:,} | {cost.seconds:.1f} | {games / cost.seconds:,.0f} | {cost.peak_megabytes:.0f} MB |"
        )
    print(
        f"\n{FACTOR} times the games took {large.seconds / small.seconds:.1f} times the time and "
        f"{large.peak_megabytes / small.peak_megabytes:.2f} times the memory, with {chosen.workers} workers. "
        f"The target for 10,000 games on two cores is {TARGET_SECONDS_FOR_10_000} s."
    )


if __name__ == "__main__":
    main()
