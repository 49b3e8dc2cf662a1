"""The result of an evaluation: its statistics, its games, and the files that hold them."""

import dataclasses
import json
import os
import platform
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

import jpenv
from jpenv import OptionError, Replay
from jpenv.core.history import with_notes
from jpenv.files.schema import checked_number
from jpenv.files.writing import require_vacant_file, write_whole

from ..players.loading import strongest_player
from ..terminal import printable
from .analysis.moves import MeanLoss, analysed, mean_losses
from .analysis.values import Judge
from .datasets import games_of, write_minari, write_npz
from .planning.plans import MOST_GAMES, Deals
from .playing.chunks import FORMAT, LuckMeter, read_games
from .reports import html_report, markup
from .reports.markup import csv_lines, pdf_plots
from .statistics.findings import GameRecord
from .statistics.summary import Analysis

_FINDINGS = ("agents", "comparisons", "matrix", "seats", "cells", "forfeits", "timing", "notes")
FORMS = ("json", "csv", "html", "md", "tex", "pdf")
# These are left out of the JSON, so a result that does not use them is stored as it always was.
_UNUSED = (("adjusted", None), ("seeds", 1), ("mean_loss", None), ("loss_interval", None))
ANALYSED_GAMES = 100


class Result(Analysis):
    """What `evaluate` returns. Printing it gives the tables of `jpenv evaluate`.

    All intervals are 95% confidence intervals, for which each deal is one observation.

    Attributes:
        agents: Each agent's win rate, Elo rating and other statistics, in the order given.
        comparisons: A paired comparison of each two agents, on the same deals.
        matrix: The win rates by pair of agents: head to head, or in cross-play.
        seats: Each seat's win rate, whoever sits there.
        cells: The win rate of each line-up's first agent.
        forfeits: The games that agents lost through a fault, by agent and kind.
        timing: Each agent's thinking time.
        notes: Incidents that cost no game, with how often each happened.
        games: The number of games played.
        complete: Whether all planned games were played.
        versions: The versions of jpenv, Python, NumPy and Numba that played the games.
        plan: The seed, the agents, the game's options and the line-ups.
    """

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Result":
        """Reads a saved JSON result, or the journal of an unfinished one.

        Args:
            path: A JSON file from `save` or `jpenv evaluate --json`, or a journal.

        Returns:
            The result, with its statistics computed from the games in the file.
        """
        stored = read_games(path)
        return cls(stored.plan, stored.chunks, stored.versions)

    def replay(self, number: int) -> Replay:
        """Rebuilds one game, to step through, draw or save.

        Args:
            number: The game's `number` among `records()`, counted from 0.

        Returns:
            The game's replay. Its note gives the cause of a forfeit.
        """
        if isinstance(number, bool) or not isinstance(number, int | np.integer):
            raise OptionError(f"game: {number!r} is not valid; give a whole number")
        for chunk in self._chunks:
            row = number - self._first_number(chunk)
            if 0 <= row < len(chunk):
                move_notes = [(index, note) for each, index, note in chunk.move_notes if each == row]
                return self._replay_of(self._records(chunk)[row], move_notes)
        gaps = "" if self.complete else ", of which not all have been played"
        raise OptionError(f"game: there is no game {number}; valid: 0 to {self.plan.games - 1}{gaps}")

    def with_luck(self, luck: Any = "net") -> "Result":
        """Measures the luck in these games, for which no agent has to play again.

        Args:
            luck: The value function, as for `evaluate`.

        Returns:
            A new result, whose rates and comparisons have an `adjusted` form.
        """
        meter = LuckMeter(self.plan, luck)
        plan = self.plan.model_copy(update={"luck": meter.name})
        return Result(plan, list(map(meter.measured, self._chunks)), self.versions)

    def mean_losses(
        self, judge: Any = None, games: int = ANALYSED_GAMES, seed: int = 0, undecided: bool = False
    ) -> list[MeanLoss]:
        """Finds how much of the chance to win each agent gives away, by kind of action.

        Args:
            judge: The player that judges the moves, as for `analyse`.
            games: How many games of each line-up to analyse, from its first on.
            seed: Decides the judge's samples.
            undecided: Count only the choices at which the mover's chance to win was between 20% and 80%.
                Compare agents this way, since one that is far behind has little left to lose.

        Returns:
            For each agent its total, and then an entry for each kind of action, the costliest first.
        """
        self.plan.require_whole_games("an analysis")
        games = checked_number("games", games, 1, MOST_GAMES)
        tables = [setting.build() for setting in self.plan.settings]
        judge = strongest_player(*tables) if judge is None else judge
        judges = [Judge(judge, game) for game in tables]
        chunks = [chunk for chunk in self._chunks if chunk.first < games]
        records = (record for chunk in chunks for record in self._records(chunk)[: games - chunk.first])
        analyses = (
            analysed(self._replay_of(record, []), judges[self.plan.cells[record.cell].setting], seed)
            for record in records
        )
        return mean_losses(analyses, undecided)

    def save_dataset(
        self,
        path: str | os.PathLike[str],
        *,
        observation: Any = None,
        reward: str | None = None,
        overwrite: bool = False,
        allow_test_deals: bool = False,
    ) -> None:
        """Writes every decision of these games as NumPy arrays, for offline or imitation learning.

        Args:
            path: The `.npz` file to write.
            observation: The encoder. By default it is that of the evaluation's game.
            reward: The reward. By default it is that of the evaluation's game.
            overwrite: Replace a file that exists already. Without it, such a file is an error.
            allow_test_deals: Write them even if they have the deals of default evaluations or of a suite.
        """
        if Path(path).suffix.lower() != ".npz":
            raise OptionError(f"{path}: a dataset is saved as .npz")
        require_vacant_file(path, overwrite)
        write_npz(self, games_of(self, observation, reward, allow_test_deals), path)

    def save_minari(
        self,
        dataset_id: str,
        agent: str | None = None,
        *,
        observation: Any = None,
        reward: str | None = None,
        allow_test_deals: bool = False,
    ) -> None:
        """Writes one agent's episodes as a Minari dataset, in Minari's own folder.

        Args:
            dataset_id: The id for `minari.load_dataset`, such as "jpenv/heuristic-v0".
            agent: The name of the agent whose episodes they are. By default it is the first.
            observation: The encoder. By default it is that of the evaluation's game.
            reward: The reward. By default it is that of the evaluation's game.
            allow_test_deals: Write them even if they have the deals of default evaluations or of a suite.
        """
        write_minari(self, games_of(self, observation, reward, allow_test_deals), dataset_id, agent)

    def to_dict(self) -> dict[str, Any]:
        """Returns what the JSON file holds, as plain data, except for the games themselves."""
        findings = {name: getattr(self, name) for name in _FINDINGS}
        plain_findings = json.loads(json.dumps(findings, default=_as_dict))
        return {
            "format": FORMAT,
            "title": self.plan.title,
            "games": self.games,
            "complete": self.complete,
            **plain_findings,
            "versions": self.versions,
            "plan": self.plan.model_dump(mode="json"),
        }

    def save(self, path: str | os.PathLike[str], form: str | None = None, overwrite: bool = False) -> None:
        """Writes the result to a file.

        Args:
            path: The file to write.
            form: "json" for everything, which `load` reads back; "csv" for a row for each game; "html" for a
                report with plots; "md" or "tex" for its tables; or "pdf" for its plots. By default it is the
                form that `path` ends in.
            overwrite: Replace a file that exists already. Without it, such a file is an error.
        """
        if form is None:
            form = Path(path).suffix.lower().lstrip(".")
        if form not in FORMS:
            raise OptionError(f"{path}: a result is saved as .json, .csv, .html, .md, .tex or .pdf")
        require_vacant_file(path, overwrite)
        writers: dict[str, Callable[[Result], bytes | Iterator[str]]] = {
            "json": Result._json_lines,
            "csv": csv_lines,
            "html": html_report.parts,
            "md": markup.markdown,
            "tex": markup.latex,
            "pdf": pdf_plots,
        }
        write_whole(path, writers[form](self))

    def __str__(self) -> str:
        from .reports.terminal import as_text

        return as_text(self)

    def __repr__(self) -> str:
        names = ", ".join(self._names[each] for each in self.plan.tested)
        return f"<Result of {self.games} games: {names}>"

    @cached_property
    def _deals(self) -> Deals:
        return Deals(self.plan)

    def _replay_of(self, record: GameRecord, move_notes: list[tuple[int, str]]) -> Replay:
        setting = self.plan.settings[self.plan.cells[record.cell].setting]
        key = int(self._deals.deal_keys[record.deal])
        names = [printable(name) for name in record.agents]
        note = (
            f"Other players made the first {len(self.plan.puzzles[record.deal].actions)} moves. "
            if self.plan.puzzles
            else ""
        )
        if record.forfeit_seat is not None:
            note += printable(f"Seat {record.forfeit_seat} forfeits: {record.forfeit_cause}")
        actions = with_notes(record.actions, move_notes)
        return Replay.from_deal(setting.build(), key, actions, names=names, note=note)

    def _json_lines(self) -> Iterator[str]:
        """The statistics are indented for reading, and each chunk of games takes one line."""
        head = json.dumps(self.to_dict(), indent=1)
        yield head.removesuffix("\n}") + ',\n "chunks": ['
        for index, chunk in enumerate(self._chunks):
            comma = "," if index else ""
            line = json.dumps(chunk.to_dict(), separators=(",", ":"))
            yield f"{comma}\n  {line}"
        yield "\n ]\n}\n"


def _as_dict(finding: Any) -> dict[str, Any]:
    fields = {field.name: getattr(finding, field.name) for field in dataclasses.fields(finding)}
    return {name: value for name, value in fields.items() if (name, value) not in _UNUSED}


def installed_versions() -> dict[str, str]:
    packages = {name: metadata.version(name) for name in ("numpy", "numba")}
    return {"jpenv": jpenv.__version__, "python": platform.python_version(), **packages}
