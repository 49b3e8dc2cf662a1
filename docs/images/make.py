"""Draws the pictures that the README and the docs show: python docs/images/make.py"""

from collections.abc import Callable
from pathlib import Path

import jpenv
import jpenv_agents


def best_moment(game: jpenv.Game, seed: int, interest: Callable[[dict], float]) -> jpenv.Position:
    """The position of one game of `greedy` that has the most to show."""
    agent, position = jpenv_agents.load("greedy", game), game.start(seed)
    while not position.done:
        position.apply(agent.act(position.view(seed=len(position.history))))
    return max(jpenv.Replay.of(position).positions(), key=lambda each: interest(each.to_dict()["state"]))


def busy_slab(state: dict) -> float:
    return len(state["chisels"]) * min(len(state["tiles"]), 30) * min(state["turn"], 18)


def busy_park(state: dict) -> float:
    shown = ("rolls", "escaped", "continuous", "top_row", "bottom_row", "buildings")
    crowds = (state["markers"], state["developments"], state["enclosures"].values())
    return 4 * sum(bool(state[key]) for key in shown) + sum(bool(each) for crowd in crowds for each in crowd)


if __name__ == "__main__":
    folder = Path(__file__).parent
    best_moment(jpenv.game("parts", players=4), 0, busy_slab).picture(0).save(folder / "parts.svg")
    best_moment(jpenv.game("world", players=4, mission="medium"), 0, busy_park).picture(0).save(
        folder / "world.svg"
    )
