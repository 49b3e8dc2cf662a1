"""The files that agents need, for machines that do not share this one's disk."""

import importlib.machinery
import os
from collections.abc import Iterable
from dataclasses import dataclass
from modulefinder import ModuleFinder
from pathlib import Path

from jpenv import FileError

from ..specs import parse

_SAVED_AGENT = (".safetensors", ".json")
# Set in a process that works in an unpacked bundle.
ROOT_VARIABLE = "JPENV_BUNDLE_ROOT"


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


def located(name: str) -> str:
    """An agent's name or a path, as this process must spell it."""
    root = os.environ.get(ROOT_VARIABLE)
    return str(_below(root, name)) if root and os.path.isabs(name) else name


def files_of(name: str) -> list[Path]:
    """An agent's weights, or its source with the modules that it imports from its own folder."""
    spec = parse(name)
    path = Path(spec.target)
    if spec.kind == "built-in":
        return []
    if spec.kind == "module":
        return _imported(os.getcwd(), module=spec.target)
    if spec.kind == "file":
        return sorted({Path(os.path.abspath(path)), *_imported(os.path.abspath(path.parent), file=path)})
    return sorted(each for each in path.iterdir() if each.suffix in _SAVED_AGENT) if path.is_dir() else [path]


def _imported(folder: str, module: str = "", file: Path | None = None) -> list[Path]:
    finder = _Finder([folder], excludes=["jpenv", "jpenv_agents"])
    try:
        if file is None:
            finder.import_hook(module)  # type: ignore[attr-defined]
        else:
            finder.run_script(os.path.abspath(file))
    except (ImportError, OSError, SyntaxError, ValueError):
        pass  # It is installed, or loading it will name the fault.
    found = (getattr(each, "__file__", None) for each in finder.modules.values())
    return sorted(Path(each) for each in found if each)


class _Finder(ModuleFinder):
    """The standard finder fails on a package without `__init__.py`."""

    def import_module(self, part: str, name: str, parent: object) -> object:
        folders = getattr(parent, "__path__", None) if parent else self.path
        spec = importlib.machinery.PathFinder.find_spec(part, folders) if folders else None
        if spec is None or spec.origin is not None:
            return super().import_module(part, name, parent)  # type: ignore[misc]
        package = self.add_module(name)  # type: ignore[attr-defined]
        package.__path__ = [os.path.join(folder, part) for folder in folders or ()]
        return package


def _below(root: str, path: str) -> Path:
    return Path(root, os.path.splitdrive(path)[1].lstrip("/\\"))
