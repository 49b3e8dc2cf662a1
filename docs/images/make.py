"""Draws the pictures that the README and the docs show: python docs/images/make.py"""

from collections.abc import Callable
from pathlib import Path

import jpenv
import jpenv_agents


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


if __name__ == "__main__":
    folder = Path(__file__).parent
    best_moment(jpenv.game("parts", players=4), "greedy", 0, busy_slab).picture(0).save(folder / "parts.svg")
    best_moment(jpenv.game("world", players=4, mission="medium"), "heuristic", 1, busy_park).picture(0).save(
        folder / "world.svg"
    )
    short_game().save(folder / "parts.gif", scale=0.6)
