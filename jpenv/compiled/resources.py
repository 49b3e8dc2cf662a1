"""The cores and the memory that this process may use, and the refusal of a setting that cannot fit."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from ..errors import OptionError

# Any machine has this much, so that small requests cost no look at the system.
_ALWAYS_FITS = 2**26
# Where a container states its limit, which psutil does not read.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@cache
def usable_cores() -> int:
    """The cores that the CPU affinity and a container's quota allow."""
    import loky

    return loky.cpu_count()


def usable_memory() -> int:
    """The machine's memory in bytes, or the container's if that is less."""
    limits = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_bytes()))
    return min(limits)


def require_memory(size: float, what: str, remedy: str) -> None:
    """NumPy takes its pages only as it fills them, so the system would kill the job much later."""
    if size > _ALWAYS_FITS and size > usable_memory():
        raise OptionError(
            f"{what} would take about {gigabytes(size)} of memory, and there are "
            f"{gigabytes(usable_memory())} here; {remedy}"
        )


def gigabytes(size: float) -> str:
    """A size in bytes, for people to read."""
    return f"{size / 1e9:,.1f} GB"
