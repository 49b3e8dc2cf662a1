"""Jurassic World's win rates by mission and player count, as the Markdown table in docs/strength.md."""

from typing import Annotated

import typer

import jpenv
import jpenv_agents

MISSIONS = ("easy", "medium", "hard")
PLAYER_COUNTS = range(2, 7)
# What the assumed component values were tuned for, with four players.
HEURISTIC_RANGES = {"easy": (0.70, 0.90), "medium": (0.40, 0.70), "hard": (0.15, 0.45)}
RANDOM_MOST = 0.02


def main(
    agents: Annotated[list[str] | None, typer.Argument(show_default="heuristic greedy random")] = None,
    games: int = 2000,
    seed: int = 0,
    components: str = "standard",
) -> None:
    """Exits with 1 if `heuristic` or `random` wins more or less often than the components were tuned for."""
    rates = {}
    print(f"| Team | Players | {' | '.join(MISSIONS)} |\n|---|---|{'---|' * len(MISSIONS)}")
    for agent in agents or ["heuristic", "greedy", "random"]:
        for players in PLAYER_COUNTS:
            cells = []
            for mission in MISSIONS:
                game = jpenv.game("world", players=players, mission=mission, components=components)
                team = jpenv_agents.evaluate(game, [agent], games=games, seed=seed).agents[0]
                assert team.win_rate is not None
                rates[agent, players, mission] = team.win_rate
                low, high = team.interval
                cells.append(f"{team.win_rate:.1%} ({100 * low:.1f} to {100 * high:.1f})")
            print(f"| `{agent}` | {players} | {' | '.join(cells)} |", flush=True)
    misses = [cell for cell, rate in rates.items() if not _as_tuned(*cell, rate)]
    for agent, players, mission in misses:
        print(f"Outside its range: {agent}, {players} players, {mission}")
    raise typer.Exit(1 if misses else 0)


def _as_tuned(agent: str, players: int, mission: str, rate: float) -> bool:
    if agent == "heuristic":
        low, high = HEURISTIC_RANGES[mission]
        return low <= rate <= high if players == 4 else rate > 0 and (mission != "hard" or rate < 1)
    return agent != "random" or rate < RANDOM_MOST


if __name__ == "__main__":
    typer.run(main)
