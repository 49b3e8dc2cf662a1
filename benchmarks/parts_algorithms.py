"""Training methods for two-player Jurassic Parts, side by side at equal time on one thread.

Each method is trained with three seeds. Finished runs stay in the folder, so a stopped run goes on.
"""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import jpenv
import jpenv_agents

SEEDS = (0, 1, 2)
GAMES = 1000
OPPONENTS = ("greedy", "heuristic")
NETWORK = {"network": "scoring", "observation": "actions-v1", "width": 256}
PPO = {
    **NETWORK,
    "opponents": [],
    "self_play": 1,
    "past_versions": 0,
    "envs": 1024,
    "rollout": 16384,
    "batch_size": 2048,
    "epochs": 2,
    "optimizer": "soap",
    "learning_rate": 0.003,
    "entropy_weight": 0.04,
    "gae_lambda": 0.6,
    "value_weight": 1,
    "final_entropy_share": 0.05,
    "weight_decay": 0,
}
EXPERT_ITERATION = {**NETWORK, "algorithm": "expert-iteration"}


class Trial(NamedTuple):
    minutes: float
    methods: dict[str, dict[str, Any]]


TRIALS = {
    "mini": Trial(
        2,
        {
            "ppo": PPO,
            "expert-iteration": EXPERT_ITERATION,
            "expert-iteration with symmetries": {**EXPERT_ITERATION, "symmetries": True},
            "td": {"algorithm": "td"},
        },
    ),
    "standard": Trial(4, {"ppo": PPO, "expert-iteration": EXPERT_ITERATION}),
}


def wins(game: jpenv.Game, runs: list[Path], opponent: str) -> str:
    method = jpenv_agents.evaluate(game, {"method": runs, opponent: opponent}, games=GAMES).agents[0]
    low, high = method.interval
    return f"{method.win_rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def main(
    components: Annotated[str, typer.Argument(help="mini or standard")],
    folder: Path = Path("runs/parts-algorithms"),
) -> None:
    """Prints each method's wins against the OPPONENTS, with 95% intervals, and draws the curves."""
    trial = TRIALS[components]
    game = jpenv.game("parts", components=components)
    shared = {"game": "parts", "options": {"components": components}, "minutes": trial.minutes, "threads": 1}
    curve = {"eval_opponents": list(OPPONENTS), "eval_games": 200, "eval_points": 8}
    runs = {}
    for name, recipe in trial.methods.items():
        out = folder / components / name.replace(" ", "-")
        runs[name] = jpenv_agents.sweep({**shared, **curve, **recipe}, seeds=SEEDS, out=out)
        cells = [wins(game, runs[name], opponent) for opponent in OPPONENTS]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(jpenv_agents.plot(runs, folder / f"{components}.png", x="minutes"))


if __name__ == "__main__":
    typer.run(main)
