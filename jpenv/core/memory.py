"""Refuses a setting that cannot fit in memory.

NumPy takes its pages only as it fills them, so without this the system would kill the job much later.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import OptionError

_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")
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
    return min((*_installed(), *_container_limits(), *_process_limits()), default=None)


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


def _container_limits() -> Iterator[int]:
    """Those of this process's control group and of the groups above it, in cgroup v2 or v1."""
    try:
        lines = _OWN_CGROUPS.read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            # A group without a limit has no such file, or "max" in it.
            with suppress(OSError, ValueError):
                yield int((_CGROUPS / controllers / folder / name).read_bytes())


def _process_limits() -> Iterator[int]:
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            yield limit
