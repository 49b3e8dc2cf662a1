"""Writes a file whole or not at all."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: str | os.PathLike[str], content: bytes | str | Iterable[str]) -> None:
    """A kill or a full disk part-way leaves the old file as it was. Missing folders are made."""
    pieces = [content] if isinstance(content, bytes | str) else content
    data = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    if os.path.exists(path) and not os.path.isfile(path):  # Such as /dev/stdout, which must not be replaced.
        with open(path, "wb") as file:
            file.writelines(data)
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as fault:
        raise OSError(fault.errno, fault.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
