"""Sees to it that all games of an evaluation are played by the same agents, also after resuming."""

import dataclasses
import os
from collections.abc import Sequence
from itertools import chain

from jpenv import FileError
from jpenv.core.agents import is_name

from ...specs import parse
from ...user_code.file_log import WEIGHT_SUFFIXES, Files, digest, is_code_or_weights, merged
from ...user_code.live import files_of_live, live_digest
from ...workers.bundles import files_of
from ..planning.entrants import Roster
from .chunks import Chunk

# Before an agent's name, as the key of a hash of a live object.
_LIVE = "live agent "


class Dependencies:
    """The files that the agents depend on, each with the hash that it had when they first used it.

    They are the files that the agents' names and sources refer to, and those that workers saw them read. Each
    chunk carries what was new at the time, so a journal holds them all.

    Args:
        roster: The agents.
        may_resume: Whether the games are kept for resuming. Only then are live agents hashed.
        is_remote: Whether the workers may have files that this machine lacks.
    """

    def __init__(self, roster: Roster, may_resume: bool, is_remote: bool) -> None:
        self._is_remote = is_remote
        names = [entrant.source for entrant in roster.entrants if entrant.source is not None]
        files = [*chain.from_iterable(map(files_of, names))]
        self._live: Files = {}
        for entrant, source in zip(roster.entrants, roster.sources, strict=True):
            if may_resume and not isinstance(source, str):
                objects = list(getattr(source, "user_code", {}).values()) if is_name(source) else [source]
                files += files_of_live(objects)
                self._live[_LIVE + entrant.name] = live_digest(objects)
        # An empty file is a marker or a log, and nothing to depend on.
        named = {os.path.abspath(file) for file in files if file.is_file() and file.stat().st_size}
        self._known: Files = {path: digest(path) for path in named}
        # Those that nobody has been seen to open. A C library may read or write them.
        self._unseen = {path for path in named if not path.endswith(".py")}
        self._stored: Files = {}
        self._movable = _movable_folders(names)

    def resume(self, origin: object, chunks: Sequence[Chunk]) -> None:
        """Refuses to go on from these games if one of their files has changed."""
        self._stored = merged(dict(chunk.files) for chunk in chunks)
        for key, before in self._stored.items():
            if key.startswith(_LIVE):
                if self._live.get(key, before) != before:
                    raise _refusal(origin, f"the code or the weights of the {key}")
                continue
            now = digest(key)
            if before not in (None, now) and not (now is None and self._is_remote):
                raise _refusal(origin, key)
            self._known[os.path.abspath(key)] = before

    def loaded(self, origin: object, files: Files) -> None:
        """Takes note of what loading an agent read. After resuming, that may be a newer checkpoint."""
        for path, found in files.items():
            is_new = found is not None and self._key(path) not in self._stored
            if self._stored and is_new and path.lower().endswith(WEIGHT_SUFFIXES):
                raise _refusal(origin, f"it now reads {self._key(path)}")
        self._compare(files)

    def checked(self, chunk: Chunk) -> Chunk:
        """A worker's chunk, as it is stored. It raises a FileError if another version of an agent played."""
        files = dict(chunk.files)
        notes = self._compare(files)
        for path in sorted(self._unseen):
            if self._known[path] not in (None, digest(path)):
                notes.append(self._note_change(path))
        known = {self._key(path): each for path, each in self._known.items()} | self._live
        new = [(key, each) for key, each in sorted(known.items()) if self._stored.get(key, "") != each]
        self._stored.update(new)
        return dataclasses.replace(chunk, files=tuple(new), notes=[*chunk.notes, *notes])

    def _compare(self, files: Files) -> list[str]:
        notes = []
        self._unseen.difference_update(files)
        for path, found in files.items():
            before = self._known.setdefault(path, found)
            if found is None:
                self._known[path] = None
            elif before not in (None, found) and is_code_or_weights(path):
                raise FileError(
                    f"{self._key(path)} changed during the evaluation, and an agent has read it again. Games "
                    "of two versions are never mixed: evaluate a copy that stays as it is"
                )
            elif before not in (None, found):
                notes.append(self._note_change(path))
        return notes

    def _note_change(self, path: str) -> str:
        """It may be a log or a mailbox, so play goes on."""
        self._unseen.discard(path)
        if not is_code_or_weights(path):
            self._known[path] = None
        return f"{self._key(path)} changed during the evaluation; an agent may have played with both versions"

    def _key(self, path: str) -> str:
        """Relative where the agents' names are, so that a project can move."""
        return os.path.relpath(path) if path.startswith(self._movable) else path


def _movable_folders(names: Sequence[str]) -> tuple[str, ...]:
    """The working folder and the agents' own, unless the agents are all named by absolute paths."""
    targets = [spec.target for spec in map(parse, names) if spec.kind != "built-in"]
    relative = [target for target in targets if not os.path.isabs(target)]
    if targets and not relative:
        return ()
    folders = {".", *map(os.path.dirname, relative)}
    return tuple(os.path.join(os.path.abspath(folder), "") for folder in folders)


def _refusal(origin: object, what: str) -> FileError:
    return FileError(
        f"{origin} is of another evaluation: an agent's files changed ({what}); restore that, or delete "
        f"{origin} to start afresh"
    )
