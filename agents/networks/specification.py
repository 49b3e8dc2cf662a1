"""Which network a recipe or a caller asks for, and how code is named in files, which cannot hold it."""

import inspect
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# The torch modules that ship with the package. Naming one imports no code of the user's.
BUILT_IN_MODULES = {
    "mlp": "jpenv_agents.networks.torch_network:MLP",
    "sb3": "jpenv_agents.networks.sb3_policy:SB3Policy",
}


@dataclass(frozen=True)
class ModuleSpec:
    """How to build a torch module."""

    # A built-in module's name, "file.py:Class", a class, a function that builds a module, or a module.
    source: Any
    kwargs: dict[str, Any] = field(default_factory=dict)
    # For a module that does not name its own encoder.
    observation: Any = None
    # Whether its values are logits of the chance to win, by which it picks its actions.
    plays_by_value: bool = False

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.source, str) and self.source in BUILT_IN_MODULES

    @property
    def code(self) -> tuple[str, ...]:
        """The arguments of `load` that a file cannot hold, and that the user must give again."""
        needed = {
            "network": not self.is_built_in,
            "network_kwargs": holds_code(self.kwargs),
            "observation": holds_code(self.observation),
        }
        return tuple(name for name, is_needed in needed.items() if is_needed)


def label_of(code: Any) -> str:
    """A name for people to read: "file.py:Class" where the file is known."""
    if isinstance(code, str | os.PathLike):
        return os.fspath(code)
    named = code if hasattr(code, "__qualname__") else type(code)
    try:
        file = os.path.relpath(inspect.getfile(named))
    except (TypeError, OSError, ValueError):
        file = ""
    is_own_file = file.endswith(".py") and not file.startswith("..") and "site-packages" not in file
    return f"{file if is_own_file else named.__module__}:{named.__qualname__}"


def with_labels(value: Any) -> Any:
    """JSON data, in which each class, function or other object is replaced by its label."""
    return json.loads(json.dumps(value, default=lambda each: _as_data(each, label_of)))


def holds_code(value: Any) -> bool:
    """Whether some part of the value is an object that JSON cannot hold."""
    objects: list[Any] = []
    json.dumps(value, default=lambda each: _as_data(each, objects.append))
    return bool(objects)


def _as_data(value: Any, otherwise: Callable[[Any], Any]) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, os.PathLike) and not getattr(value, "user_code", None):
        return os.fspath(value)
    return otherwise(value)
