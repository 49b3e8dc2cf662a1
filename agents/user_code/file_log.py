"""Records which files a user's code reads and writes, so that a change to one of them is noticed."""

import hashlib
import importlib.util
import os
import site
import stat
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import jpenv

CODE_SUFFIXES = (".py", ".so", ".pyd", ".dll", ".dylib")
WEIGHT_SUFFIXES = (
    *(".safetensors", ".onnx", ".pt", ".pth", ".ckpt", ".npy", ".npz", ".pkl", ".pickle", ".joblib"),
    *(".zip", ".h5", ".keras", ".tflite", ".gguf", ".msgpack"),
)
_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/", "/lib/", "/run/", "/var/run/")
_WRITING = os.O_WRONLY | os.O_RDWR

# By absolute path: a hash of what was read, or None for a file that the code writes.
Files = dict[str, str | None]


class FileLog:
    """The files that were opened while it recorded. `folder` is the agent's own.

    Installed packages do not count, and neither do hidden files and the system's, unless they hold code or
    weights. Python tells of the files that it opens itself, so those that a C library opens are missed.
    """

    def __init__(self, folder: str = ".") -> None:
        self._folders = [os.path.join(os.path.abspath(each), "") for each in (folder, ".")]
        self._files: Files = {}
        # The logs that recorded while this one was set aside.
        self._inner: set[FileLog] = set()

    def start(self) -> Any:
        """Takes over the recording in this thread. Returns the token for `stop`."""
        outer = _recording.get()
        if outer is not None and outer is not self:
            outer._inner.add(self)
        return _recording.set(self)

    def stop(self, token: Any) -> None:
        _recording.reset(token)

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = self.start()
        try:
            yield
        finally:
            self.stop(token)

    def note_read(self, path: str | os.PathLike[str]) -> None:
        path = os.path.abspath(path)
        if self._files.get(path, "") is not None and (found := digest(path)) is not None:
            self._files[path] = found

    def files(self) -> Files:
        """With those of the inner logs, and without any that was deleted after use."""
        logs = [self]
        for log in logs:
            logs += log._inner.difference(logs)
        found = merged(dict(log._files) for log in logs)
        return {path: each for path, each in found.items() if os.path.isfile(path)}

    def is_outdated(self) -> bool:
        """Whether a file has changed since it was read."""
        return any(each not in (None, digest(path)) for path, each in dict(self._files).items())

    def _note_opened(self, path: str, is_written: bool) -> None:
        if path.endswith(".pyc") and not is_written:
            path = importlib.util.source_from_cache(path)
        if is_installed(path) or ".pyc" in os.path.basename(path) or path.endswith((".nbi", ".nbc")):
            return
        if is_written:
            self._files[path] = None
        elif is_code_or_weights(path) or self._is_users(path):
            self.note_read(path)

    def _is_users(self, path: str) -> bool:
        """The agent's own folder may be a hidden one, or one of the system's, as in a container."""
        below = [
            path.removeprefix(each) for each in self._folders if path.startswith(each) and each != os.sep
        ]
        return any(map(_is_visible, below)) or (_is_visible(path) and not path.startswith(_SYSTEM_FOLDERS))


_recording: ContextVar[FileLog | None] = ContextVar("recording", default=None)


@cache
def watch_files() -> None:
    """No log records before this is called. It cannot be undone, so it waits for a user's code."""
    _installed_folders()
    sys.addaudithook(_on_event)


def note_read(path: str | os.PathLike[str]) -> None:
    """Adds a file to the log that is recording, wherever it is."""
    if (log := _recording.get()) is not None:
        log.note_read(path)


def merged(parts: Iterable[Files]) -> Files:
    """A later hash replaces an earlier one, but a file that was written stays so."""
    files: Files = {}
    for part in parts:
        files |= {path: each for path, each in part.items() if files.get(path, "") is not None}
    return files


def digest(path: str | os.PathLike[str]) -> str | None:
    """A hash of the file, or None if it is no regular file that can be read."""
    token = _recording.set(None)
    try:
        facts = os.stat(path)
        if not stat.S_ISREG(facts.st_mode):
            return None
        stamp = (facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)
        # A small file is read again, since two quick edits can get the same time.
        return _hash(path) if facts.st_size < 2**16 else _remembered_hash(os.path.abspath(path), stamp)
    except (OSError, ValueError):
        return None
    finally:
        _recording.reset(token)


def is_code_or_weights(path: str) -> bool:
    return path.lower().endswith((*CODE_SUFFIXES, *WEIGHT_SUFFIXES))


def is_installed(path: str) -> bool:
    """Whether it is part of Python, of an installed package or of this library."""
    return os.path.join(path, "").startswith(_installed_folders())


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" and event != "os.rename":
        return
    log = _recording.get()
    if log is not None:
        # The path may be a descriptor, or not valid. An error here would be the caller's.
        with suppress(TypeError, ValueError, OSError):
            path = arguments[0] if event == "open" else arguments[1]
            is_written = event == "os.rename" or arguments[2] & _WRITING
            log._note_opened(os.path.abspath(os.fsdecode(path)), bool(is_written))


def _is_visible(path: str) -> bool:
    return not any(part.startswith(".") for part in Path(path).parts)


def _hash(path: str | os.PathLike[str]) -> str:
    found = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(2**20):
            found.update(block)
    return found.hexdigest()[:16]


@cache
def _remembered_hash(path: str, stamp: tuple[int, ...]) -> str:
    return _hash(path)


@cache
def _installed_folders() -> tuple[str, ...]:
    folders = {sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")}
    folders |= {*site.getsitepackages(), site.getusersitepackages()}
    folders |= {each for each in sys.path if os.path.basename(each) in ("site-packages", "dist-packages")}
    folders |= {str(Path(jpenv.__file__).parent), str(Path(__file__).parents[1])}
    return tuple(os.path.join(os.path.abspath(each), "") for each in folders)
