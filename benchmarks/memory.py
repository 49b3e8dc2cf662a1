"""Whether the moves so far help with concealed hands: one network with and without them, at equal decisions.

Run it as `python -m benchmarks.memory`. Finished runs stay in the folder, so a stopped trial goes on.
"""

from pathlib import Path
from typing import Any

import typer
from torch import Tensor

import jpenv
import jpenv_agents
from benchmarks.default_recipes import save_curves, shown
from examples.networks.recall import Recall

OPTIONS: dict[str, Any] = {"players": 2, "hands": "concealed"}
GAMES = 3000


class Forgetful(Recall):
    """The same weights, shown a game without any moves."""

    def recall(self, positions: Tensor, history: Tensor) -> Tensor:
        return super().recall(positions, history[:, :1] * 0)


def main(steps: int = 1_000_000, workers: int = 1, folder: Path = Path("runs/memory")) -> None:
    """Prints each network's wins against `net-v0`, and against the other, over three seeds."""
    agents: dict[str, list[str] | str] = {"net": "net-v0"}
    for name in ("Recall", "Forgetful"):
        network = f"benchmarks.memory:{name}"
        keys: dict[str, Any] = {
            "options": OPTIONS,
            "network": network,
            "steps": steps,
            "threads": 1,
            "rollout": 8192,
            "batch_size": 1024,
            "learning_rate": 0.0035,
            "gae_lambda": 0.5,
            "weight_decay": 0.12,
        }
        runs = jpenv_agents.sweep("parts", seeds=range(3), out=folder / name, workers=workers, **keys)
        save_curves(f"memory-{name.lower()}", runs)
        agents[name] = [f"{run}?network={network}" for run in runs]
    for pair in (("Recall", "net"), ("Forgetful", "net"), ("Recall", "Forgetful")):
        chosen = {name: agents[name] for name in pair}
        first = jpenv_agents.evaluate(jpenv.game("parts", **OPTIONS), chosen, GAMES, workers=workers).agents[
            0
        ]
        print(f"{' against '.join(pair)}: {shown(first.win_rate, first.interval)} of {GAMES:,} games")


if __name__ == "__main__":
    typer.run(main)
