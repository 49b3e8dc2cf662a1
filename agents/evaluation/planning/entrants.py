"""The agents of an evaluation: their names, and what a worker builds them from."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from typing import Any

from jpenv import OptionError
from jpenv.core.agents import is_name
from jpenv.core.seating import name_of

from ...specs import parse
from ...workers.bundles import files_of
from .plans import Entrant


class Roster:
    def __init__(self, agents: Any) -> None:
        self.entrants: list[Entrant] = []
        self.sources: list[Any] = []
        if isinstance(agents, Mapping):
            named = [(str(name), source) for name, source in agents.items()]
        else:
            listed = agents if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
            named = [(name_of(source), source) for source in listed]
        if not named:
            raise OptionError("agents: give at least one")
        for name, source in named:
            self._add(name, source, tested=True)

    def companion(self, source: str) -> int:
        """The number of a player that a suite brings along."""
        for index, entrant in enumerate(self.entrants):
            if not entrant.tested and self.sources[index] == source:
                return index
        self._add(source, source, tested=False)
        return len(self.entrants) - 1

    @property
    def names_user_code(self) -> bool:
        """Whether some agent is a user's file or module, and none is an object of this process."""
        named = all(isinstance(source, str) for source in self.sources)
        return named and any(parse(source).kind in ("file", "module", "sb3") for source in self.sources)

    def _add(self, name: str, source: Any, tested: bool) -> None:
        taken = {entrant.name for entrant in self.entrants}
        unique = name
        repeat = 1
        while unique in taken:
            repeat += 1
            unique = f"{name}#{repeat}"
        recorded = files = None
        if is_name(source):
            spec = parse(source)
            text = os.path.expanduser(os.fspath(source).strip())
            if spec.kind == "built-in":
                source = recorded = spec.target + "".join(text.partition("?")[1:])
            else:
                # A Path may spell a folder that has a built-in's name.
                source = recorded = text if parse(text).kind == spec.kind else os.path.join(".", text)
            files = _digest(source)
        self.entrants.append(Entrant(name=unique, source=recorded, files=files, tested=tested))
        self.sources.append(source)


def is_built_in(source: Any) -> bool:
    return isinstance(source, str) and parse(source).kind in ("built-in", "saved")


def _digest(source: str) -> str | None:
    contents = [hashlib.sha256(file.read_bytes()).digest() for file in files_of(source) if file.is_file()]
    return hashlib.sha256(b"".join(sorted(contents))).hexdigest()[:16] if contents else None
