"""The files that agents need, for machines that do not share this one's disk."""

import importlib.machinery
import os
from collections.abc import Iterable
from dataclasses import dataclass
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

from jpenv import FileError

from ..learned.storage import AGENT_FILE
from ..specs import Spec, parse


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
            for file in filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]:
                files[os.path.abspath(file)] = file.read_bytes()
        return cls(os.getcwd(), files)

    def unpack(self, root: str) -> Path:
        """Returns the folder to work in."""
        for name, content in self.files.items():
            _below(root, name).parent.mkdir(parents=True, exist_ok=True)
            _below(root, name).write_bytes(content)
        _below(root, self.folder).mkdir(parents=True, exist_ok=True)
        return _below(root, self.folder)


def portable_path(path: str | os.PathLike[str]) -> str:
    """A spelling that also holds in an unpacked bundle."""
    return os.path.join(".", os.path.relpath(path)) if os.path.isabs(path) else os.fspath(path)


def portable_name(name: str) -> str:
    name = os.path.expanduser(name)
    spec = parse(name)
    for path in [spec.target, *_paths_among_options(spec)]:
        name = name.replace(path, portable_path(path), 1)
    return name


def files_of(name: str) -> list[Path]:
    """An agent's weights, or its source with the modules that it imports from its own folder."""
    spec = parse(name)
    path = Path(spec.target)
    if spec.kind == "built-in":
        return [file for each in _paths_among_options(spec) for file in files_of(os.path.join(".", each))]
    if spec.kind == "module":
        return _imported(os.getcwd(), module=spec.target)
    if spec.kind == "file":
        return sorted({Path(os.path.abspath(path)), *_imported(os.path.abspath(path.parent), file=path)})
    return [path / AGENT_FILE if path.is_dir() else path]


def _paths_among_options(spec: Spec) -> list[str]:
    """Such as the run folder in "expert?network=runs/a"."""
    values = spec.options.values() if spec.kind == "built-in" else ()
    return [value for value in values if isinstance(value, str) and os.path.exists(value)]


def _imported(folder: str, module: str = "", file: Path | None = None) -> list[Path]:
    finder = _Finder([folder], excludes=["jpenv", "jpenv_agents"])
    try:
        if file is None:
            finder.import_hook(module)
        else:
            finder.run_script(os.path.abspath(file))
    except (ImportError, OSError, SyntaxError, ValueError):
        pass  # It is installed, or loading it will name the fault.
    found = (getattr(each, "__file__", None) for each in finder.modules.values())
    return sorted(Path(each) for each in found if each)


class _Finder(ModuleFinder):
    """The standard finder fails on a package without `__init__.py`."""

    def import_module(self, part: str, name: str, parent: Any) -> Any:
        folders = getattr(parent, "__path__", None) if parent else self.path
        spec = importlib.machinery.PathFinder.find_spec(part, folders) if folders else None
        if spec is None or spec.origin is not None:
            return super().import_module(part, name, parent)
        package: Any = self.add_module(name)
        package.__path__ = [os.path.join(folder, part) for folder in folders or ()]
        return package


def _below(root: str, path: str) -> Path:
    return Path(root, os.path.splitdrive(path)[1].lstrip("/\\"))
