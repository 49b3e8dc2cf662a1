"""The learning curve: win rates against fixed opponents as training goes on."""

import json
import math
from collections import defaultdict

import numpy as np

from jpenv import Game
from jpenv.core.seating import Player, Table
from jpenv.core.seeds import Stream, derived, keys
from jpenv.files.writing import write_whole

from ..learned.base import win_shares
from ..learned.players import NetworkPlayer
from .figures import CURVE_FILE, OWN_TEAM, draw_run
from .run import CurvePoint, Run


def measure(run: Run) -> CurvePoint:
    """Always on the same deals, which are neither training's nor evaluation's."""
    games = run.config.games()
    games_each = math.ceil(run.config.eval_games / len(games))
    rates = defaultdict(list)
    for game in games:
        learner = Player(NetworkPlayer(game, run.network), game)
        for name, others in {
            **run.curve_players[game],
            **({OWN_TEAM: learner} if game.cooperative else {}),
        }.items():
            rates[name].append(_win_rate(game, learner, others, games_each))
    win_rates = {name: float(np.mean(each)) for name, each in rates.items()}
    seconds = round(run.seconds, 2)
    return CurvePoint(steps=run.steps, seconds=seconds, games=games_each * len(games), win_rates=win_rates)


def _win_rate(game: Game, learner: Player, others: Player, games: int) -> float:
    """The learner takes each seat in turn."""
    table = Table(game, games, [learner, others])
    rows = np.arange(games)
    seats = rows % game.players
    deals = keys(0, Stream.LEARNING_CURVES, games)
    table.batch.deal(deals)
    table.seat(rows, (np.arange(game.players) != seats[:, None]).astype(np.int64), derived(deals, 1))
    table.play_on(np.zeros((games, game.players)))
    return float(np.mean(win_shares(game, table.batch.outcomes()[rows, seats])))


def save_curve(run: Run) -> None:
    """Writes the curve's points and its picture."""
    points = [point.model_dump() for point in run.curve]
    write_whole(run.folder / CURVE_FILE, json.dumps({"format": 1, "points": points}, indent=1))
    write_whole(run.folder / "curve.png", draw_run(run.config.game, run.curve))
