"""`analyse`: what each move of a game cost, and what each roll gave."""

import dataclasses
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import OptionError, Replay
from jpenv.core.seeds import Stream, derived, keys
from jpenv.core.states import States, movers
from jpenv.files.writing import require_vacant_file, write_whole

from . import game_page, game_text
from .judges import Judge
from .luck import step_luck
from .records import AnalysedMove

FORMAT = 1
# The moves that seem worst are often those that the judge's noise hit, so it judges them again.
_JUDGED_AGAIN = 8
_FRESH_JUDGEMENTS = 4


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
        """The moves that lost the most, worst first.

        Args:
            count: The most moves to give. A move that lost nothing is never among them.
            seat: Only this seat's moves.
        """
        mistakes = [move for move in self.moves if move.loss > 0 and seat in (None, move.seat)]
        return sorted(mistakes, key=lambda move: -move.loss)[:count]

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
        return game_page.page(self.replay, self.judge, self.moves, self.worst())

    def __str__(self) -> str:
        return game_text.report(self.replay, self.judge, self.moves, self.worst())


def analyse(replay: Replay | str | os.PathLike[str], judge: Any = "master", seed: int = 0) -> GameAnalysis:
    """Finds each move's loss against the best move, each roll's luck, and the chances to win over time.

    A move is judged by what its mover knew, and not by how it turned out.

    Args:
        replay: A `Replay`, such as `result.replay(7)`, or the path of one.
        judge: "master", "net", or another agent that knows each action's chance to win.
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
