"""What luck adjustment gains and costs, and whether its estimates and intervals can be trusted."""

import time
from typing import Annotated, Any

import numpy as np
import typer
from numpy.typing import NDArray

import jpenv
import jpenv_agents

app = typer.Typer(help=__doc__, add_completion=False)
Name = Annotated[str, typer.Argument(help="parts or world")]


def usual_game(name: str) -> jpenv.Game:
    return jpenv.game("world", players=4, mission="hard") if name == "world" else jpenv.game(name, players=2)


def line_up(game: jpenv.Game, agent: str, rival: str) -> list[str]:
    return [agent] if game.cooperative else [agent, rival]


def by_deal(result: jpenv_agents.Result) -> NDArray[np.float64]:
    """The first agent's share of the wins on each deal, with its luck and without."""
    shares = []
    for record in result.records():
        seat = record.agents.index(result.agents[0].name)
        shares.append((record.wins[seat], record.wins[seat] - (record.luck or [0])[seat]))
    return np.reshape(shares, (-1, result.plan.cells[0].rotations, 2)).mean(axis=1)


def nonsense(views: jpenv.Views) -> NDArray[np.float64]:
    """A value function that reads the whole observation, and is as bad as can be."""
    observations = views.observe("flat")
    weights = np.random.default_rng(0).normal(size=(observations.shape[1], views.game.players))
    return (observations @ weights.astype(np.float32)) % 1


@app.command()
def variance(name: Name, agents: list[str], games: int = 2000, rival: str = "ppo", luck: str = "net") -> None:
    """How many times less variance each agent's win rate has, and the time that this takes."""
    game = usual_game(name)
    jpenv_agents.evaluate(game, line_up(game, "random", "random"), games=2, luck=luck)  # It compiles.
    print("| Player | Games | Wins | Without luck | Times less variance | Playing a game | Its luck |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for agent in agents:
        played = jpenv_agents.evaluate(game, line_up(game, agent, rival), games=games)
        started = time.perf_counter()
        shares = by_deal(adjusted := played.with_luck(luck))
        seconds = (sum(each.seconds for each in adjusted.timing), time.perf_counter() - started)
        raw_variance, adjusted_variance = shares.var(axis=0)
        row = [f"`{agent}`", f"{played.games:,}", *(f"{rate:.1%}" for rate in shares.mean(axis=0))]
        row += [
            f"{raw_variance / adjusted_variance:.1f}",
            *(f"{1000 * each / games:.1f} ms" for each in seconds),
        ]
        print(f"| {' | '.join(row)} |", flush=True)


@app.command()
def bias(
    name: Name, games: int = 100_000, agent: str = "heuristic", rival: str = "ppo", seed: int = 0
) -> None:
    """The mean luck, which should be zero, by `net` and by a value function of nonsense."""
    game = usual_game(name)
    played = jpenv_agents.evaluate(game, line_up(game, agent, rival), games=games, seed=seed)
    value_functions: dict[str, Any] = {"net": "net", "nonsense": nonsense}
    for label, luck in value_functions.items():
        shares = by_deal(played.with_luck(luck))
        columns = {"raw": shares[:, 0], "adjusted": shares[:, 1], "luck": shares[:, 0] - shares[:, 1]}
        figures = (
            f"{what} {values.mean():.2%} within {1.96 * values.std() / len(values) ** 0.5:.2%}"
            for what, values in columns.items()
        )
        print(f"{label}: {', '.join(figures)}", flush=True)


@app.command()
def coverage(name: Name, experiments: int = 400, games: int = 100, margin: float = 0.06) -> None:
    """How often intervals cover the mean of all experiments together, each of which has its own deals."""
    game = usual_game(name)
    agents = line_up(game, "heuristic", "ppo")
    kinds: dict[str, dict[str, Any]] = {
        f"{games} games": {"games": games},
        f"stopped at a margin of {margin}": {"games": 100_000, "margin": margin},
    }
    truth = None
    for number, (kind, keys) in enumerate(kinds.items()):
        seeds = range(number * experiments, (number + 1) * experiments)
        found = [
            jpenv_agents.evaluate(game, agents, seed=seed, luck="net", **keys).agents[0] for seed in seeds
        ]
        adjusted = [each.adjusted for each in found if each.adjusted]
        # Only the experiments of a fixed size have an unbiased mean.
        truth = np.mean([each.win_rate or 0 for each in adjusted]) if truth is None else truth
        for label, rates in (("raw", found), ("adjusted", adjusted)):
            lows, highs = np.transpose([each.interval for each in rates])
            covered = np.mean((lows <= truth) & (truth <= highs))
            played = np.mean([each.games for each in rates])
            print(
                f"{kind}, {label}: {covered:.1%} of {experiments} cover {truth:.2%}; {played:.0f} games each"
            )


if __name__ == "__main__":
    app()
