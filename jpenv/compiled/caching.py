"""Numba's cache of kernels, with a checksum, and read also where it cannot be written.

This uses private parts of Numba, which is why pyproject.toml bounds its version.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import cloudpickle
import numba
from numba.core import caching


class KernelCache(caching.FunctionCache):
    """It raises a RuntimeError if there is no folder to write in."""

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
