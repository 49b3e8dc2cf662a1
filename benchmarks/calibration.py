"""Whether a network's values are chances to win: what it rates 30% should be won 30% of the time.

The network plays every seat on evaluation deals, in each combination of the options that are given.
"""

from itertools import product
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from numpy.typing import NDArray

import jpenv
import jpenv_agents
from jpenv_agents.charts import file_content, new_figure

BINS = 10
VARIANTS: dict[str, list[dict[str, Any]]] = {
    "world": [
        {"players": players, "mission": mission}
        for players, mission in product(range(2, 7), ("easy", "medium", "hard"))
    ],
    "parts": [{"players": players} for players in (2, 3, 4)],
}


def tallies(game: jpenv.Game, agent: str, games: int, seed: int) -> NDArray[np.float64]:
    """Shape (games, bins, 3): the movers' decisions, and the sums of their values and of their results."""
    player = jpenv_agents.load(agent, game)
    result = jpenv_agents.evaluate(game, [agent] * (1 if game.cooperative else 2), games=games, seed=seed)
    # Rivals play each deal from every seat, and copies of one player would repeat the game.
    records = {record.deal: record for record in result.records()}.values()
    found = np.zeros((len(records), BINS, 3))
    for row, record in enumerate(records):
        *positions, _ = result.replay(record.number).positions()
        views = jpenv.batch_from(positions).views()
        values = player.predict(views).value[np.arange(len(views)), views.seats]
        entries = np.column_stack([np.ones(len(views)), values, np.array(record.wins)[views.seats]])
        np.add.at(found[row], np.minimum((values * BINS).astype(int), BINS - 1), entries)
    return found


def main(
    name: Annotated[str, typer.Argument(help="parts or world")],
    agent: str = "net",
    games: Annotated[int, typer.Option(help="For each combination of options.")] = 600,
    out: Path = Path("calibration.png"),
) -> None:
    """Prints the table and draws the plot. The 95% intervals count each game as one observation."""
    variants = [jpenv.game(name, **options) for options in VARIANTS[name]]
    by_game = np.concatenate([tallies(game, agent, games, seed) for seed, game in enumerate(variants)])
    decisions, values, wins = by_game.sum(axis=0).T
    rated = values / decisions
    won = wins / decisions
    margins = 1.96 * np.sqrt(((by_game[:, :, 2] - won * by_game[:, :, 0]) ** 2).sum(axis=0)) / decisions
    for row in zip(decisions, rated, won, margins, strict=True):
        print("{:9,.0f} positions rated {:6.1%}, won {:6.1%} within {:.1%}".format(*row))

    figure = new_figure(4.4, 4.4)
    axes = figure.subplots()
    axes.plot([0, 100], [0, 100], color="grey", linestyle="--", linewidth=0.8)
    axes.errorbar(100 * rated, 100 * won, 100 * margins, fmt="o", markersize=4)
    title = f"{variants[0].ruleset.title}, {len(by_game):,} games"
    axes.set(xlabel=f"Chance to win, as {agent} rates it (%)", ylabel="Won (%)", title=title, aspect="equal")
    axes.grid(alpha=0.3)
    out.write_bytes(file_content(figure, out.suffix.lstrip(".")))


if __name__ == "__main__":
    typer.run(main)
