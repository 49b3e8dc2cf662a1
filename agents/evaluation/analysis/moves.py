"""`analyse`: what each move cost and each roll gave, in one game or as a mean, as text and as a page.

The field names of an analysis's records are the keys of its JSON.
"""

import dataclasses
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from jpenv import OptionError, Replay
from jpenv.core.seeds import Stream, derived, keys
from jpenv.core.states import States, movers
from jpenv.files.writing import require_vacant_file, write_whole

from ...terminal import Table, plain_table
from .values import Judge, step_luck

# Smaller losses and luck would show as 0.0 points.
_LEAST_SHOWN = 0.0005
FORMAT = 1
# The moves that seem worst are often those that the judge's noise hit, so it judges them again.
_JUDGED_AGAIN = 8
_FRESH_JUDGEMENTS = 4
ALL_KINDS = "all"
_CUT_OFF = "The judge does not foresee the limit that cut this game off, so no move counts as a mistake."
# A game is undecided while the mover's best move has a chance to win between these.
UNDECIDED = (0.2, 0.8)


@dataclass(frozen=True)
class AnalysedMove:
    """One move. Chances, losses and luck are all shares of a win, so 0.01 is one point.

    Attributes:
        number: The move's number, counted from 1 as in the replay's log.
        seat: Who played it.
        action: The name of the action.
        kind: The kind of action, such as "sell <piece>".
        forced: Whether it was the only legal action.
        best: The name of the action that the judge would have played.
        loss: How much lower the mover's chance to win is than after `best`.
        chances: Each seat's chance to win once the action is chosen and before its dice, as the mover knew.
        luck: By seat, how much better the step's dice, cards and tiles came out than on average.
    """

    number: int
    seat: int
    action: str
    kind: str
    forced: bool
    best: str
    loss: float
    chances: list[float]
    luck: list[float]


@dataclass(frozen=True)
class MeanLoss:
    """What one agent's choices of one kind cost. Forced moves do not count.

    Attributes:
        agent: The agent's name.
        kind: The kind of action that it played, or "all" for all its choices together.
        games: The games analysed in which it had a seat.
        choices: How many such choices it made in them.
        per_choice: The mean loss of one, as a share of a win.
        interval: The 95% confidence interval of `per_choice`, with each game as one observation.
        per_game: Their mean total in a game.
    """

    agent: str
    kind: str
    games: int
    choices: int
    per_choice: float
    interval: tuple[float, float]
    per_game: float


def points(share: float, sign: str = "") -> str:
    """Nothing for what is too small to show."""
    return f"{100 * share:{sign}.1f}" if abs(share) >= _LEAST_SHOWN else ""


def _moves_table(title: str, moves: Sequence[AnalysedMove]) -> Table:
    rows = [
        [
            str(move.number),
            str(move.seat),
            move.action,
            f"{move.chances[move.seat]:.1%}",
            points(move.luck[move.seat], "+"),
            points(move.loss),
            move.best if points(move.loss) else "",
        ]
        for move in moves
    ]
    return Table(title, ["Move", "Seat", "Action", "Chance", "Luck", "Loss", "Better"], rows, (2, 6))


def _totals(replay: Replay, moves: Sequence[AnalysedMove]) -> Table:
    rows = []
    for seat, name in enumerate(replay.names):
        loss = sum(move.loss for move in moves if move.seat == seat)
        luck = sum(move.luck[seat] for move in moves)
        rows.append([str(seat), name, f"{100 * loss:.1f}", f"{100 * luck:+.1f}"])
    return Table("In all", ["Seat", "Player", "Loss", "Luck"], rows, text_columns=(1,))


