"""Imports a user's own agent, network or algorithm. Nothing is sandboxed."""

import hashlib
import importlib
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from functools import partial, reduce, wraps
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from jpenv import FileError, OptionError
from jpenv.errors import unknown
from jpenv.isolation import settings
from jpenv.isolation.children import Children
from jpenv.isolation.exits import is_interruption
from jpenv.isolation.guard import current_guard

from .file_log import is_installed, note_read, watch_files
from .namespaces import PRIVATE_PREFIX, Namespace, find_elsewhere, is_lent, owner_of

# The methods through which this library calls an agent, a network's constructor or an algorithm.
_ENTRANCES = ("__init__", "__call__", "act", "act_batch", "reset", "predict", "preferences", "update")


class _Imported(NamedTuple):
    namespace: Namespace
    module: ModuleType

    @property
    def children(self) -> Children:
        return self.namespace.children

    def hold(self) -> None:
        self.namespace.hold()

    def release(self) -> None:
        self.namespace.release()


# By file, or by folder and module.
_imported: dict[tuple[str, ...], _Imported] = {}


def find(name: str, kind: str) -> Any:
    """What "file.py:Name" or "module:Name" stands for. `kind` says what it is wanted as, for errors."""
    target, _, attribute = name.strip().rpartition(":")
    if not (target and all(word.isidentifier() for word in attribute.split("."))):
        raise OptionError(f"{kind}: {name!r} is not valid; give 'file.py:Class' or 'module:Class'")
    if target.endswith(".py"):
        return from_file(os.path.expanduser(target), attribute)
    return from_module(target, attribute)


def require_class(name: str, kind: str) -> None:
    """Refuses a source file's name that lacks the class."""
    if name.rstrip(":").endswith(".py"):
        raise OptionError(f"{kind}: name the class in {name} too, as in 'file.py:Class'")


def from_file(path: str, attribute: str) -> Any:
    return _attribute(_kept(path, partial(_import_file, path)), path, attribute)


def from_module(name: str, attribute: str) -> Any:
    """One that is installed, or that the program has imported, is shared as usual."""
    guard = current_guard()
    if (guard is not None and name in guard.code) or _folder_of(name) is not None:
        return _attribute(_kept(name, partial(_import_module, name)), name, attribute)
    watch_files()
    module = _run(name, partial(importlib.import_module, name))
    top = name.partition(".")[0]
    for key, each in list(sys.modules.items()):
        if key.partition(".")[0] == top != "__main__" and getattr(each, "__file__", None):
            note_read(str(each.__file__))
    return _named(module, name, attribute)


def _kept(name: str, load: Callable[[], _Imported]) -> _Imported:
    """An agent that is built again and again for its games is built from the same code."""
    guard = current_guard()
    if guard is None:
        found = load()
        found.hold()
    else:
        found = guard.keep(name, load)
    settings.apply(found.namespace.settings)
    return found


def _import_file(path: str) -> _Imported:
    file = Path(path).resolve()
    try:
        source = file.read_bytes()
    except OSError as fault:
        raise FileError(f"{path}: cannot be read: {fault.strerror}") from None
    name = f"{PRIVATE_PREFIX}{hashlib.sha256(bytes(file) + source).hexdigest()[:16]}"

    def run(namespace: Namespace) -> ModuleType:
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        vars(module)["__builtins__"] = namespace.builtins
        try:
            exec(namespace.compiled(str(file)), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        return module

    return _import_once((str(file),), path, [str(file.parent)], run)


def _import_module(name: str) -> _Imported:
    folder = str(_folder_of(name))
    return _import_once((folder, name), name, [folder, os.getcwd()], lambda own: own.import_module(name))


def _import_once(
    key: tuple[str, ...], origin: str, folders: list[str], run: Callable[[Namespace], ModuleType]
) -> _Imported:
    """A file is run once, however many agents it gives, and again after a change to anything that it read."""
    if key not in _imported or _imported[key].namespace.is_outdated():
        namespace = Namespace(folders)
        before = settings.current()
        with namespace.importing():
            module = _run(origin, partial(run, namespace))
        namespace.settings = settings.changes_since(before)
        _imported[key] = _Imported(namespace, module)
    return _imported[key]


def _run(origin: str, run: Callable[[], ModuleType]) -> ModuleType:
    try:
        return run()
    except ModuleNotFoundError as fault:
        if origin.endswith(".py") or not f"{origin}.".startswith(f"{fault.name}."):
            raise
        raise OptionError(f"there is no module {origin!r}; for a file, write 'path/file.py:Class'") from None
    except SystemExit as fault:
        if is_interruption(fault):
            raise
        raise FileError(
            f"{origin} cannot be loaded: it called sys.exit({fault.code!r}) as it was imported. Put what it "
            'does as a script, such as parsing arguments, under `if __name__ == "__main__":`'
        ) from None


def _folder_of(module: str) -> str | None:
    """Where a module of the user's own is imported from. None if it is shared, or nowhere."""
    top = module.partition(".")[0]
    if top in sys.modules and not is_lent(top):
        return None
    spec = find_elsewhere(top)
    if spec is None or (spec.origin is None and os.path.isdir(top)):
        return os.getcwd()
    place = next(iter(spec.submodule_search_locations or ()), spec.origin)
    is_own = place is not None and os.path.exists(place) and not is_installed(os.path.abspath(place))
    return os.path.dirname(os.path.abspath(str(place))) if is_own else None


def _attribute(imported: _Imported, origin: str, attribute: str) -> Any:
    """It has its own modules whenever it is called."""
    namespace, module = imported
    with namespace.importing():
        found = _named(module, origin, attribute)
    if inspect.isfunction(found):
        if "." not in attribute and found.__globals__.get("__builtins__") is namespace.builtins:
            found = vars(module)[attribute] = _within(namespace, found)
        return found
    for kind in (found if isinstance(found, type) else type(found)).__mro__:
        if kind.__module__ == module.__name__ or (owner_of(kind) or [None])[0] is namespace:
            for name in _ENTRANCES:
                if inspect.isfunction(vars(kind).get(name)):
                    setattr(kind, name, _within(namespace, vars(kind)[name]))
    return found


def _within(namespace: Namespace, function: Callable[..., Any]) -> Callable[..., Any]:
    if getattr(function, "namespace", None) is namespace:
        return function

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        token = namespace.enter()
        try:
            return function(*arguments, **keywords)
        finally:
            namespace.leave(token)

    vars(call)["namespace"] = namespace
    return call


def _named(module: ModuleType, origin: str, attribute: str) -> Any:
    try:
        return reduce(getattr, attribute.split("."), module)
    except AttributeError:
        own = [
            name
            for name, value in vars(module).items()
            if getattr(value, "__module__", "") == module.__name__
        ]
        raise OptionError(f"{origin}: {unknown('name', attribute, own)}") from None
