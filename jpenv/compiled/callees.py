"""Keeps each function that kernels call, so that it is typed and lowered only once.

Most of the time to compile goes on that, and Numba would do it again in every process, and for each kind of
caller. What is kept is the function's LLVM bitcode, under a hash of all that went into it.

Like `linking.py`, this uses private parts of Numba. Whatever fails here, the function is compiled instead.
"""

import hashlib
import os
import pickle
import sys
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba import types

from .fingerprint import fingerprint
from .linking import LinkOnlyCompiler

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Types that their text describes in full, and that mean the same in another process.
_PLAIN_RESULTS = (types.Number, types.Boolean, types.NoneType)
_PLAIN_ARGUMENTS = (*_PLAIN_RESULTS, types.Array, types.Record, types.Omitted, types.IntEnumMember)

_in_this_process: dict[str, Any] = {}


class KeepingCompiler(LinkOnlyCompiler):
    _key: str | None = None

    def compile_extra(self, function: Any) -> Any:
        with suppress(Exception):
            self._key = self._key_of(function)
        if self._key is None:
            return super().compile_extra(function)
        if self._key not in _in_this_process:
            _in_this_process[self._key] = self._loaded(function) or self._compiled_and_saved(function)
        return _for_another_caller(_in_this_process[self._key])

    def define_pipelines(self) -> Any:
        if self._key is not None:
            # Numba numbers symbols by a counter, so two processes could give two functions one name.
            self.state.func_id.unique_id = int(self._key[:15], 16)
        return super().define_pipelines()

    def _key_of(self, function: Any) -> str | None:
        state = self.state
        if state.return_type is not None or not all(_is_plain(each, _PLAIN_ARGUMENTS) for each in state.args):
            return None
        versions = (sys.version, numba.__version__, llvmlite.__version__)
        target = (state.targetctx.codegen().magic_tuple(), state.flags.get_mangle_string())
        signature = (function.__module__, function.__qualname__, *map(str, state.args))
        return hashlib.sha256(repr((versions, target, signature, fingerprint(function))).encode()).hexdigest()

    def _path(self) -> Path:
        return _folder() / f"{str(self._key)[:32]}.bitcode"

    def _compiled_and_saved(self, function: Any) -> Any:
        result = super().compile_extra(function)
        with suppress(Exception):
            if content := _pickled(result):
                _write(self._path(), hashlib.sha256(content).digest() + content)
        return result

    def _loaded(self, function: Any) -> Any:
        with suppress(Exception):
            stored = self._path().read_bytes()
            content = stored[_CHECKSUM_BYTES:]
            if stored[:_CHECKSUM_BYTES] == hashlib.sha256(content).digest():
                return self.result_from(function, *pickle.loads(content))
        return None


class TrialCompiler(LinkOnlyCompiler):
    """Takes each function through all that keeping does to it, but for the disk."""

    def compile_extra(self, function: Any) -> Any:
        content = _pickled(super().compile_extra(function))
        return _for_another_caller(self.result_from(function, *pickle.loads(content)))


def _pickled(result: Any) -> bytes:
    """Empty if it would be of no use to another process."""
    returns = result.signature.return_type
    bitcode = result.library.bitcode()
    if not bitcode or not _is_plain(returns, _PLAIN_RESULTS) or result.reload_init:
        return b""
    return pickle.dumps((result.fndesc.mangled_name, result.fndesc.args, returns, bitcode))


def _for_another_caller(result: Any) -> Any:
    """Numba notes its timings in a result, and refuses to do so twice."""
    return result._replace(metadata={})


def _is_plain(kind: Any, plain: tuple[type, ...]) -> bool:
    if isinstance(kind, types.Tuple | types.UniTuple):
        return all(_is_plain(each, plain) for each in kind)
    return isinstance(kind, plain)


@cache
def _folder() -> Path:
    """Within the folder where Numba caches this package's kernels."""
    from numba.core.caching import FunctionCache

    return Path(FunctionCache(_write).cache_path) / "jpenv_callees"


def _write(path: Path, content: bytes) -> None:
    """Other processes may be reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
