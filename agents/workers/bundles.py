"""Finds the files that an agent's name refers to, and packs them for the nodes of a Ray cluster."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from jpenv import FileError

from ..networks.storage import AGENT_FILE
from ..players.names import Spec, parse
from ..user_code import modules_of, weights_named_in


@dataclass(frozen=True)
class Bundle:
    """Files by absolute path. Unpacked, they keep their places relative to each other and to `folder`."""

    folder: str
    files: dict[str, bytes]

    @classmethod
    def of(cls, paths: Iterable[str | os.PathLike[str]]) -> "Bundle":
        """A folder stands for all the files below it."""
        files = {}
        for path in map(Path, paths):
            if not path.exists():
                raise FileError(f"{path}: there is no such file or folder to send")
            contents = filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]
            for file in contents:
                files[os.path.abspath(file)] = file.read_bytes()
        return cls(os.getcwd(), files)

    def unpack(self, root: str) -> Path:
        """Returns the folder to work in."""
        for name, content in self.files.items():
            file = _below(root, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        folder = _below(root, self.folder)
        folder.mkdir(parents=True, exist_ok=True)
        return folder


def portable_path(path: str | os.PathLike[str]) -> str:
    """A spelling that also holds in an unpacked bundle."""
    return os.path.join(".", os.path.relpath(path)) if os.path.isabs(path) else os.fspath(path)


def portable_name(name: str) -> str:
    """The agent's name, with every path that `files_of` follows spelled as a `portable_path`."""
    name = name.strip()
    return _portable(name, parse(name))


def files_of(name: str) -> list[Path]:
    """Every file that loading the agent is known to read.

    They are its `own_files`, those that its options refer to, and the weights that its sources name.
    """
    spec = parse(name)
    by_option = files_by_option(spec)
    files = [*own_files(spec), *chain.from_iterable(by_option.values())]
    weights = [each for file in files if file.suffix == ".py" for each in weights_named_in(file)]
    return list(dict.fromkeys([*files, *weights]))


def own_files(spec: Spec) -> list[Path]:
    """An agent's weights, or its source with the modules that it imports from its own folder."""
    path = Path(spec.target)
    if spec.kind == "built-in":
        return []
    if spec.kind in ("file", "module"):
        return sorted(set(modules_of(spec.target).values()))
    return [path / AGENT_FILE if path.is_dir() else path]


def files_by_option(spec: Spec) -> dict[str, list[Path]]:
    """The files that each option refers to, however deeply names are nested.

    Of folders, only a run folder counts. Any other may be huge, or a place that the agent writes to.
    """
    found = {}
    for key, reference in spec.references.items():
        nested = chain.from_iterable(files_by_option(reference).values())
        files = [file for file in (*own_files(reference), *nested) if file.is_file()]
        if files:
            found[key] = files
    return found


def _portable(name: str, spec: Spec) -> str:
    name = os.path.expanduser(name)
    if not spec.options:
        return _with_portable_target(name, spec)
    head, _, query = name.partition("?")
    sent = files_by_option(spec)
    pairs = []
    for pair in query.split("&"):
        key = pair.partition("=")[0].strip()
        if key in sent:
            pair = f"{key}={_portable(spec.options[key], spec.references[key])}"
        pairs.append(pair)
    return f"{_with_portable_target(head, spec)}?{'&'.join(pairs)}"


def _with_portable_target(name: str, spec: Spec) -> str:
    """`name` has no options."""
    if not os.path.isabs(spec.target):
        return name
    path = portable_path(spec.target)
    return f"{path}:{spec.attribute}" if spec.attribute else path


def _below(root: str, path: str) -> Path:
    return Path(root, os.path.splitdrive(path)[1].lstrip("/\\"))
