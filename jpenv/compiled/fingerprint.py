"""A hash of everything that goes into a kernel.

Numba's own cache notices a change only in the file that holds the kernel, not in its callees.
"""

import hashlib
from collections.abc import Callable, Iterator
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np


def fingerprint(function: Callable[..., Any]) -> str:
    digest = hashlib.sha256(_primitives())
    digest.update(repr((numba.config.BOUNDSCHECK, numba.config.OPT)).encode())
    for fact in _facts(function, set()):
        digest.update(fact.encode() + b"\0")
    return digest.hexdigest()[:16]


@cache
def _primitives() -> bytes:
    """This folder's sources: they emit machine code that no walk over names would find."""
    return b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


def _facts(value: Any, seen: set[Any]) -> Iterator[str]:
    if isinstance(value, FunctionType):
        yield value.__name__
        if value not in seen:
            seen.add(value)
            yield from _function_facts(value, seen)
    elif isinstance(value, CodeType):
        yield value.co_code.hex() + repr(value.co_names)
        yield from _facts(value.co_consts, seen)
    elif isinstance(value, tuple):
        yield f"{getattr(value, '_fields', '')}({len(value)})"
        for item in value:
            yield from _facts(item, seen)
    elif isinstance(value, EnumMeta):
        yield repr(dict(value.__members__))
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    elif value is None or isinstance(value, int | float | str | np.dtype | np.generic):
        yield repr(value)


def _function_facts(function: FunctionType, seen: set[Any]) -> Iterator[str]:
    yield from _facts((function.__code__, function.__defaults__), seen)
    names = function.__code__.co_names
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    for value in used:
        if not isinstance(value, ModuleType):
            yield from _facts(value, seen)
        elif value is not np:
            yield from _facts(tuple(vars(value).get(name) for name in names), seen)
