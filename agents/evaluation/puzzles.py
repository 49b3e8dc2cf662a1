"""Draws puzzles, which are positions with a chance to win for every move, and pays a model for its answer."""

import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, Position, Replay, View
from jpenv.core.seeds import derived, derived_key
from jpenv.core.states import movers
from jpenv.seating.players import Player
from jpenv.seating.tables import Table

from ..players.chat.agent import ChatAgent
from ..players.chat.answers import read_move, text_of
from ..players.learned import NetworkPlayer
from ..players.names import agent_ids
from ..workers.pools import open_workers
from .analysis.solver import solved_chances
from .analysis.values import Judge

Row = dict[str, Any]
Filter = Callable[[Position, Any], bool]

_SCRIPTED = ("greedy-v0", "heuristic-v0")
# Among so many puzzles, a cue may find at most one best move more than a random choice would.
_BLOCK = 32
_GAMES_AT_ONCE = 8
# So many games in a row without a puzzle show that there are none.
_MOST_GAMES = 2000
# The positions of one game that the judge looks at, of those where the mover's chance is in this range.
_TRIES = 6
_OPEN = (0.1, 0.9)
_JUDGEMENTS = 4
# The least by which the best move leads the next. Among rivals, judges often disagree on smaller leads.
_LEAD_IN_A_TEAM = 0.02
_LEAD_AMONG_RIVALS = 0.05


class PuzzleMaker:
    """Called with a key and a count, it returns a block of rows. No two come from one game.

    Args:
        game: The game.
        judge: As for `analyse`.
        only_solved: Whether to keep only endgames that were solved exactly.
    """

    def __init__(self, game: Game, judge: Any, only_solved: bool) -> None:
        if only_solved and (game.cooperative or game.players != 2):
            raise OptionError("solved: only games of two rivals are solved exactly")
        self._game = game
        self._source = judge
        self._only_solved = only_solved

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self._source, self._game)

    @cached_property
    def _players(self) -> list[Player]:
        own = self._judge.network_player
        drawing = NetworkPlayer(self._game, own.network, True, own.description)
        scripted = [name for name in _SCRIPTED if name in agent_ids(self._game)]
        return [Player(source, self._game) for source in (*scripted, own, drawing)]

    def __call__(self, job: tuple[int, int]) -> list[Row]:
        key, count = job
        rows: list[Row] = []
        excess: Any = 0
        games = self._games(key)

        def fits(position: Position, chances: Any) -> bool:
            return bool((excess + _cue_gains(position, chances)).max() <= 1)

        while len(rows) < count:
            puzzles = (self._puzzle_in(replay, fits) for replay in itertools.islice(games, _MOST_GAMES))
            if not (found := next(filter(None, puzzles), None)):
                raise OptionError(f"{_MOST_GAMES:,} games of {self._game} gave no puzzle; try other options")
            excess += _cue_gains(*found[:2])
            rows.append(_row(*found))
        return rows

    def _games(self, key: int) -> Iterator[Replay]:
        """Each seat gets one of the players at random."""
        rows = np.arange(_GAMES_AT_ONCE)
        table = Table(self._game, len(rows), self._players, history=True)
        for first in itertools.count(0, len(rows)):
            keys = derived(np.full(len(rows), key), first + rows)
            table.batch.deal(keys)
            seating = np.stack([derived(keys, 1 + seat) for seat in range(self._game.players)], axis=1)
            table.seat(rows, seating % len(self._players), np.abs(derived(keys, -2)))
            table.play_on(np.zeros(seating.shape))
            yield from [Replay.of(table.batch.position(row)) for row in range(len(rows))]

    def _puzzle_in(self, replay: Replay, fits: Filter) -> tuple[Position, list[float], str | None] | None:
        """A position, its chances and the judge's name. An endgame that can be solved has no judge."""
        choices = [position for position in replay.positions() if len(position.legal_actions()) > 1]
        endgame = None
        for position in reversed(choices):
            if (solved := solved_chances(position)) is None:
                break
            if 2 * solved.count(max(solved)) <= len(solved) and fits(position, solved):
                endgame = position, solved, None
        if endgame or self._only_solved or not choices:
            return endgame
        states = np.concatenate([position.states for position in choices])
        standing = self._judge.values(states, movers(states))[np.arange(len(states)), movers(states)]
        rng = _generator(replay.end)
        for index in rng.permutation(np.flatnonzero((_OPEN[0] < standing) & (standing < _OPEN[1])))[:_TRIES]:
            if chances := self._judged(choices[index], rng, fits):
                return choices[index], chances, self._judge.name
        return None

    def _judged(self, position: Position, rng: np.random.Generator, fits: Filter) -> list[float] | None:
        """The mean over several seeds, if the same move leads with each of them."""
        lead = _LEAD_IN_A_TEAM if self._game.cooperative else _LEAD_AMONG_RIVALS
        found = []
        for key in rng.integers(2**62, size=_JUDGEMENTS).tolist():
            values = self._judge.action_values(position.states, key)
            found.append(values[0, position.legal_actions(), position.seat])
            mean = np.mean(found, axis=0)
            second, first = np.sort(mean)[-2:]
            if first - second < lead or found[-1].argmax() != found[0].argmax() or not fits(position, mean):
                return None
        return mean.round(4).tolist()


