"""What the first code on the page about Stable-Baselines3 reaches, as it stands there, on one thread.

That code sets no seed, so each run has weights and deals of its own. Finished runs stay in the folder.
"""

import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from scipy import stats

import jpenv_agents

PAGE = Path(__file__).parents[1] / "docs" / "stable-baselines3.md"
GAMES = 2000


def one_run() -> dict[str, float]:
    """Each model's wins, and the minutes of processor time that it learned for."""
    code = PAGE.read_text(encoding="utf-8").split("```python")[1].partition("```")[0]
    namespace: dict[str, Any] = {}
    figures = {}
    for line in code.splitlines():
        started = time.process_time()
        exec(line, namespace)
        name = line.partition(" = ")[0]
        if name in ("parts", "world"):
            figures[f"{name}, minutes"] = (time.process_time() - started) / 60
            result = jpenv_agents.evaluate(name, {"model": namespace[name], "greedy": "greedy"}, GAMES)
            figures[f"{name}, wins in percent"] = 100 * (result.agents[0].win_rate or 0)
    return figures


def main(runs: int = 3, folder: Path = Path("runs/stock-sb3")) -> None:
    """Prints each figure's mean, with Student's 95% interval over the runs."""
    torch.set_num_threads(1)
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{run}.json" for run in range(runs)]
    for file in files:
        if not file.exists():
            file.write_text(json.dumps(one_run()))
    results = [json.loads(file.read_text()) for file in files]
    for name in results[0]:
        values = np.array([each[name] for each in results])
        low, high = np.clip(stats.ttest_1samp(values, 0).confidence_interval(), 0, 100)
        print(f"{name}: {values.mean():.1f} ({low:.1f} to {high:.1f}), from {values.round(1)}")


if __name__ == "__main__":
    typer.run(main)
