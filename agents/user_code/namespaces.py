"""Gives each agent its own modules, although Python has one table of them for the whole process.

An agent's modules keep their plain names, because pickles, Numba's cache and child processes look them up by
those. They are in `sys.modules` only while the agent's code runs.
"""

from __future__ import annotations

import builtins
import importlib
import os
import secrets
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.abc import Loader
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    ModuleSpec,
    SourceFileLoader,
    SourcelessFileLoader,
)
from operator import attrgetter
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from jpenv.isolation import settings
from jpenv.isolation.children import Children

from .file_log import FileLog, digest, is_installed, watch_files
from .sources import weights_named_in

PRIVATE_PREFIX = "jpenv_user_"
_NEVER_REPLACED = ("jpenv", "jpenv_agents")
_LOADERS = (
    (ExtensionFileLoader, EXTENSION_SUFFIXES),
    (SourceFileLoader, [".py"]),
    (SourcelessFileLoader, [".pyc"]),
)
_real_path = cache(os.path.realpath)
Modules = dict[str, ModuleType]


class Namespace:
    """The modules that one agent imports from its folder, and from those that it adds to `sys.path`.

    Attributes:
        modules: Those that it has imported, by name.
        files: What its code has read and written.
        children: The processes that its code has started.
        settings: The settings of the process that importing it changed.
    """

    def __init__(self, folders: Sequence[str], identity: str = "") -> None:
        self.modules: Modules = {}
        self.files = FileLog(folders[0])
        self.children = Children()
        self.settings: settings.Values = {}
        # `exit` would close stdin.
        self.builtins = {**vars(builtins), "__import__": self._import, "exit": sys.exit, "quit": sys.exit}
        self._identity = identity or secrets.token_hex(8)
        self._folders: list[str] = []
        # The top-level modules and packages that the folders may hold.
        self._names: set[str] = set()
        self._specs: dict[str, ModuleSpec | None] = {}
        self._is_library: dict[str, bool] = {}
        self._imported: set[str] = set()
        self._named_weights: dict[str, str | None] = {}
        self._private_package = f"{PRIVATE_PREFIX}{self._identity}_modules"
        self._holders = 0
        self._has_lost_processes = False
        # While it is shown: the program's own modules and path, and the path as it was last seen.
        self._hidden: Modules = {}
        self._outer_path: list[str] = []
        self._seen_path: list[str] = []
        for folder in dict.fromkeys([folders[0], *reversed(folders)]):
            self._add_folder(folder)
        _ALL[self._identity] = self
        watch_files()
        if _FINDER not in sys.meta_path:
            sys.meta_path.insert(0, _FINDER)

    def is_outdated(self) -> bool:
        """Whether the agent must be imported anew."""
        has_new_weights = any(digest(path) != each for path, each in self._named_weights.items())
        return has_new_weights or self._has_lost_processes or self.files.is_outdated()

    def hold(self) -> None:
        self._holders += 1

    def release(self) -> None:
        """The processes of its code end with its last holder."""
        self._holders -= 1
        if not self._holders and self.children.end():
            self._has_lost_processes = True

    def enter(self) -> Any:
        """Puts its modules in `sys.modules`. Returns the token for `leave`."""
        _TABLE.enter(self)
        return self.files.start()

    def leave(self, token: Any) -> None:
        self.files.stop(token)
        _TABLE.leave(self)

    @contextmanager
    def importing(self) -> Iterator[None]:
        """Like `enter` and `leave`, but no other thread takes its modules away meanwhile."""
        _TABLE.enter(self, importing=True)
        try:
            with self.files.recording():
                yield
        finally:
            _TABLE.leave(self, importing=True)

    def import_module(self, name: str) -> ModuleType:
        return self._import(name, fromlist=["__name__"])

    def compiled(self, file: str) -> CodeType:
        """Never from a .pyc, which misses an edit that keeps a file's size and second."""
        with open(file, "rb") as opened:
            source = opened.read()
        self.files.note_read(file)
        self._named_weights |= {str(each): digest(each) for each in weights_named_in(file)}
        return compile(source, file, "exec", dont_inherit=True)

    def show(self) -> None:
        """For `_Table` alone, like `hide`."""
        self._outer_path = list(sys.path)
        sys.path += [folder for folder in self._folders if folder not in sys.path]
        self._seen_path = list(sys.path)
        for name, owner in list(_TABLE.lent.items()):
            if not is_lent(name):
                del _TABLE.lent[name]
            elif owner is not self and name in self._names:
                _take(name)
            else:
                self._hidden |= _take(name)
        self._hide_namesakes(self._names)
        sys.modules.update(self.modules)

    def hide(self) -> None:
        self._notice_new_folders()
        self.modules = {name: sys.modules.pop(name) for name in self._imported if name in sys.modules}
        self._imported = set(self.modules)
        sys.modules.update(self._hidden)
        self._hidden = {}
        if sys.path != self._outer_path:
            sys.path[:] = [each for each in sys.path if each in self._outer_path or not self._is_own(each)]

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """For a module that is this namespace's own."""
        self._notice_new_folders()
        parent = name.rpartition(".")[0]
        is_private = name.startswith(f"{self._private_package}.")
        if not (is_private or parent in self._imported or (not parent and self._provides(name))):
            return None
        spec = _find(name, path or self._folders)
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self)
        elif spec is not None and spec.origin is not None:
            self.files.note_read(spec.origin)
        if spec is not None and not is_private:
            self._imported.add(name)
        return spec

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (tuple(self._folders), self._identity)

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """What an `import` statement in its modules calls."""
        if _TABLE.shown is self:
            self._notice_new_folders()
        top = name.partition(".")[0]
        if not level and top not in self._names and top not in _TABLE.lent and name in sys.modules:
            return builtins.__import__(name, globals, locals, fromlist or ())
        with self.importing():
            if level or not self._replaces_library(top, globals or {}):
                return builtins.__import__(name, globals, locals, fromlist or (), level)
            own = self._in_place_of_library(top)
            found = builtins.__import__(f"{self._private_package}.{name}", fromlist=fromlist or ())
            return found if fromlist else own

    def _replaces_library(self, name: str, importer: Mapping[str, Any]) -> bool:
        """A file that imports its own name means the library."""
        spec = self._beside(name)
        if spec is None or spec.origin is None or not self._names_library(name):
            return False
        return spec.submodule_search_locations is not None or importer.get("__file__") != spec.origin

    def _in_place_of_library(self, name: str) -> ModuleType:
        """It gets a private name, since other libraries must not get it. What it lacks, the library gives."""
        if self._private_package not in sys.modules:
            sys.modules[self._private_package] = ModuleType(self._private_package)
        sys.modules[self._private_package].__path__ = self._folders
        module = importlib.import_module(f"{self._private_package}.{name}")
        vars(module).setdefault("__getattr__", partial(_from_library, name))
        return module

    def _provides(self, name: str) -> bool:
        spec = self._beside(name)
        if spec is None or self._names_library(name):
            return False
        if spec.origin is not None:
            return True
        # A folder without `__init__.py` may hold only data, or be the checkout of the package that is meant.
        folders = [Path(each) for each in _places(spec)]
        outside = [Path(each) for each in _places(find_elsewhere(name))]
        is_checkout = any(folder in place.parents for folder in folders for place in outside)
        return not outside or (not is_checkout and any(any(each.glob("*.py")) for each in folders))

    def _beside(self, name: str) -> ModuleSpec | None:
        if name in self._names and name not in self._specs:
            self._specs[name] = _find(name, self._folders)
        return self._specs.get(name)

    def _names_library(self, name: str) -> bool:
        if name not in self._is_library:
            spec = getattr(sys.modules.get(name), "__spec__", None) or find_elsewhere(name)
            places = set(_places(spec)) - set(_places(self._beside(name)))
            self._is_library[name] = name in sys.stdlib_module_names or any(map(is_installed, places))
        return self._is_library[name]

    def _hide_namesakes(self, names: set[str]) -> None:
        """A module that the program itself imported from the very same file is shared with it."""
        for name in [each for each in names if each in sys.modules]:
            places = set(_places(getattr(sys.modules[name], "__spec__", None)))
            is_shared = name not in self.modules and not places.isdisjoint(_places(self._beside(name)))
            if not is_shared and self._provides(name):
                self._hidden |= _take(name)

    def _notice_new_folders(self) -> None:
        if sys.path == self._seen_path:
            return
        added = [each for each in sys.path if sys.path.count(each) > self._seen_path.count(each)]
        self._seen_path = list(sys.path)
        for folder in reversed([os.path.abspath(each) for each in added]):
            if not is_installed(folder) and folder not in self._folders:
                self._add_folder(folder)

    def _add_folder(self, folder: str) -> None:
        """A file beside the agent comes before all others."""
        self._folders.insert(1, folder)
        self._specs.clear()
        with suppress(OSError):
            names = {each.partition(".")[0] for each in os.listdir(folder)}
            self._names |= {each for each in names if each.isidentifier() and not each.startswith("__")}
        self._names.difference_update(_NEVER_REPLACED)
        if _TABLE.shown is self:
            self._hide_namesakes(self._names - self._imported)

    def _is_own(self, entry: str) -> bool:
        return os.path.abspath(entry) in self._folders


