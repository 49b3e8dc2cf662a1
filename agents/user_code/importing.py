"""Imports a user's own agent, network or algorithm, as Python would import a script. Nothing is sandboxed."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from jpenv import FileError, OptionError
from jpenv.errors import unknown

from .sources import digest, modules_of

# By name: the file of each module that a user's code has beside it, and its hash when that code was loaded.
_claimed: dict[str, tuple[Path, str | None]] = {}


def find(name: str, kind: str) -> Any:
    """What "file.py:Name" or "module:Name" stands for. `kind` says what it is wanted as, for errors."""
    target, _, attribute = name.strip().rpartition(":")
    if not (target and all(word.isidentifier() for word in attribute.split("."))):
        raise OptionError(f"{kind}: {name!r} is not valid; give 'file.py:Class' or 'module:Class'")
    module = _import(os.path.expanduser(target))
    try:
        return reduce(getattr, attribute.split("."), module)
    except AttributeError:
        own = [
            key for key, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__
        ]
        raise OptionError(f"{target}: {unknown('name', attribute, own)}") from None


def require_class(name: str, kind: str) -> None:
    """Refuses a source file's name that lacks the class."""
    if name.rstrip(":").endswith(".py"):
        raise OptionError(f"{kind}: name the class in {name} too, as in 'file.py:Class'")


def _import(target: str) -> ModuleType:
    is_file = target.endswith(".py")
    if is_file and not os.path.isfile(target):
        raise FileError(f"{target}: cannot be read: there is no such file")
    modules = modules_of(target)
    _claim(target, {name: file for name, file in modules.items() if name != "__main__"})
    folder = os.path.dirname(os.path.abspath(target)) if is_file else os.getcwd()
    if modules:
        sys.path[:] = [folder, *(each for each in sys.path if each != folder)]
        importlib.invalidate_caches()
    run: Callable[[str], ModuleType] = (
        partial(_run_file, digest(modules.values())) if is_file else importlib.import_module
    )
    try:
        return run(target)
    except ModuleNotFoundError as fault:
        if is_file or not f"{target}.".startswith(f"{fault.name}."):
            raise
        raise OptionError(f"there is no module {target!r}; for a file, write 'path/file.py:Class'") from None
    except SystemExit as fault:
        raise FileError(
            f"{target} cannot be loaded: it called sys.exit({fault.code!r}) as it was imported. Put what it "
            'does as a script, such as parsing arguments, under `if __name__ == "__main__":`'
        ) from None


def _claim(target: str, modules: dict[str, Path]) -> None:
    """Python has one module of each name, and another file's must never stand in. An edit drops it."""
    for name, file in modules.items():
        taken = getattr(sys.modules.get(name), "__file__", None) or _claimed.get(name, [file])[0]
        if os.path.exists(taken) and not file.samefile(taken):
            raise OptionError(
                f"{target} needs the module {name!r} from {file}, but this process has that name for "
                f"{taken}; rename one of the two"
            )
    present = {name: (file, digest([file])) for name, file in modules.items()}
    if any(_claimed.get(name, each) != each for name, each in present.items()):
        for name, file in modules.items():
            sys.modules.pop(name, None)
            # Python's own check misses an edit of the same size within a second.
            Path(importlib.util.cache_from_source(file)).unlink(missing_ok=True)
    _claimed.update(present)


def _run_file(version: str | None, path: str) -> ModuleType:
    """Each version of a file runs once, under a name of its own, since many are called agent.py."""
    file = os.path.abspath(path)
    name = f"_jpenv_user_{version}_{abs(hash(file)):x}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = file
        try:
            exec(compile(Path(file).read_bytes(), file, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        # No other process could import it by that name.
        cloudpickle.register_pickle_by_value(module)
    return sys.modules[name]
