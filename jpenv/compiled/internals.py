"""Every use of Numba's private parts, each with a fallback to plain compiling.

They only save time, in compiling or in running, so a Numba without them gives the same results.
"""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

try:
    from . import linking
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
    compiler = linking.LinkOnlyCompiler if link_only_works() else linking.Compiler
    return compiler(*arguments, **keywords)


@cache
def link_only_works() -> bool:
    """Tries `linking.py` on a kernel that is known to be right, so a game's own errors are never hidden."""
    if not _CAN_LINK:
        return False
    link_only = partial(register_jitable, pipeline_class=linking.LinkOnlyCompiler, **OPTIONS)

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


def survive_a_full_disk(dispatcher: Any) -> None:
    """Lets a kernel run although it could not be written to the cache."""
    if save := getattr(getattr(dispatcher, "_cache", None), "save_overload", None):
        dispatcher._cache.save_overload = partial(_ignoring_disk_errors, save)


def _ignoring_disk_errors(save: Callable[..., None], *arguments: Any, **keywords: Any) -> None:
    with suppress(OSError):
        save(*arguments, **keywords)
