"""The settings of a process that an agent may change for itself, and that others depend on."""

import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

WORKING_FOLDER = "the working folder"
_THREADS = "torch's threads"
Values = dict[str, Any]


class _Setting(NamedTuple):
    get: Callable[[], Any]
    set: Callable[[Any], object]


def current() -> Values:
    """Every setting's value, by its name."""
    return {name: setting.get() for name, setting in _SETTINGS.items()}


def apply(values: Values) -> None:
    for name, value in values.items():
        _SETTINGS[name].set(value)


def changes_since(before: Values) -> Values:
    """A setting that had no value before, since torch was not imported, does not count."""
    changed = {name: value for name, value in current().items() if value != before[name]}
    if before[_THREADS] is None:
        changed.pop(_THREADS, None)
    return changed


def _folder() -> str | None:
    try:
        return os.getcwd()
    except OSError:  # It has been deleted.
        return None


def _set_folder(folder: str | None) -> None:
    if folder is not None:
        with suppress(OSError):
            os.chdir(folder)


def _stream(name: str) -> tuple[Any, bool]:
    stream = getattr(sys, name)
    try:
        return stream, not stream.closed
    except (AttributeError, ValueError):
        return stream, False


# A wrapper closes the stream beneath it when it is collected.
_replaced_streams: dict[int, Any] = {}


def _set_stream(name: str, descriptor: int, value: tuple[Any, bool]) -> None:
    replaced = getattr(sys, name)
    _replaced_streams[id(replaced)] = replaced
    with suppress(AttributeError, OSError, ValueError):
        replaced.flush()
    stream, was_open = value
    setattr(sys, name, stream)
    if was_open and not _stream(name)[1]:
        with suppress(OSError):
            reopened = os.fdopen(descriptor, "w", 1, errors="backslashreplace", closefd=False)
            setattr(sys, name, reopened)


def _error_filters() -> list[Any]:
    return [each for each in warnings.filters if each[0] == "error"]


def _set_error_filters(wanted: list[Any]) -> None:
    filters: Any = warnings.filters
    missing = [each for each in wanted if each not in filters]
    filters[:] = missing + [each for each in filters if each[0] != "error" or each in wanted]


def _from_torch(getter: str, default: Any = None) -> Any:
    """`default` holds until torch is imported."""
    function = getattr(sys.modules.get("torch"), getter, None)
    return default if function is None else function()


def _set_torch_gradients(enabled: bool) -> None:
    sys.modules["torch"].set_grad_enabled(enabled)


def _torch_dtype() -> Any:
    """None stands for float32, which has no name before torch is imported."""
    dtype = _from_torch("get_default_dtype")
    return None if dtype is None or dtype is sys.modules["torch"].float32 else dtype


def _set_torch_dtype(dtype: Any) -> None:
    torch = sys.modules["torch"]
    torch.set_default_dtype(dtype or torch.float32)


def _set_torch_threads(threads: int) -> None:
    sys.modules["torch"].set_num_threads(threads)


_SETTINGS = {
    WORKING_FOLDER: _Setting(_folder, _set_folder),
    "sys.stdout": _Setting(partial(_stream, "stdout"), partial(_set_stream, "stdout", 1)),
    "sys.stderr": _Setting(partial(_stream, "stderr"), partial(_set_stream, "stderr", 2)),
    "which warnings are errors": _Setting(_error_filters, _set_error_filters),
    "NumPy's error handling": _Setting(np.geterr, lambda value: np.seterr(**value)),
    "torch's gradient mode": _Setting(partial(_from_torch, "is_grad_enabled", True), _set_torch_gradients),
    "torch's default dtype": _Setting(_torch_dtype, _set_torch_dtype),
    _THREADS: _Setting(partial(_from_torch, "get_num_threads"), _set_torch_threads),
}
