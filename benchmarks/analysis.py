"""Whether `jpenv analyse` finds a blunder, and whether its mean losses order the players as their wins do."""

from itertools import count, islice, pairwise
from typing import Annotated, Any

import numpy as np
import typer

import jpenv
import jpenv_agents
from jpenv_agents.players.loading import strongest_player

app = typer.Typer(help=__doc__, add_completion=False)
Name = Annotated[str, typer.Argument(help="parts or world")]

OPTIONS: dict[str, dict[str, Any]] = {"parts": {"players": 2}, "world": {"players": 4, "mission": "hard"}}
LADDERS = {
    "parts": ["random", "greedy", "heuristic", "ppo", "mcts", "expert", "net", "master"],
    "world": ["random", "greedy", "ppo", "heuristic", "net", "master"],
}
OPENING_MOVES = 15


def with_a_blunder(game: jpenv.Game, seed: int, cost: float) -> tuple[jpenv.Replay, int] | None:
    """The judge's own game with one action that its network rates `cost` worse, and that move's number."""
    master = jpenv_agents.load(strongest_player(game), game)
    net = master.network_player
    position = game.start(seed)
    planted = None
    while not position.done:
        moves = len(position.history)
        view = position.view(seed=moves)
        action = master.act(view)
        if planted is None and moves >= OPENING_MOVES:
            chances = net.action_values([view])[0, :, position.seat]
            if chances[action] - np.nanmin(chances) >= cost:
                action = int(np.nanargmin(chances))
                planted = moves + 1
        position.apply(action)
    return None if planted is None else (jpenv.Replay.of(position), planted)


@app.command()
def blunders(name: Name, games: int = 40, cost: float = 0.1) -> None:
    """How often a planted blunder is the move that is ranked worst."""
    game = jpenv.game(name, **OPTIONS[name])
    attempts = (with_a_blunder(game, seed, cost) for seed in count())
    found = 0
    for replay, planted in islice(filter(None, attempts), games):
        analysis = jpenv_agents.analyse(replay)
        worst = analysis.worst(1)[0]
        found += worst.number == planted
        blunder = analysis.moves[planted - 1]
        print(f"The blunder lost {blunder.loss:.1%}, and the worst move {worst.loss:.1%}.", flush=True)
    print(f"The blunder was ranked worst in {found} of {games} games.")


@app.command()
def losses(name: Name, games: int = 60) -> None:
    """`master`'s mean losses in undecided games. In Jurassic Parts, each player meets the one below it."""
    game = jpenv.game(name, **OPTIONS[name])
    ladder = LADDERS[name][::-1]
    line_ups = [(player,) for player in ladder] if game.cooperative else list(pairwise(ladder))
    for line_up in line_ups:
        result = jpenv_agents.evaluate(game, line_up, games=games)
        found = result.mean_losses("master", games=games, undecided=True)
        totals = {each.agent: each for each in found if each.kind == "all"}
        row = [*(f"`{player}`" for player in line_up), f"{result.agents[0].win_rate:.0%}"]
        for player in line_up:
            low, high = totals[player].interval
            row.append(f"{100 * totals[player].per_choice:.2f} ({100 * low:.2f} to {100 * high:.2f})")
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    app()
