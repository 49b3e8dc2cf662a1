"""How Jurassic World's players differ: where their markers go and what they do, early and later in a game."""

from collections import Counter
from typing import Annotated

import typer

import jpenv
import jpenv_agents

EARLY_ROUNDS = 4


def habits(result: jpenv_agents.Result) -> dict[str, float]:
    """Means for a game."""
    counts: Counter[str] = Counter()
    for record in result.records():
        replay = result.replay(record.number)
        for position, action in zip(replay.positions(), replay.actions, strict=False):
            name = position.game.action_name(action)
            when = "early" if position.summary()["rounds"] <= EARLY_ROUNDS else "later"
            counts[f"{_habit(name)}, {when}"] += 1
    means = {name: count / result.games for name, count in counts.items()}
    return {**dict(sorted(means.items())), **result.agents[0].figures}


def _habit(action: str) -> str:
    verb, _, subject = action.partition(" ")
    if verb != "place":
        return action if verb == "buy" else verb
    if subject.startswith("on Enclosure"):
        return "place on an enclosure"
    return action if subject.islower() else "place on a building"


def main(
    agents: Annotated[list[str] | None, typer.Argument(show_default="heuristic master")] = None,
    players: int = 4,
    mission: str = "hard",
    games: int = 200,
) -> None:
    """Prints how often each does each thing in a game, and how the games end."""
    agents = agents or ["heuristic", "master"]
    game = jpenv.game("world", players=players, mission=mission)
    found = [habits(jpenv_agents.evaluate(game, [agent], games=games)) for agent in agents]
    print(f"{'':36}", *(f"{agent:>10}" for agent in agents))
    for name in sorted({name for each in found for name in each}):
        print(f"{name:36}", *(f"{each.get(name, 0):10.2f}" for each in found))


if __name__ == "__main__":
    typer.run(main)
