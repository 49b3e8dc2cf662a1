"""Carries an outside game's registration in a pickle, to a process that has never heard of the game.

Code that can be imported travels by name. Code in a script or a notebook travels by value.
"""

import importlib.util
import io
import pickle
import sys
from contextlib import suppress
from dataclasses import fields
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import cloudpickle

from ..compiled.engine import Engine
from ..compiled.jit import compiled
from . import registry
from .registration import Registration
from .registry import defer


class PackedGame(NamedTuple):
    id: str
    pickled: bytes
    # The top-level module of its rules, and the folder that it was imported from, if any.
    module: str
    folder: str | None


# So that a game is sent on as it arrived, and is packed once however many positions are pickled.
_packed: WeakKeyDictionary[Registration, PackedGame] = WeakKeyDictionary()


def pack(entry: Registration) -> PackedGame:
    if entry not in _packed:
        stream = io.BytesIO()
        pickler = _Pickler(stream)
        # The list is pickled second, by when it is complete.
        pickler.dump((entry, pickler.functions))
        module = registry.place_of(entry.ruleset)[0].partition(".")[0]
        _packed[entry] = PackedGame(entry.id, stream.getvalue(), module, _folder_of(module))
    return _packed[entry]


def unpack(packed: PackedGame) -> None:
    """Registers the game, unless this process has it."""
    if packed.id in registry.GAMES:
        return
    if packed.folder is not None and importlib.util.find_spec(packed.module) is None:
        sys.path.append(packed.folder)
    entry, functions = pickle.loads(packed.pickled)
    for function in functions:
        # Numba looks a function's module up, and knows `compiled` functions by identity, which is lost.
        if function.__module__ not in sys.modules:
            function.__module__ = "__main__"
        compiled(function)
    # Importing its module may have registered it.
    if packed.id not in registry.GAMES:
        registry.add(entry)
        _packed[entry] = packed


class WithGames:
    """Unpickles as `value`, in a process that from then on can find all the games that this one has."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Any, ...]:
        games = []
        for entry in registry.GAMES.values():
            # A game that cannot be packed must not stop work on another.
            with suppress(TypeError, pickle.PicklingError):
                games += [] if entry.built_in else [pack(entry)]
        return _with_games, (games, self.value)


def _with_games(games: list[PackedGame], value: Any) -> Any:
    for packed in games:
        defer(f"the registration of {packed.id} from another process", partial(unpack, packed))
    return value


class _Pickler(cloudpickle.CloudPickler):
    """Notes the functions that travel by value."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.functions: list[FunctionType] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Engine):
            # Without the kernels that it has compiled.
            return Engine, tuple(getattr(value, field.name) for field in fields(value))
        reduced = super().reducer_override(value)
        if isinstance(value, FunctionType) and reduced is not NotImplemented:
            self.functions.append(value)
        return reduced


def _folder_of(module: str) -> str | None:
    found = sys.modules.get(module)
    if module == "__main__" or found is None:
        return None
    place = next(iter(getattr(found, "__path__", ())), None) or getattr(found, "__file__", None)
    return None if place is None else str(Path(place).resolve().parent)
