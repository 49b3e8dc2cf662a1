"""Keeps old pickles opening. A pickle names the module of each class in it, and some have moved since."""

import pkgutil
import sys
from collections.abc import Mapping
from types import ModuleType
from typing import Any


class _MovedModule(ModuleType):
    """Stands in for a module that is gone, and imports each of its names only when a pickle asks for it."""

    def __init__(self, name: str, places: Mapping[str, str]) -> None:
        super().__init__(name)
        self._places = places

    def __getattr__(self, name: str) -> Any:
        if name not in self._places:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return pkgutil.resolve_name(self._places[name])


def redirect(moves: Mapping[str, Mapping[str, str]]) -> None:
    """For each module that is gone, `moves` says where its names are now, as "module:name"."""
    for module, places in moves.items():
        sys.modules[module] = _MovedModule(module, places)


MOVES = {
    "jpenv.core.replays": {"Replay": "jpenv.replays:Replay"},
    "jpenv.core.tables": {
        "Player": "jpenv.core.seating:Player",
        "Table": "jpenv.core.seating:Table",
    },
}
