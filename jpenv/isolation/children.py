"""Finds the processes that an agent starts, and ends them. It needs Linux, since it reads /proc."""

import atexit
import multiprocessing
import os
import secrets
import signal
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# A program that an agent starts inherits this variable, and so is found after a shell has detached it.
_TAG = "JPENV_STARTED_BY"
# The whole program shares these helpers of multiprocessing, and they end with it.
_SHARED_HELPERS = (b"multiprocessing.resource_tracker", b"multiprocessing.forkserver")
_SECONDS_TO_END = 2


class Mark(NamedTuple):
    """It changes when this thread starts a process, also one that has ended since, or starts a thread."""

    tag: str
    children: bytes
    page_faults_of_ended_children: int
    threads: int


# By process id: the parent's id and the time of its start. Ids are used again, and the time tells them apart.
_Processes = dict[int, tuple[int, int]]


class Children:
    """The processes that were started between calls of `before_call` and `after_call`."""

    def __init__(self) -> None:
        self._tag = secrets.token_hex(8)
        self._start_times: dict[int, int] = {}
        # The tags of the calls that may have started a process.
        self._used_tags: set[str] = set()

    def before_call(self) -> Mark | None:
        """The mark to give to `after_call`, which may be that of other `Children`."""
        if sys.platform != "linux":
            return None
        os.putenv(_TAG, self._tag)
        return _mark(self._tag)

    def after_call(self, before: Mark | None) -> None:
        if before is None:
            return
        os.putenv(_TAG, os.environ.get(_TAG, ""))
        now = _mark(before.tag)
        if now == before:
            return
        new = map(int, set(now.children.split()) - set(before.children.split()))
        self._start_times |= {each: start for each, (_, start) in _described(new).items()}
        self._used_tags.add(before.tag)
        if self not in _unended:
            _unended[self] = os.getpid()
            # This late, it runs before multiprocessing waits for its children.
            atexit.unregister(end_all)
            atexit.register(end_all)

    def running(self) -> list[int]:
        """The ids of those that still run, and of all that they have started."""
        if not self._used_tags:
            return []
        processes = _all_processes()
        tags = {f"{_TAG}={tag}".encode() for tag in self._used_tags}
        roots = [
            each
            for each, (_, start) in processes.items()
            if self._start_times.get(each) == start or tags.intersection(_read(each, "environ").split(b"\0"))
        ]
        own = [each for each in roots if not _is_shared_helper(each)]
        return _with_descendants(own, processes)

    def end(self) -> bool:
        """Returns whether any was still running."""
        # A forked child has a copy of this object, but the processes are its parent's.
        if _unended.pop(self, None) != os.getpid():
            return False
        running = self.running()
        found_any = bool(running)
        deadline = time.monotonic() + _SECONDS_TO_END
        while running and time.monotonic() < deadline:
            kill(running)
            time.sleep(0.005)
            running = self.running()
        self._reap()
        self._used_tags.clear()
        self._start_times.clear()
        return found_any

    def _reap(self) -> None:
        """An ended child keeps its id until its parent has waited for it."""
        # This waits for those of multiprocessing, which would never learn of their end otherwise.
        multiprocessing.active_children()
        for each, start in self._start_times.items():
            if _status(each)[19:20] == [str(start).encode()]:
                with suppress(ChildProcessError):
                    os.waitpid(each, os.WNOHANG)


# With the id of the process that started them.
_unended: dict[Children, int] = {}


def end_all() -> None:
    """Ends what any agent has started, as the program ends."""
    for children in list(_unended):
        children.end()


def descendants() -> list[int]:
    """The ids of all the running processes below this one."""
    return _with_descendants([os.getpid()], _all_processes())[1:]


def kill(processes: list[int]) -> None:
    for each in processes:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(each, signal.SIGKILL)


def _mark(tag: str) -> Mark:
    import resource

    page_faults = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
    return Mark(tag, _own_children(), page_faults, threading.active_count())


def _own_children() -> bytes:
    """It runs twice for each move, and a file object would take three times as long."""
    try:
        descriptor = os.open("/proc/thread-self/children", os.O_RDONLY)
    except OSError:
        return b""
    try:
        listed = b""
        while more := os.read(descriptor, 4096):
            listed += more
        return listed
    finally:
        os.close(descriptor)


def _all_processes() -> _Processes:
    return _described(int(name) for name in os.listdir("/proc") if name.isdecimal())


def _described(ids: Iterable[int]) -> _Processes:
    """Those of these processes that have not ended."""
    found = {}
    for each in ids:
        fields = _status(each)
        if fields and fields[0] != b"Z":
            found[each] = int(fields[1]), int(fields[19])
    return found


def _status(process: int) -> list[bytes]:
    """The fields of /proc/N/stat after the name: its state, its parent, and at 19 the time of its start."""
    return _read(process, "stat").rpartition(b")")[2].split()


def _with_descendants(roots: list[int], processes: _Processes) -> list[int]:
    found = list(roots)
    for ancestor in found:
        found += [each for each, (parent, _) in processes.items() if parent == ancestor and each not in found]
    return found


def _is_shared_helper(process: int) -> bool:
    """A fork of this process has this one's command line, whatever that is."""
    command = _read(process, "cmdline")
    return command != _read(os.getpid(), "cmdline") and any(each in command for each in _SHARED_HELPERS)


def _read(process: int, name: str) -> bytes:
    try:
        return Path("/proc", str(process), name).read_bytes()
    except OSError:
        return b""
