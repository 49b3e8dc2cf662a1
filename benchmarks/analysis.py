"""Whether `jpenv analyse` finds a blunder, and whether its mean losses order the players as their wins do."""

from itertools import count, islice
from typing import Annotated, Any

import numpy as np
import typer

import jpenv
import jpenv_agents

app = typer.Typer(help=__doc__, add_completion=False)
Name = Annotated[str, typer.Argument(help="parts or world")]

OPTIONS: dict[str, dict[str, Any]] = {"parts": {"players": 2}, "world": {"players": 4, "mission": "hard"}}
LADDERS = {
    "parts": ["random", "greedy", "heuristic", "ppo", "mcts", "expert", "net", "master"],
    "world": ["random", "greedy", "ppo", "heuristic", "net", "master"],
}
RIVAL = "ppo-v0"
OPENING_MOVES = 15


def with_a_blunder(game: jpenv.Game, seed: int, cost: float) -> tuple[jpenv.Replay, int] | None:
    """A game of `master` that has one action which `net` rates `cost` worse, and that move's number."""
    master = jpenv_agents.load("master", game)
    net = jpenv_agents.load("net", game)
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
def losses(name: Name, games: int = 40) -> None:
    """Each player's mean loss. In Jurassic Parts, all play against the same rival."""
    game = jpenv.game(name, **OPTIONS[name])
    print("| Player | Wins | Loss for a game | Loss for a choice |")
    print("|---|--:|--:|---|")
    for player in LADDERS[name]:
        result = jpenv_agents.evaluate(game, [player] if game.cooperative else [player, RIVAL], games=games)
        total = next(each for each in result.mean_losses(games=games) if each.agent == player)
        low, high = total.interval
        per_choice = f"{100 * total.per_choice:.2f} ({100 * low:.2f} to {100 * high:.2f})"
        wins = f"{result.agents[0].win_rate:.0%}"
        print(f"| `{player}` | {wins} | {100 * total.per_game:.0f} | {per_choice} |", flush=True)


if __name__ == "__main__":
    app()
