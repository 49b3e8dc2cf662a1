"""How the partners of Jurassic World differ: where each places its marker, and how they do in cross-play."""

from collections import Counter

import numpy as np
import typer

import jpenv
import jpenv_agents
from jpenv_agents.players.partners import SCRIPTED, TRAINED

PARTNERS = {"heuristic": "heuristic", "ppo": "ppo"} | {
    name: f"partner?name={name}" for name in (*SCRIPTED, *TRAINED)
}
SPACES = ("dig site", "laboratory", "enclosure", "main street", "building", "other")


def space_of(action: str) -> str | None:
    """The kind of space, if the action places a marker."""
    if not action.startswith("place on "):
        return None
    space = action.removeprefix("place on ")
    if space.startswith("Enclosure"):
        return "enclosure"
    return "building" if not space.islower() else space if space in SPACES else "other"


def placements(game: jpenv.Game, source: str, games: int) -> tuple[Counter[str], float]:
    """Its placements from one seat among `heuristic`s, and the share that `heuristic` would make too."""
    partner, heuristic = (jpenv_agents.load(each, game) for each in (source, "heuristic"))
    spaces = [space_of(game.action_name(action)) for action in range(game.num_actions)]
    batch = jpenv.batch(game, games, autoreset=False)
    batch.reset(seed=0)
    counts: Counter[str] = Counter()
    alike = 0
    while len(rows := np.flatnonzero(~batch.done)):
        views = batch.views(rows)
        own, usual = partner.act_batch(views), heuristic.act_batch(views)
        is_partner = views.seats == rows % game.players
        for action, other in zip(own[is_partner], usual[is_partner], strict=True):
            if space := spaces[action]:
                counts[space] += 1
                alike += action == other
        batch.advance(np.where(is_partner, own, usual), rows)
    return counts, alike / counts.total()


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main(players: int = 4, mission: str = "medium", games: int = 400, workers: int = 1) -> None:
    """Prints both tables. The win rates are without luck."""
    game = jpenv.game("world", players=players, mission=mission)
    print_row("Partner", *(space.capitalize() for space in SPACES), "As `heuristic`")
    for name, source in PARTNERS.items():
        counts, alike = placements(game, source, games)
        print_row(f"`{name}`", *(f"{counts[space] / counts.total():.0%}" for space in SPACES), f"{alike:.0%}")

    result = jpenv_agents.evaluate(game, PARTNERS, games=games, cross_play=True, luck="net", workers=workers)
    rates = [[each.adjusted for each in row if each and each.adjusted] for row in result.matrix]
    print_row("One seat", *(f"`{name}`" for name in PARTNERS))
    for name, row in zip(PARTNERS, rates, strict=True):
        print_row(f"`{name}`", *(f"{100 * (rate.win_rate or 0):.0f}" for rate in row))
    widest = max(rate.interval[1] - rate.interval[0] for row in rates for rate in row)
    print(f"The widest interval reaches {100 * widest / 2:.1f} points to each side.")


if __name__ == "__main__":
    typer.run(main)