@dataclass(frozen=True)
class GameAnalysis:
    """What `analyse` returns. Printing it gives the tables of `jpenv analyse`.

    Attributes:
        replay: The game.
        judge: The name of the player that judged it.
        moves: An `AnalysedMove` for each move, in order.
    """

    replay: Replay
    judge: str
    moves: list[AnalysedMove]

    def worst(self, count: int = 5, seat: int | None = None) -> list[AnalysedMove]:
        """The moves that lost the most, worst first. A game that was cut off at its limit has none.

        Args:
            count: The most moves to give. A move that lost nothing is never among them.
            seat: Only this seat's moves.
        """
        if self.replay.end.truncated:
            return []
        mistakes = [move for move in self.moves if move.loss > 0 and seat in (None, move.seat)]
        return sorted(mistakes, key=lambda move: -move.loss)[:count]

    @property
    def caveat(self) -> str:
        """What a reader must know about the figures of a game that was cut off, and else nothing."""
        return _CUT_OFF if self.replay.end.truncated else ""

    def to_dict(self) -> dict[str, Any]:
        """Returns what the JSON file holds, as plain data."""
        return {
            "format": FORMAT,
            "judge": self.judge,
            "worst": [move.number for move in self.worst()],
            "moves": [dataclasses.asdict(move) for move in self.moves],
            "replay": self.replay.to_dict(),
        }

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Writes the analysis to a file.

        Args:
            path: A `.json` file for the figures, or a `.html` file for the replay's page with them.
            overwrite: Replace a file that exists already. Without it, such a file is an error.
        """
        form = Path(path).suffix.lower()
        if form not in (".json", ".html"):
            raise OptionError(f"{path}: an analysis is saved as .json or .html")
        require_vacant_file(path, overwrite)
        write_whole(path, self.as_json() if form == ".json" else self.as_page())

    def as_json(self) -> str:
        return json.dumps(self.to_dict(), indent=1) + "\n"

    def as_page(self) -> str:
        from .review import Review

        return Review(self).page()

    def __str__(self) -> str:
        heading = f"{self.replay.game.ruleset.heading}, as judged by {self.judge}"
        moves = [dataclasses.replace(move, loss=0) for move in self.moves] if self.caveat else self.moves
        notable = [move for move in moves if not move.forced or points(move.luck[move.seat])]
        tables = [
            _moves_table("The moves, with each mover's chance to win before the dice", notable),
            _moves_table("The worst moves", self.worst()),
            _totals(self.replay, moves),
        ]
        note = "Loss and luck are in points of the chance to win. Forced moves without luck are left out."
        parts = [heading, *(plain_table(table) for table in tables if table.rows), note, self.caveat]
        return "\n\n".join(filter(None, parts))


def analyse(replay: Replay | str | os.PathLike[str], judge: Any = None, seed: int = 0) -> GameAnalysis:
    """Finds each move's loss against the best move, each roll's luck, and the chances to win over time.

    A move is judged by what its mover knew, and not by how it turned out.

    Args:
        replay: A `Replay`, such as `result.replay(7)`, or the path of one.
        judge: An agent that knows each action's chance to win, such as "net". By default it is the strongest
            `master` that can play the game.
        seed: Decides the judge's samples.
    """
    replay = replay if isinstance(replay, Replay) else Replay.load(replay)
    return analysed(replay, Judge(judge, replay.game), seed)


def analysed(replay: Replay, judge: Judge, seed: int) -> GameAnalysis:
    """With a judge that is loaded already."""
    game = replay.game
    key = keys(seed, Stream.RESAMPLING)
    states = np.concatenate([position.states for position in replay.positions()])
    action_values = _action_values(judge, states[:-1], replay.actions, key)
    luck = step_luck(judge.values, states[:1], key, [np.array(replay.actions, np.int64)])[0]
    kinds = [kind.pattern for kind in game.ruleset.action_kinds for _ in kind.names]
    moves = []
    for index, (action, seat) in enumerate(zip(replay.actions, movers(states).tolist(), strict=False)):
        own = action_values[index, :, seat]
        best = action if own[action] == np.nanmax(own) else int(np.nanargmax(own))
        moves.append(
            AnalysedMove(
                number=index + 1,
                seat=seat,
                action=game.action_name(action),
                kind=kinds[action],
                forced=bool(np.isfinite(own).sum() == 1),
                best=game.action_name(best),
                loss=float(own[best] - own[action]),
                chances=action_values[index, action].tolist(),
                luck=luck[index].tolist(),
            )
        )
    return GameAnalysis(replay, judge.name, moves)


def _action_values(
    judge: Judge, states: States, actions: Sequence[int], key: NDArray[np.int64]
) -> NDArray[np.float64]:
    values = judge.action_values(states, key.item())
    moves = np.arange(len(states))
    own = values[moves, :, movers(states)]
    losses = np.nanmax(own, axis=1) - own[moves, list(actions)]
    worst = np.argsort(-losses, kind="stable")[:_JUDGED_AGAIN]
    again = judge.action_values(np.tile(states[worst], (_FRESH_JUDGEMENTS, 1)), derived(key, -1).item())
    values[worst] = again.reshape(_FRESH_JUDGEMENTS, *values[worst].shape).mean(axis=0)
    return values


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


def losses_report(losses: Sequence[MeanLoss], judge: str, undecided: bool = False) -> str:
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