class _Module(ModuleType):
    """Pickled by its plain name, it could come back as another agent's."""

    __loader__: _Loader

    def __reduce__(self) -> tuple[Any, ...]:
        name = self.__loader__.name
        plain_name = name.partition(".")[2] if name.startswith(PRIVATE_PREFIX) else name
        return self.__loader__.namespace.import_module, (plain_name,)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, namespace: Namespace) -> None:
        super().__init__(name, path)
        self.namespace = namespace

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = _Module(spec.name)
        vars(module)["__builtins__"] = self.namespace.builtins
        return module

    def get_code(self, fullname: str) -> CodeType:
        return self.namespace.compiled(self.path)


class _Table:
    """Decides whose modules are in `sys.modules`: those of the namespace that was entered last.

    Attributes:
        lent: The names that the program itself imported from a namespace, with that namespace.
    """

    def __init__(self) -> None:
        self.shown: Namespace | None = None
        self.lent: dict[str, Namespace] = {}
        self._entered: list[Namespace] = []
        self._importers: list[tuple[Namespace, int]] = []
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)

    def enter(self, namespace: Namespace, importing: bool = False) -> None:
        with self._lock:
            if self._importers:
                self._changed.wait_for(partial(self._may_show, namespace))
            self._entered.append(namespace)
            if importing:
                self._importers.append((namespace, threading.get_ident()))
            self._show(namespace)

    def leave(self, namespace: Namespace, importing: bool = False) -> None:
        with self._lock:
            _remove_last(self._entered, namespace)
            if importing:
                _remove_last(self._importers, (namespace, threading.get_ident()))
                self._changed.notify_all()
            self._show(self._entered[-1] if self._entered else None)

    def _may_show(self, wanted: Namespace) -> bool:
        return all(each is wanted or thread == threading.get_ident() for each, thread in self._importers)

    def _show(self, namespace: Namespace | None) -> None:
        if namespace is not self.shown:
            if self.shown is not None:
                self.shown.hide()
            self.shown = namespace
            if namespace is not None:
                namespace.show()


