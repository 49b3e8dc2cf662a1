"""Draws the pictures that the README and the docs show: python docs/images/make.py"""

import json
from collections.abc import Callable
from itertools import groupby, product
from pathlib import Path

import numpy as np

import jpenv
import jpenv_agents
from jpenv_agents.charts import new_figure
from jpenv_agents.training.runs.plotting import OWN_TEAM, on_one_grid

CURVES = Path(__file__).parents[2] / "benchmarks" / "curves"
# Each horizontal axis: a point's key, its unit, and the label.
AXES = (("seconds", 60, "Minutes on two cores"), ("steps", 1e6, "Millions of decisions"))


def best_moment(
    game: jpenv.Game, player: str, seed: int, interest: Callable[[dict], float]
) -> jpenv.Position:
    """The position of one game that has the most to show."""
    agent = jpenv_agents.load(player, game)
    position = game.start(seed)
    while not position.done:
        position.apply(agent.act(position.view(seed=len(position.history))))
    return max(jpenv.Replay.of(position).positions(), key=lambda each: interest(each.to_dict()["state"]))


def short_game() -> jpenv.Replay:
    game = jpenv.game("parts", components="mini")
    return jpenv_agents.evaluate(game, ["mcts", "heuristic"], games=2).replay(0)


def busy_slab(state: dict) -> float:
    held = sum(len(player["loose"]) + len(player["skeletons"]) for player in state["players"])
    return len(set(state["chisels"].values())) * len(state["chisels"]) * len(state["tiles"]) ** 2 * held


def busy_park(state: dict) -> float:
    shown = ("rolls", "escaped", "continuous", "top_row", "bottom_row", "buildings")
    crowds = (state["markers"], state["developments"], state["enclosures"].values())
    return (
        min(state["entertainment"], 8)
        + 4 * sum(bool(state[key]) for key in shown)
        + sum(bool(each) for crowd in crowds for each in crowd)
    )


def draw_learning(trials: dict[str, str], titles: dict[str, str], out: Path) -> None:
    """The mean and the range of each trial's seeds. `titles` gives each opponent a row of panels."""
    figure = new_figure(9, 0.7 + 2.7 * len(titles))
    panels = figure.subplots(len(titles), len(AXES), sharey=True).ravel()
    for axes, (opponent, (key, unit, x_label)) in zip(panels, product(titles, AXES), strict=True):
        for trial, label in trials.items():
            points = map(json.loads, (CURVES / f"{trial}.jsonl").read_text().splitlines())
            runs = [
                np.transpose([(point[key] / unit, 100 * point["win_rates"][opponent]) for point in run])
                for _, run in groupby(points, lambda point: point["run"])
            ]
            grid, rates = on_one_grid(runs)
            axes.plot(grid, rates.mean(axis=0), label=f"{label}, {len(runs)} seeds")
            axes.fill_between(grid, rates.min(axis=0), rates.max(axis=0), alpha=0.2)
        axes.set(xlabel=x_label, ylabel=titles[opponent], ylim=(-2, 102))
        axes.grid(alpha=0.3)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(out)


if __name__ == "__main__":
    folder = Path(__file__).parent
    best_moment(jpenv.game("parts", players=4), "greedy", 0, busy_slab).picture(0).save(folder / "parts.svg")
    best_moment(jpenv.game("world", players=4, mission="medium"), "heuristic", 1, busy_park).picture(0).save(
        folder / "world.svg"
    )
    short_game().save(folder / "parts.gif", scale=0.6)
    draw_learning(
        {"parts-3": "Hand-made features (parts)", "parts-zero-4": "Bare state (parts-zero)"},
        {"heuristic": "Wins against heuristic (%)", "net": "Wins against net (%)"},
        folder / "parts-learning.png",
    )
    draw_learning(
        {"world-3": "Hand-made features and a teacher (world)", "world-zero-10": "Bare state (world-zero)"},
        {OWN_TEAM: "Wins, four players on easy (%)"},
        folder / "world-learning.png",
    )
