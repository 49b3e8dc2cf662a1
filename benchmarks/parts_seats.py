"""How often each seat wins Jurassic Parts among equal players, as the Markdown table in docs/strength.md."""

from typing import Annotated

import typer

import jpenv
import jpenv_agents

PLAYER_COUNTS = (2, 3, 4)


def main(
    agents: Annotated[list[str] | None, typer.Argument(show_default="ppo heuristic greedy random")] = None,
    deals: int = 4000,
    seed: int = 0,
) -> None:
    """Copies of one agent take all the seats, and play each deal once from each."""
    seats = range(max(PLAYER_COUNTS))
    print(f"| Agent | Players | {' | '.join(f'Seat {seat}' for seat in seats)} |")
    print(f"|---|---|{'---|' * len(seats)}")
    for agent in agents or ["ppo", "heuristic", "greedy", "random"]:
        for players in PLAYER_COUNTS:
            game = jpenv.game("parts", players=players)
            copies = {"one": agent, "the others": agent}
            result = jpenv_agents.evaluate(game, copies, games=deals * players, seed=seed)
            cells = [""] * len(seats)
            for seat, rate in enumerate(result.seats):
                low, high = rate.interval
                cells[seat] = f"{rate.win_rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"
            print(f"| `{agent}` | {players} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
