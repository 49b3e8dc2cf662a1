"""Refuses a setting that cannot fit in memory.

NumPy takes its pages only as it fills them, so without this the system would kill the job much later.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from ..errors import OptionError
from .cgroups import memory_limits

# Any machine has this much, so that small requests cost no look at the system.
_ALWAYS_FITS = 2**26


def require_memory(size: float, what: str, remedy: str) -> None:
    """Raises an OptionError if `size` bytes are more than this process may use."""
    limit = usable_memory() if size > _ALWAYS_FITS else None
    if limit is not None and size > limit:
        raise OptionError(
            f"{what} would take about {gigabytes(size)} of memory, and there are {gigabytes(limit)} here; "
            f"{remedy}"
        )


def usable_memory() -> int | None:
    """The machine's memory in bytes, or a lower limit of the container or the process. None if unknown."""
    return min((*_installed(), *memory_limits(), *_process_limits()), default=None)


def gigabytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB"


def _installed() -> Iterator[int]:
    if sys.platform == "win32":
        import ctypes

        kilobytes = ctypes.c_ulonglong()
        if ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes)):
            yield kilobytes.value * 1024
    else:
        with suppress(ValueError, OSError):
            yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _process_limits() -> Iterator[int]:
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            yield limit