def _generator(position: Position) -> np.random.Generator:
    return np.random.default_rng(list(position.key()))


def _cue_gains(position: Position, chances: list[float]) -> NDArray[np.float64]:
    """By how much each cue beats a random choice: a line's place, its length, or its highest odds."""
    lines = position.observe(encoder="text-v1").splitlines()[-len(chances) :]
    places = np.arange(len(lines))
    lengths = np.array(list(map(len, lines)))
    odds = np.array([max(map(int, re.findall(r"(\d+)%", line)), default=0) for line in lines])
    is_best = np.equal(chances, max(chances))
    cues = (-places, places == 1, places == 2, places, lengths, -lengths, odds)
    return np.array([is_best[cue == cue.max()].mean() for cue in cues]) - is_best.mean()


def _row(position: Position, chances: list[float], judge: str | None) -> Row:
    """Every column has one type in all rows, as Arrow needs. That is why the replay is text."""
    moves = list(map(position.game.action_name, position.legal_actions()))
    best = moves[_generator(position).choice(np.flatnonzero(np.equal(chances, max(chances))))]
    return {
        "prompt": ChatAgent(position.game, str).messages(position.view(seed=0, events=True)),
        "completion": [{"role": "assistant", "content": f"Move: {best}"}],
        "moves": moves,
        "chances": chances,
        "solved": judge is None,
        "source": f"model-labelled by {judge}" if judge else "solved by minimax",
        "replay": json.dumps(Replay.of(position).to_dict(), separators=(",", ":")),
        "format": 1,
    }


def draw_puzzles(maker: PuzzleMaker, key: int, count: int, workers: int | None) -> Iterator[list[Row]]:
    """Yields blocks of rows. The key alone decides them, and a larger count starts with the same ones."""
    jobs = [(derived_key.run(key, start), min(_BLOCK, count - start)) for start in range(0, count, _BLOCK)]
    early: dict[int, list[Row]] = {}
    due = 0
    with open_workers(maker, workers, len(jobs)) as pool:
        for index, rows in pool.map(jobs):
            early[index] = rows
            while due in early:
                yield early.pop(due)
                due += 1


def puzzle_reward(
    *, completions: Sequence[Any], replay: Sequence[str], chances: Sequence[Sequence[float]], **others: Any
) -> list[float]:
    """A reward function for TRL: 1 less the chance to win that a move loses, or -1 without a legal move.

    Args:
        completions: Each answer, as text or as a list of chat messages.
        replay: For each answer, this column of its puzzle.
        chances: Likewise.
        **others: `prompts`, the other columns and whatever else the trainer passes. They are ignored.
    """
    rewards = []
    for completion, record, values in zip(completions, replay, chances, strict=True):
        view = _view_of(record)
        answer = completion if isinstance(completion, str) else text_of(completion[-1].get("content"))
        action = read_move(answer, view)
        rewards.append(
            -1.0 if action is None else 1 - (max(values) - values[view.legal_actions.index(action)])
        )
    return rewards


@lru_cache(maxsize=256)
def _view_of(replay: str) -> View:
    return Replay.from_dict(json.loads(replay)).end.view(seed=0)
