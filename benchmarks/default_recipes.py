"""What the default recipes reach, over seeds. Run it on a quiet machine with two cores.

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
    game: str
    options: dict[str, Any]
    keys: dict[str, Any]
    seeds: int
    rivals: tuple[str, ...]


TRIALS = {
    "parts-3": Trial("parts", {"players": 2}, {"minutes": 3}, 5, ("net-v0", "heuristic-v0")),
    "parts-10": Trial("parts", {"players": 2}, {"minutes": 10}, 3, ("net-v0", "heuristic-v0")),
    "world-3": Trial("world", {"players": 4, "mission": "easy"}, {"minutes": 3}, 3, ("heuristic-v0",)),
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
    game = jpenv.game(trial.game, **trial.options)
    runs = jpenv_agents.sweep(
        trial.game, seeds=range(trial.seeds), out=folder / name, options=trial.options, **trial.keys
    )
    save_curves(name, runs)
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
