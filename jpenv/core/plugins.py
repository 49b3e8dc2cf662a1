"""Runs the code that registers outside games: installed packages, and the files that JPENV_GAMES names."""

import importlib
import importlib.util
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

from ..errors import FileError

ENTRY_POINT_GROUP = "jpenv.games"
VARIABLE = "JPENV_GAMES"

# What has yet to run: a description for the warning if it fails, and the function.
_pending: list[tuple[str, Callable[[], object]]] = []


def discover() -> None:
    """Runs every plugin. One that fails is tried again, and reported, when the games are next looked up.

    A plugin may fail now only because it is the module that is importing jpenv.
    """
    plugins: list[tuple[str, Callable[[], object]]] = []
    for point in entry_points(group=ENTRY_POINT_GROUP):
        plugins.append((f"the entry point {point.name} = {point.value}", point.load))
    for path in os.environ.get(VARIABLE, "").split(os.pathsep):
        if path.strip():
            file = Path(path.strip()).expanduser().resolve()
            plugins.append((f"{VARIABLE}={path}", partial(_import_file, file)))
    for description, load in plugins:
        try:
            load()
        except Exception:
            defer(description, load)


def defer(description: str, load: Callable[[], object]) -> None:
    """Leaves `load`, which registers a game, until a game is looked for and not found."""
    _pending.append((description, load))


def run_pending() -> None:
    while _pending:
        description, load = _pending.pop(0)
        with reported(f"{description} gave no game"):
            load()


@contextmanager
def reported(consequence: str) -> Iterator[None]:
    """Turns one game's fault into a warning, so that it does not take the other games with it."""
    try:
        yield
    except Exception as fault:
        warnings.warn(f"{consequence}: {type(fault).__name__}: {fault}", stacklevel=3)


def _import_file(file: Path) -> None:
    """Imports it under its own name, so that `import` finds the same module."""
    if file.suffix != ".py" or "." in file.stem or not file.is_file():
        raise FileError(f"{file}: give a Python file that exists, with no dot in its name before .py")
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    found = importlib.util.find_spec(file.stem)
    if found is None or found.origin is None or Path(found.origin).resolve() != file:
        raise FileError(f"{file}: another module is called {file.stem!r} already; rename the file")
    importlib.import_module(file.stem)
