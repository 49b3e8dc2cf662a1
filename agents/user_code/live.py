"""What tells one version of a class, a function or a live agent from another. They have no name to hash."""

import hashlib
import inspect
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from .file_log import is_installed
from .sources import sources_of, weights_named_in


def files_of_live(objects: Sequence[Any]) -> list[Path]:
    """The user's files that define them, with what those import and the weights that they name.

    The running script is left out, since the user edits that to resume.
    """
    defining = {function.__code__.co_filename for each in objects for function in _functions(each)}
    sources = {each for file in defining if os.path.isfile(file) for each in sources_of(Path(file))}
    weights = {each for file in sources for each in weights_named_in(file)}
    script = os.path.abspath(getattr(sys.modules["__main__"], "__file__", None) or "")
    return sorted((sources - {Path(script)}) | weights)


def live_digest(objects: Sequence[Any]) -> str:
    """A hash of their own code, and of the weights of any network that they hold."""
    found = hashlib.sha256()
    for each in objects:
        for function in _functions(each):
            found.update(repr(_facts(function.__code__)).encode())
        for holder in (each, *getattr(each, "__dict__", {}).values()):
            for values in _weights(holder):
                found.update(values.tobytes())
    return found.hexdigest()[:16]


def _functions(value: Any) -> list[FunctionType]:
    """The function itself, or the methods of its class, as far as they are the user's."""
    value = getattr(value, "__func__", value)
    kind = value if isinstance(value, type) else type(value)
    methods = [each for base in kind.__mro__ for each in vars(base).values()]
    functions = [inspect.unwrap(each) for each in (value, *methods) if inspect.isfunction(each)]
    return [
        each for each in functions if inspect.isfunction(each) and not is_installed(inspect.getfile(each))
    ]


def _facts(value: Any) -> Any:
    """Without line numbers, and the same in every process."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [_facts(each) for each in value.co_consts]
    return sorted(map(repr, value)) if isinstance(value, frozenset) else value


def _weights(holder: Any) -> Iterator[np.ndarray]:
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(holder, torch.nn.Module):
        tensors = [each for each in holder.parameters() if not torch.nn.parameter.is_lazy(each)]
        yield from (each.detach().cpu().to_dense().float().numpy() for each in tensors)
    elif type(holder).__module__.startswith("jpenv_agents."):
        weights = getattr(getattr(holder, "network", holder), "weights", None)
        yield from weights.values() if isinstance(weights, Mapping) else ()
