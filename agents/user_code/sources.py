"""What a user's source file says that it needs, found without running it."""

import importlib.machinery
import os
from collections.abc import Iterator
from itertools import product
from modulefinder import ModuleFinder
from pathlib import Path
from types import CodeType
from typing import Any

from .file_log import is_code_or_weights


def sources_of(file: Path) -> list[Path]:
    """The file, with the modules that it imports from its own folder."""
    neighbours = _imported(os.path.abspath(file.parent), file=file)
    return sorted({Path(os.path.abspath(file)), *neighbours})


def sources_of_module(name: str) -> list[Path]:
    """Those of the module and its imports that are in the working folder."""
    return _imported(os.getcwd(), module=name)


def weights_named_in(file: str | os.PathLike[str]) -> list[Path]:
    """The files of weights whose names stand in a source file. C libraries often open those."""
    try:
        texts = set(_strings(compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)))
    except (OSError, SyntaxError, ValueError):
        return []
    names = [each for each in texts if is_code_or_weights(each) and not each.endswith(".py")]
    if not names:
        return []
    folder = os.path.dirname(os.path.abspath(file))
    starts = (folder, os.path.dirname(folder), os.getcwd())
    folders = filter(os.path.isdir, {os.path.join(*each) for each in product(starts, {"", *texts})})
    paths = (os.path.join(each, os.path.expanduser(name)) for each, name in product(folders, names))
    return sorted({Path(os.path.abspath(path)) for path in paths if os.path.isfile(path)})


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str) and len(value) < 256:
        yield value
    elif isinstance(value, CodeType | tuple):
        for each in value.co_consts if isinstance(value, CodeType) else value:
            yield from _strings(each)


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
