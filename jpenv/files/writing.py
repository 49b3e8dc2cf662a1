"""Writes a file whole or not at all, and keeps two writers apart."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import filelock

from ..errors import FileError


def write_whole(path: str | os.PathLike[str], content: bytes | str | Iterable[str]) -> None:
    """A kill or a full disk part-way leaves the old file as it was. Missing folders are made."""
    pieces = [content] if isinstance(content, bytes | str) else content
    data = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    if os.path.exists(path) and not os.path.isfile(path):  # Such as /dev/stdout, which must not be replaced.
        with open(path, "wb") as file:
            file.writelines(data)
        return
    with replacing(path) as file:
        file.writelines(data)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Gives a new file, which takes the path's place once it has been written without an error."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as fault:
        if fault.errno is None or fault.filename not in (None, str(partial)):
            raise  # It is a fault of whatever makes the content.
        raise OSError(fault.errno, fault.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def holds_something(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def require_vacant_file(path: str | os.PathLike[str], overwrite: bool) -> None:
    if holds_something(path) and not overwrite:
        raise FileError(
            f"{path} exists already; choose another name, or replace it with --force or overwrite=True"
        )


def leftovers(folder: Path) -> list[Path]:
    """What `write_whole` was writing there when its process was killed."""
    return list(folder.glob(f".{'[0-9a-f]' * 12}.partial"))


@contextmanager
def locked(lock: Path, refusal: str) -> Iterator[None]:
    """Holds a lock file, or raises a FileError. The lock ends with its process, even after a kill."""
    held = filelock.FileLock(lock)
    try:
        held.acquire(timeout=0)
    except filelock.Timeout:
        raise FileError(refusal) from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock.unlink()
        held.release()
