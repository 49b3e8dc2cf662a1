"""The files that a command writes, with the journal that lets it resume."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from jpenv import FileError, OptionError
from jpenv.files.writing import holds_something
from jpenv.seating.agents import name_of

from ..charts import new_figure
from ..evaluation.evaluating import play_plan
from ..evaluation.planning.entrants import Roster
from ..evaluation.planning.plans import Plan
from ..evaluation.playing.storage import read_games, require_same
from ..evaluation.results import Result
from ..signals import signals_held
from ..terminal import tell


class Outputs:
    """`paths` are by form. Whatever would stop them being written is refused before any game is played."""

    def __init__(self, **paths: Path | None) -> None:
        self.paths = {form: path for form, path in paths.items() if path is not None}
        if len({os.path.realpath(path) for path in self.paths.values()}) < len(self.paths):
            raise OptionError("--json, --csv, --html and the other outputs each need a file of their own")
        for path in self.paths.values():
            folder = next(each for each in path.absolute().parents if each.exists())
            if path.is_dir():
                raise FileError(f"{path} is a folder; give a file's name")
            if not _is_device(path) and not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise FileError(f"{path} cannot be written: {folder} is no folder that you may write in")
        if "pdf" in self.paths:
            new_figure(1, 1)  # It raises the error of a missing Matplotlib.
        files = [path for path in self.paths.values() if not _is_device(path)]
        self.journal = files[0].with_name(f"{files[0].name}.journal") if files else None

    def produce(
        self,
        plan: Plan,
        roster: Roster,
        running: dict[str, Any],
        show: Callable[[Result], None],
        luck: str | None = None,
    ) -> Result:
        """Plays the games, writes the files and shows the result."""
        if running.get("resume") and self.journal is None:
            raise OptionError("--resume: give the same --json, --csv or --html as the first time")
        result = self._finished(plan, running, luck)
        if result is not None:
            self.paths = {form: path for form, path in self.paths.items() if not holds_something(path)}
        try:
            if result is None:
                result = play_plan(plan, roster, {**running, "journal": self.journal, "progress": True}, luck)
        except KeyboardInterrupt:
            if self.journal and self.journal.exists():
                tell(f"Stopped. The finished games are in {self.journal}; --resume goes on.")
            raise
        try:
            with signals_held():
                self.write(result)
                if self.journal:
                    self.journal.unlink(missing_ok=True)
        finally:
            show(result)
        return result

    def write(self, result: Result) -> None:
        for form, path in self.paths.items():
            if holds_something(path) and not _is_device(path):
                names = (path.with_name(f"{path.stem}.old-{number}{path.suffix}") for number in count(1))
                kept = next(name for name in names if not name.exists())
                path.rename(kept)
                tell(f"{path} existed already; the earlier file is now {kept}")
            result.save(path, form, overwrite=_is_device(path))

    def _finished(self, plan: Plan, running: dict[str, Any], luck: str | None) -> Result | None:
        """Resuming an evaluation that did finish plays nothing again."""
        path = self.paths.get("json")
        if not (running.get("resume") and path and holds_something(path)):
            return None
        if self.journal and self.journal.exists():
            return None
        stored = read_games(path)
        plan = plan.model_copy(
            update={"time_limit": running.get("time_limit"), "luck": luck and name_of(luck)}
        )
        require_same(path, stored, plan)
        result = Result(*stored)
        return result if result.complete else None


def _is_device(path: Path) -> bool:
    """Such as /dev/stdout, even while that leads to a file."""
    return str(path.parent) in ("/dev", "/dev/fd", "/proc/self/fd") or (path.exists() and not path.is_file())
