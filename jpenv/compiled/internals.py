"""Every use of Numba's private parts, each with a fallback to plain compiling.

They save time, or look after the cache, so a Numba without them gives the same results.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

import cloudpickle
import numba
import numpy as np
from numba.extending import register_jitable

try:
    from . import callees, linking
except Exception:  # Whatever changed in Numba, plain compiling does not need this module.
    _CAN_LINK = False
else:
    _CAN_LINK = linking.overrides_apply() and "pipeline_class" in inspect.signature(numba.jit).parameters


def _known(**options: Any) -> dict[str, Any]:
    """Those of Numba's undocumented options that this version has."""
    try:
        from numba.core.cpu import CPUTargetOptions
    except ImportError:
        return {}
    return {name: value for name, value in options.items() if hasattr(CPUTargetOptions, name)}


# Without `_nrt`, code counts references to arrays although it allocates none.
OPTIONS = {"error_model": "numpy", **_known(_nrt=False, no_cfunc_wrapper=True)}


def callee_options(inline: bool) -> dict[str, Any]:
    """Numba's options for a function that only kernels call."""
    # Left unset, `forceinline` would be inherited from the caller.
    options = {**OPTIONS, **_known(forceinline=inline)}
    if _CAN_LINK:
        options["pipeline_class"] = _callee_compiler
    return options


def _callee_compiler(*arguments: Any, **keywords: Any) -> Any:
    # Chosen this late so that a run which finds its kernels in the cache does not pay for the trial.
    compiler = callees.KeepingCompiler if link_only_works() else linking.Compiler
    return compiler(*arguments, **keywords)


@cache
def link_only_works() -> bool:
    """Tries the shortcuts on a kernel that is known to be right, so a game's own errors are never hidden."""
    if not _CAN_LINK:
        return False
    link_only = partial(register_jitable, pipeline_class=callees.TrialCompiler, **OPTIONS)

    @link_only(**_known(forceinline=True))
    def first(values: Any) -> int:
        return values[0]

    @link_only(**_known(forceinline=False))
    def double_first(values: Any) -> int:
        return 2 * first(values)

    def trial(values: Any) -> int:
        return double_first(values) + 1

    try:
        return bool(numba.njit(**OPTIONS)(trial)(np.array([20])) == 41)
    except Exception:
        return False


@contextmanager
def quick_type_names() -> Iterator[None]:
    """Numba spells out every record's fields at each call that it lowers, for a log that is switched off."""
    record: Any = numba.types.Record
    spell_out = record.__repr__
    record.__repr__ = cache(spell_out)
    try:
        yield
    finally:
        record.__repr__ = spell_out


def protect_cache(dispatcher: Any, function: Callable[..., Any]) -> None:
    """Lets a kernel run although its cache is damaged or cannot be written, and spares it needless misses."""
    ahead = None if numba.config.DISABLE_JIT else _read_only_cache(function)
    if ahead is not None and dispatcher.stats.cache_path is None:
        dispatcher._cache = ahead
    cache = getattr(dispatcher, "_cache", None)
    if save := getattr(cache, "save_overload", None):
        dispatcher._cache.save_overload = partial(_ignoring_disk_errors, save)
    if hasattr(cache, "_index_key"):
        # Numba's key holds a pickle of the closure, which varies by process. The fingerprint covers it.
        dispatcher._cache._index_key = lambda signature, codegen: (signature, codegen.magic_tuple())
    files = getattr(cache, "_cache_file", None)
    if all(hasattr(files, method) for method in ("load", "save", "flush")):
        dispatcher._cache._cache_file = _CheckedFiles(files, getattr(ahead, "_cache_file", files))


def _read_only_cache(function: Callable[..., Any]) -> Any:
    """The cache that compiling ahead has filled. Numba passes over a folder that it cannot write in."""
    with suppress(Exception):
        from numba.core import caching

        name = "UserProvidedCacheLocator" if numba.config.CACHE_DIR else "InTreeCacheLocator"
        usual = getattr(caching, name, None) or getattr(caching, f"_{name}")
        locator = type(name, (usual,), {"ensure_cache_path": lambda self: None})
        files = type("ReadOnlyFiles", (caching.CompileResultCacheImpl,), {"_locator_classes": [locator]})
        return type("ReadOnlyCache", (caching.FunctionCache,), {"_impl_class": files})(function)
    return None


def _ignoring_disk_errors(save: Callable[..., None], *arguments: Any, **keywords: Any) -> None:
    with suppress(OSError):
        save(*arguments, **keywords)


class _CheckedFiles:
    """A kernel's cache files, with a checksum. Numba itself would run damaged machine code."""

    def __init__(self, files: Any, read_only: Any) -> None:
        self._files = files
        self._read_only = read_only
        # Older versions of Numba compare the source's time, which an image may round. Names hold its hash.
        files._source_stamp = read_only._source_stamp = None
        self.flush = files.flush

    def load(self, key: Any) -> Any:
        """None makes Numba compile the kernel again."""
        for files in (self._read_only, self._files):
            with suppress(Exception):  # A damaged pickle can raise anything.
                checksum, content = files.load(key)
                if checksum == hashlib.sha256(content).digest():
                    saved_key, data = pickle.loads(content)
                    # Two processes can give one file name to different signatures.
                    if saved_key == key:
                        return data
        return None

    def save(self, key: Any, data: Any) -> None:
        content = cloudpickle.dumps((key, data))
        entry = (hashlib.sha256(content).digest(), content)
        try:
            self._files.save(key, entry)
        except Exception:  # It reads the index first, which may be damaged.
            self._files.flush()
            self._files.save(key, entry)
