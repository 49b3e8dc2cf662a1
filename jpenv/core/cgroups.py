"""The limits that a Linux container or a job scheduler puts on this process, in cgroup v2 or v1."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


def cpu_quotas() -> Iterator[float]:
    """In cores, such as 1.5 after `docker run --cpus 1.5`."""
    for folder, is_v1 in _folders("cpu"):
        # A group without a quota has no such files, or "max" or -1 in them.
        with suppress(OSError, ValueError):
            names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if is_v1 else ("cpu.max",)
            quota, period = (int(word) for name in names for word in (folder / name).read_bytes().split())
            if quota > 0 and period > 0:
                yield quota / period


def memory_limits() -> Iterator[int]:
    """In bytes."""
    for folder, is_v1 in _folders("memory"):
        # A group without a limit has no such file, or "max" in it.
        with suppress(OSError, ValueError):
            yield int((folder / ("memory.limit_in_bytes" if is_v1 else "memory.max")).read_bytes())


def _folders(controller: str) -> Iterator[tuple[Path, bool]]:
    """The folders of this process's group and of the groups above it, each with whether it is of v1.

    A container may see its own group as the root, and then only the last of these folders exists.
    """
    try:
        lines = _OWN_CGROUPS.read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, group = line.split(":", 2)
        is_v1 = bool(controllers)
        if is_v1 and controller not in controllers.split(","):
            continue
        # Controllers that share a folder, such as "cpu,cpuacct", each have a link to it.
        root = _CGROUPS / controller if is_v1 else _CGROUPS
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            yield root / folder, is_v1
