"""The mean loss in many games, by agent and kind of action."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from ..text_tables import Table, plain_table
from .moves import GameAnalysis
from .records import AnalysedMove, MeanLoss

ALL_KINDS = "all"
# A game is undecided while the mover's best move has a chance to win between these.
UNDECIDED = (0.2, 0.8)


def mean_losses(analyses: Iterable[GameAnalysis], undecided: bool = False) -> list[MeanLoss]:
    """Each agent's total comes first, and then its kinds of action, the costliest in front."""
    # By agent and kind: the total loss and the number of choices, in each of the agent's games.
    tallies: dict[str, list[dict[str, NDArray[np.float64]]]] = defaultdict(list)
    for analysis in analyses:
        names = analysis.replay.names
        for name in dict.fromkeys(names):
            tally: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(2))
            for move in analysis.moves:
                if names[move.seat] == name and _counts(move, undecided):
                    tally[ALL_KINDS] += (move.loss, 1)
                    tally[move.kind] += (move.loss, 1)
            tallies[name].append(tally)
    found = []
    for name, games in tallies.items():
        kinds = dict.fromkeys(kind for tally in games for kind in tally)
        losses = [_mean_loss(name, kind, np.array([tally[kind] for tally in games])) for kind in kinds]
        found += sorted(losses, key=lambda each: -each.per_game)
    return found


def _counts(move: AnalysedMove, undecided: bool) -> bool:
    if move.forced:
        return False
    low, high = UNDECIDED
    best_chance = move.chances[move.seat] + move.loss
    return not undecided or low < best_chance < high


def _mean_loss(agent: str, kind: str, by_game: NDArray[np.float64]) -> MeanLoss:
    losses, choices = by_game.T
    games = len(by_game)
    mean = float(losses.sum() / choices.sum())
    margin = 1.0
    if games > 1:
        # The standard error of a ratio of two totals.
        error = (losses - mean * choices).std(ddof=1) / choices.mean() / np.sqrt(games)
        margin = float(stdtrit(games - 1, 0.975) * error)
    interval = (max(mean - margin, 0.0), min(mean + margin, 1.0))
    return MeanLoss(agent, kind, games, int(choices.sum()), mean, interval, float(losses.mean()))


def report(losses: Sequence[MeanLoss], judge: str, undecided: bool = False) -> str:
    """The table of `jpenv analyse` for a whole result."""
    rows = [
        [
            each.agent,
            each.kind,
            f"{each.games:,}",
            f"{each.choices:,}",
            f"{100 * each.per_choice:.2f}",
            " to ".join(f"{100 * end:.2f}" for end in each.interval),
            f"{100 * each.per_game:.1f}",
        ]
        for each in losses
    ]
    columns = ["Agent", "Kind of action", "Games", "Choices", "Per choice", "95% interval", "Per game"]
    title = f"Mean loss in points of the chance to win, as judged by {judge}"
    if undecided:
        title += ", while the game was undecided"
    return plain_table(Table(title, columns, rows, text_columns=(0, 1)))
