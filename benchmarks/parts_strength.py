"""How often each player of Jurassic Parts wins in one seat against copies of another, as Markdown.

Each match's games are kept in `--folder`, so an interrupted run goes on where it stopped.
"""

from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import quote

import typer

import jpenv
import jpenv_agents

# No shipped network met it in training or in tuning.
STRANGER = "mcts?simulations=1000"


class Match(NamedTuple):
    agent: str
    others: str
    games: int
    options: dict[str, Any]


def _matches(agent: str, others: str, games: int, *players: int) -> list[Match]:
    return [Match(agent, others, games, {"players": count}) for count in players]


HIDDEN = {"players": 2, "items": 2, "hands": "concealed"}
GROUPS = {
    "net": [
        *_matches("net", "heuristic", 1200, 2, 3, 4),
        *_matches("net", "ppo", 1200, 2, 3, 4),
        *_matches("net", "expert", 700, 2),
        Match("net", "heuristic", 1200, HIDDEN),
    ],
    "master": [
        *_matches("master", "net", 600, 2),
        *_matches("master", "expert", 600, 2),
        *_matches("master", "expert", 720, 3, 4),
        Match("master", "net", 600, HIDDEN),
    ],
    "net-v1": [
        *_matches("net-v1", "net", 2400, 2, 3, 4),
        *_matches("net-v1", "heuristic", 1200, 2),
        Match("net-v1", "net", 1200, HIDDEN),
    ],
    "master-v1": [*_matches("master-v1", "master", 1200, 2), *_matches("master-v1", "master", 240, 3, 4)],
    "expert-stranger": _matches("expert", STRANGER, 660, 2),
    "master-stranger": _matches("master", STRANGER, 660, 2),
}


def row(match: Match, folder: Path, workers: int | None) -> list[str]:
    options = ", ".join(f"{key}={value}" for key, value in match.options.items())
    name = quote(f"{match.agent} {match.others} {options} {match.games}", safe="")
    result = jpenv_agents.evaluate(
        jpenv.game("parts", **match.options),
        [match.agent, match.others],
        games=match.games,
        workers=workers,
        journal=folder / f"{name}.journal",
        resume=True,
    )
    low, high = result.agents[0].interval
    wins = f"{result.agents[0].win_rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"
    times = [f"{1000 * (each.seconds_per_choice or 0):.2f} ms" for each in result.timing]
    return [f"`{match.agent}`", f"`{match.others}`", options, f"{result.games:,}", wins, *times]


def main(
    groups: Annotated[list[str] | None, typer.Argument(help=", ".join(GROUPS), show_default="all")] = None,
    folder: Path = Path("runs/parts-strength"),
    workers: int | None = None,
) -> None:
    """Prints a row for each match, with the 95% interval."""
    print("| One seat | The other seats | Options | Games | Wins | Its choice | Their choice |")
    print("|---|---|---|--:|---|--:|--:|")
    for group in groups or GROUPS:
        for match in GROUPS[group]:
            print(f"| {' | '.join(row(match, folder, workers))} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
