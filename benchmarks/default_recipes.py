"""What the default recipes and those on the bare state reach, over seeds. It needs two quiet cores.

Finished runs stay in the folder, so a stopped trial goes on. Each trial's raw curves go to benchmarks/curves.
"""

import json
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import jpenv
import jpenv_agents

CURVES = Path(__file__).parent / "curves"
GAMES = 2000


class Trial(NamedTuple):
    recipe: str
    options: dict[str, Any]
    keys: dict[str, Any]
    seeds: int
    rivals: tuple[str, ...]


TRIALS = {
    "parts-3": Trial("parts", {"players": 2}, {"minutes": 3}, 5, ("net-v0", "heuristic-v0")),
    "parts-10": Trial("parts", {"players": 2}, {"minutes": 10}, 3, ("net-v0", "heuristic-v0")),
    "world-3": Trial("world", {"players": 4, "mission": "easy"}, {"minutes": 3}, 3, ("heuristic-v0",)),
    "parts-zero-4": Trial("parts-zero", {"players": 2}, {"minutes": 4}, 3, ("net-v0", "heuristic-v0")),
    "world-zero-10": Trial(
        "world-zero", {"players": 4, "mission": "easy"}, {"minutes": 10}, 3, ("heuristic-v0",)
    ),
}


def shown(value: float | None, interval: tuple[float, float]) -> str:
    return f"{value:.1%} ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})"


def save_curves(name: str, runs: list[Path]) -> None:
    """A line of JSON for each point of each run."""
    lines = [
        json.dumps({"run": run.name, **point})
        for run in runs
        for point in json.loads((run / "curve.json").read_text())["points"]
    ]
    CURVES.mkdir(exist_ok=True)
    (CURVES / f"{name}.jsonl").write_text("\n".join(lines) + "\n")


def main(
    name: Annotated[str, typer.Argument(help=", ".join(TRIALS))], folder: Path = Path("runs/defaults")
) -> None:
    """Prints the wins against each rival, or beside it in a team game, with 95% intervals."""
    trial = TRIALS[name]
    game = jpenv.game(trial.recipe.partition("-")[0], **trial.options)
    runs = jpenv_agents.sweep(
        trial.recipe, seeds=range(trial.seeds), out=folder / name, options=trial.options, **trial.keys
    )
    save_curves(name, runs)
    decisions = [json.loads((run / "curve.json").read_text())["points"][-1]["steps"] for run in runs]
    print(f"{name}: {sum(decisions) / len(runs):,.0f} decisions a run")
    luck = "net-v0" if game.cooperative else None
    for rival in trial.rivals:
        result = jpenv_agents.evaluate(
            game, {name: runs, rival: rival}, GAMES * trial.seeds, luck=luck, workers=2
        )
        rate = result.agents[0].adjusted or result.agents[0]
        print(f"{name}, {rival}: {shown(rate.win_rate, rate.interval)} of {GAMES * trial.seeds:,} games")
        if lead := result.comparisons[0].adjusted:
            print(f"lead without the luck: {shown(lead.difference, lead.interval)}")


if __name__ == "__main__":
    typer.run(main)
