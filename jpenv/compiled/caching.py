"""The cache of kernels: a hash of all that goes into one, and Numba's files with a checksum.

Numba's own cache notices a change only in the file that holds the kernel, not in its callees. This uses
private parts of Numba, which is why pyproject.toml bounds its version.
"""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numba
import numpy as np
from numba.core import caching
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


class KernelCache(caching.FunctionCache):
    """One kernel's files. Building it raises a RuntimeError if there is no folder to write in."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Older versions of Numba compare the source's time, which an image may round. Names hold its hash.
        self._cache_file._source_stamp = None
        self._folders = [self._cache_file]

    @staticmethod
    def of(function: Callable[..., Any]) -> "KernelCache":
        """Numba passes over a folder that it cannot write in, although compiling ahead may have filled it."""
        try:
            ahead = _ReadOnlyCache(function)
        except RuntimeError:  # The function has no file.
            return caching.NullCache()
        with suppress(RuntimeError):
            writable = KernelCache(function)
            writable._folders += ahead._folders
            return writable
        return ahead

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba's key holds a pickle of the closure, which varies by process. The fingerprint covers it.
        return signature, codegen.magic_tuple()

    def _load_overload(self, signature: Any, context: Any) -> Any:
        """Numba itself would run damaged machine code. None makes it compile the kernel again."""
        key = self._index_key(signature, context.codegen())
        for files in self._folders:
            with suppress(Exception):  # A damaged pickle can raise anything.
                checksum, content = files.load(key)
                saved_key, data = pickle.loads(content) if checksum == _checksum(content) else (None, None)
                # Two processes can give one file name to different signatures.
                if saved_key == key:
                    return self._impl.rebuild(context, data)
        return None

    def _save_overload(self, signature: Any, result: Any) -> None:
        if not self._impl.check_cachable(result):
            return
        key = self._index_key(signature, result.codegen)
        content = cloudpickle.dumps((key, self._impl.reduce(result)))
        with suppress(OSError):
            self._impl.locator.ensure_cache_path()
            try:
                self._cache_file.save(key, (_checksum(content), content))
            except Exception:  # It reads the index first, which may be damaged.
                self._cache_file.flush()
                self._cache_file.save(key, (_checksum(content), content))


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


class _ReadOnlyFiles(caching.CompileResultCacheImpl):
    # Numba's first two are for NUMBA_CACHE_DIR, and for the folder beside the source.
    class _Locator(caching.CacheImpl._locator_classes[0 if numba.config.CACHE_DIR else 1]):  # type: ignore[misc]
        def ensure_cache_path(self) -> None:
            pass

    _locator_classes = [_Locator]  # noqa: RUF012


class _ReadOnlyCache(KernelCache):
    _impl_class = _ReadOnlyFiles