class _Finder:
    """It comes first in `sys.meta_path`."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if _TABLE.shown is not None:
            return _TABLE.shown.find_spec(name, path)
        owners = [each for each in reversed(_ALL.values()) if name in each.modules and path is None]
        # The program may need an agent's module too, as to pickle the agent, unless it has one of its own.
        places = _places(find_elsewhere(name)) if owners else []
        for owner in owners:
            spec = owner.modules[name].__spec__
            if spec is not None and (not places or places == _places(spec)):
                return ModuleSpec(name, _Lender(owner), origin=spec.origin)
        return None


class _Lender(Loader):
    def __init__(self, owner: Namespace) -> None:
        self._owner = owner

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        _TABLE.lent[name] = self._owner
        sys.modules.update({key: each for key, each in self._owner.modules.items() if _is_within(key, name)})


_TABLE = _Table()
_FINDER = _Finder()
_ALL: dict[str, Namespace] = {}


def find_elsewhere(name: str) -> ModuleSpec | None:
    """The top-level module that Python would import without any namespace."""
    finders = [each for each in sys.meta_path if each is not _FINDER and hasattr(each, "find_spec")]
    return next(filter(None, (each.find_spec(name, None) for each in finders)), None)


def is_lent(name: str) -> bool:
    """Whether the program has a module of that name from a namespace."""
    return name in _TABLE.lent and sys.modules.get(name, False) is _TABLE.lent[name].modules.get(name)


def owner_of(value: Any) -> tuple[Namespace, ModuleType] | None:
    """The namespace and its module that define this class or function under its own name."""
    for namespace in _ALL.values():
        module = namespace.modules.get(getattr(value, "__module__", ""))
        with suppress(AttributeError):
            if module is not None and attrgetter(value.__qualname__)(module) is value:
                return namespace, module
    return None


def _received(folders: tuple[str, ...], identity: str) -> Namespace:
    return _ALL.get(identity) or Namespace(folders, identity)


def _find(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """Unlike Python's own finder, it remembers no listing, and never looks at `sys.path`."""
    for folder in folders:
        spec = FileFinder(folder, *_LOADERS).find_spec(name)
        if spec is not None and spec.loader is not None:
            return spec
    portions = [os.path.join(folder, name.rpartition(".")[2]) for folder in folders]
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = list(filter(os.path.isdir, portions))
    return spec if spec.submodule_search_locations else None


def _places(spec: ModuleSpec | None) -> list[str]:
    """A module's file, or the folders of a package that has none."""
    if spec is None:
        return []
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    return [_real_path(each) for each in places]


def _take(name: str) -> Modules:
    """Removes a module from `sys.modules`, with its submodules."""
    is_package = hasattr(sys.modules.get(name), "__path__")
    names = [each for each in list(sys.modules) if _is_within(each, name)] if is_package else [name]
    return {each: sys.modules.pop(each) for each in names if each in sys.modules}


def _is_within(name: str, package: str) -> bool:
    return name == package or name.startswith(f"{package}.")


def _from_library(library: str, attribute: str) -> Any:
    if attribute.startswith("__"):
        raise AttributeError(attribute)
    return getattr(importlib.import_module(library), attribute)


def _remove_last(items: list[Any], item: Any) -> None:
    del items[-1 - items[::-1].index(item)]
