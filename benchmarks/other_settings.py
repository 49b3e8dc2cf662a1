"""The default adviser beside `heuristic`, on settings that its network was not trained on.

Run it as `python -m benchmarks.other_settings`.
"""

import typer

import jpenv
import jpenv_agents
from benchmarks.default_recipes import shown
from jpenv_agents.players.loading import strongest_player

SETTINGS = {
    "Parts, `mini`": jpenv.game("parts", components="mini"),
    "Parts, `retail`": jpenv.game("parts", components="retail"),
    "Parts, a drawn set": jpenv.game(
        "parts", components=jpenv.random_components("parts", seed=3, spread=0.5)
    ),
    "World, random employees": jpenv.game("world", mission="hard", employees="random"),
    "World, no errata": jpenv.game("world", mission="hard", errata=False),
    "World, both harder rules": jpenv.game(
        "world", mission="hard", harder_continuous=True, harder_sixth_round=True
    ),
    "World, a drawn set": jpenv.game(
        "world", mission="hard", components=jpenv.random_components("world", seed=3, spread=0.5)
    ),
}


def main(games: int = 200, seed: int = 31) -> None:
    """Rivals play each other, and teams play the same deals. A team's lead leaves out the luck."""
    for label, game in SETTINGS.items():
        adviser = strongest_player(game)
        luck = "net?strict=false" if game.cooperative else None
        result = jpenv_agents.evaluate(game, [adviser, "heuristic"], games=games, seed=seed, luck=luck)
        rates = [shown(each.win_rate, each.interval) for each in result.agents]
        lead = result.comparisons[0].adjusted if luck else None
        rates.append(shown(lead.difference, lead.interval) if lead else "")
        print(f"| {label} | `{adviser}` | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
