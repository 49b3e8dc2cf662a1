"""The learning curve: win rates against fixed opponents as training goes on."""

import io
import json

import numpy as np

from jpenv import Game
from jpenv.core.seating import Player, Table
from jpenv.core.seeds import Stream, derived, keys
from jpenv.files.writing import write_whole

from ..learned.players import NetworkPlayer
from .checkpoints import CurvePoint, Run

_GAMES = 120
_OWN_TEAM = "as a whole team"


def measure(run: Run) -> CurvePoint:
    """Always on the same deals, which are neither training's nor evaluation's."""
    games = run.config.games()
    each = -(-_GAMES // len(games))
    names = [*run.config.yardsticks, *([_OWN_TEAM] if games[0].cooperative else [])]
    rates = {name: float(np.mean([_win_rate(run, game, name, each) for game in games])) for name in names}
    return CurvePoint(
        steps=run.steps, seconds=round(run.seconds, 2), games=each * len(games), win_rates=rates
    )


def _win_rate(run: Run, game: Game, others: str, games: int) -> float:
    learner = NetworkPlayer(game, run.network)
    rows = np.arange(games)
    table = Table(
        game, games, [Player(each, game) for each in (learner, learner if others == _OWN_TEAM else others)]
    )
    deals = keys(0, Stream.LEARNING_CURVES, games)
    seats = rows % game.players
    table.batch.deal(deals)
    table.seat(rows, (np.arange(game.players) != seats[:, None]).astype(np.int64), derived(deals, 1))
    table.play_on(np.zeros((games, game.players)))
    outcomes = table.batch.outcomes()[rows, seats]
    return float(
        np.mean(outcomes > 0 if game.cooperative else (outcomes * (game.players - 1) + 1) / game.players)
    )


def save_curve(run: Run) -> None:
    from matplotlib.figure import Figure

    points = [point.model_dump() for point in run.curve]
    write_whole(run.folder / "curve.json", json.dumps({"format": 1, "points": points}, indent=1))
    figure = Figure(figsize=(6.4, 3.6), dpi=120, layout="constrained")
    axes = figure.subplots()
    for name in run.curve[-1].win_rates:
        shown = [point for point in run.curve if name in point.win_rates]
        label = name if name == _OWN_TEAM else "with " + name.replace("$", r"\$") + " in the other seats"
        axes.plot(
            [each.seconds / 60 for each in shown],
            [100 * each.win_rates[name] for each in shown],
            "o-",
            label=label,
        )
    axes.set(xlabel="Minutes of training", ylabel="Games won (%)", ylim=(-2, 102))
    axes.set_title(f"{run.config.game}, {run.curve[-1].games} games a point")
    axes.grid(alpha=0.3)
    if axes.lines:
        axes.legend(loc="lower right")
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    write_whole(run.folder / "curve.png", picture.getvalue())
