"""Imports a user's own agent, network or algorithm. Nothing is sandboxed."""

import hashlib
import importlib
import importlib.util
import os
import sys
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from jpenv import FileError, OptionError
from jpenv.errors import unknown


def find(name: str, kind: str) -> Any:
    """What "file.py:Name" or "module:Name" stands for. `kind` says what it is wanted as, for errors."""
    target, _, attribute = name.strip().rpartition(":")
    if not (target and all(word.isidentifier() for word in attribute.split("."))):
        raise OptionError(f"{kind}: {name!r} is not valid; give 'file.py:Class' or 'module:Class'")
    if target.endswith(".py"):
        return from_file(os.path.expanduser(target), attribute)
    return from_module(target, attribute)


def from_file(path: str, attribute: str) -> Any:
    file = Path(path).resolve()
    try:
        source = file.read_bytes()
    except OSError as fault:
        raise FileError(f"{path}: cannot be read: {fault.strerror}") from None
    # An edited file is a new module; an unchanged one is run once, however many agents it gives.
    name = f"jpenv_user_{hashlib.sha256(bytes(file) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        _reach(str(file.parent))
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return _attribute(sys.modules[name], path, attribute)


def from_module(name: str, attribute: str) -> Any:
    _reach(os.getcwd())
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as fault:
        if not f"{name}.".startswith(f"{fault.name}."):
            raise
        raise OptionError(f"there is no module {name!r}; for a file, write 'path/file.py:Class'") from None
    return _attribute(module, name, attribute)


def _reach(folder: str) -> None:
    """Lets the agent import its neighbours, without letting them hide installed packages."""
    if folder not in sys.path:
        sys.path.append(folder)


def _attribute(module: ModuleType, origin: str, attribute: str) -> Any:
    try:
        return reduce(getattr, attribute.split("."), module)
    except AttributeError:
        own = [
            name
            for name, value in vars(module).items()
            if getattr(value, "__module__", "") == module.__name__
        ]
        raise OptionError(f"{origin}: {unknown('name', attribute, own)}") from None
