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
from numba.extending import is_jitted


def fingerprint(function: Callable[..., Any]) -> str:
    digest = hashlib.sha256(_primitives())
    digest.update(repr((numba.config.BOUNDSCHECK, numba.config.OPT)).encode())
    for fact in _facts(function, set()):
        digest.update(fact.encode() + b"\0")
    return digest.hexdigest()[:16]


def functions_called_by(function: Callable[..., Any]) -> set[FunctionType]:
    """Directly or not. The function itself is among them."""
    seen: set[Any] = set()
    for _ in _facts(function, seen):
        pass
    return seen


@cache
def _primitives() -> bytes:
    """This folder's sources: they emit machine code that no walk over names would find."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources).digest()


def _facts(value: Any, seen: set[Any]) -> Iterator[str]:
    if isinstance(value, FunctionType):
        yield value.__name__
        if value not in seen:
            seen.add(value)
            yield from _function_facts(value, seen)
    elif is_jitted(value):
        yield from _facts(value.py_func, seen)
    elif isinstance(value, CodeType):
        yield value.co_code.hex() + repr(value.co_names)
        yield from _facts(value.co_consts, seen)
    elif isinstance(value, tuple):
        yield f"{getattr(value, '_fields', '')}({len(value)})"
        for item in value:
            yield from _facts(item, seen)
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, EnumMeta):
        yield repr(dict(value.__members__))
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    elif isinstance(value, np.dtype):
        yield _dtype_text(value.type.__name__, value.isalignedstruct, value)
    elif value is None or isinstance(value, int | float | complex | str | bytes | np.generic):
        yield repr(value)


@cache
def _dtype_text(scalar: str, aligned: bool, dtype: np.dtype[Any]) -> str:
    """A record's takes long to write. The first two arguments tell apart dtypes that compare as equal."""
    return repr(dtype)


def _function_facts(function: FunctionType, seen: set[Any]) -> Iterator[str]:
    yield from _facts((function.__code__, function.__defaults__), seen)
    names = _names(function.__code__)
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = {np}
    # The list grows as modules are opened, which follows `package.module.function` to its end.
    for value in used:
        if not isinstance(value, ModuleType):
            yield from _facts(value, seen)
        elif value not in modules:
            modules.add(value)
            used += [vars(value)[name] for name in names if name in vars(value)]


def _names(code: CodeType) -> list[str]:
    """The global and attribute names in a function, its inner functions included."""
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for each in inner for name in _names(each))]
