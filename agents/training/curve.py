"""The learning curve: win rates against fixed opponents as training goes on."""

import json
import math
from typing import Any

import numpy as np

from jpenv import Game
from jpenv.core.seating import Player, Table, name_of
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
    opponents: dict[str, Any] = {name_of(source): source for source in run.config.eval_opponents}
    if games[0].cooperative:
        opponents[OWN_TEAM] = None
    win_rates = {
        name: float(np.mean([_win_rate(run, game, others, games_each) for game in games]))
        for name, others in opponents.items()
    }
    seconds = round(run.seconds, 2)
    return CurvePoint(steps=run.steps, seconds=seconds, games=games_each * len(games), win_rates=win_rates)


def _win_rate(run: Run, game: Game, others: Any, games: int) -> float:
    """The learner takes each seat in turn. Without `others`, it takes them all."""
    learner = NetworkPlayer(game, run.network)
    rival = Player(learner, game) if others is None else run.fixed_agents.player(others, game)
    table = Table(game, games, [Player(learner, game), rival])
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
