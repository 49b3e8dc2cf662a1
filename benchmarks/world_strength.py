"""How much more often Jurassic World's players win than `heuristic`, on the same deals, as Markdown.

Each cell's games are kept in `--folder`, so an interrupted run goes on where it stopped.
"""

from itertools import product
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import numpy as np
import typer
from numpy.typing import NDArray

import jpenv
import jpenv_agents
from jpenv_agents.evaluation.statistics.findings import mean_with_interval

SCRIPT = "heuristic"
MISSIONS = ("easy", "medium", "hard")
# For each game: the result, and the result less its luck.
Wins = NDArray[np.float64]


def play(
    agent: str, mission: str, players: int, games: int, folder: Path, workers: int | None
) -> jpenv_agents.Result:
    """Each cell has deals of its own, so that the cells are independent."""
    return jpenv_agents.evaluate(
        jpenv.game("world", players=players, mission=mission),
        [agent],
        games=games,
        seed=10 * MISSIONS.index(mission) + players,
        luck="net",
        workers=workers,
        journal=folder / f"{quote(agent, safe='')}-{mission}-{players}-{games}.journal",
        resume=True,
    )


def wins_of(result: jpenv_agents.Result) -> Wins:
    return np.array([(each.wins[0], each.wins[0] - (each.luck or [0])[0]) for each in result.records()])


def lead(own: list[Wins], scripts: list[Wins], column: int) -> str:
    """The mean over these cells of the paired difference, in points."""
    differences = [mine[:, column] - theirs[:, column] for mine, theirs in zip(own, scripts, strict=True)]
    mean, (low, high) = mean_with_interval(differences, low=-1)
    return f"{100 * (mean or 0):+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"


def main(
    agents: Annotated[list[str] | None, typer.Argument(show_default="net master")] = None,
    games: int = 400,
    mission: Annotated[list[str] | None, typer.Option(show_default="all")] = None,
    players: Annotated[list[int] | None, typer.Option(show_default="2 to 6")] = None,
    folder: Path = Path("runs/world-strength"),
    workers: int | None = None,
) -> None:
    """Prints each cell, and each mission's mean over the player counts."""
    counts = players or list(range(2, 7))
    print("| Team | Mission | Players | Games | Wins | Script's | Lead | Without luck | A choice |")
    print("|---|---|---|--:|--:|--:|---|---|--:|")
    for agent, name in product(agents or ["net", "master"], mission or MISSIONS):
        results = [play(agent, name, count, games, folder, workers) for count in counts]
        own = list(map(wins_of, results))
        scripts = [wins_of(play(SCRIPT, name, count, games, folder, None)) for count in counts]
        rows = {str(count): slice(index, index + 1) for index, count in enumerate(counts)}
        for label, cells in {**rows, "all": slice(None)}.items():
            rates = [f"{np.mean([each[:, 0] for each in wins[cells]]):.1%}" for wins in (own, scripts)]
            leads = [lead(own[cells], scripts[cells], column) for column in (0, 1)]
            seconds = np.mean([each.timing[0].seconds_per_choice or 0 for each in results[cells]])
            played = f"{games * len(own[cells]):,}"
            row = [f"`{agent}`", name, label, played, *rates, *leads, f"{1000 * seconds:.2f} ms"]
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
