"""Keeps the terminal from ending a job: it may have a legacy encoding, or be gone."""

import io
import select
import sys
from contextlib import suppress
from typing import Any


class LenientStream:
    """Drops what it cannot write, so that a job goes on when its terminal or its pipe is closed."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._stream.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def tolerate_any_encoding() -> None:
    """From now on, a character that the terminal lacks is written as an escape, and a stray byte is read."""
    for stream, errors in ((sys.stdout, "backslashreplace"), (sys.stdin, "replace")):
        if isinstance(stream, io.TextIOWrapper):
            # Python refuses once stdin has been read from.
            with suppress(OSError, ValueError):
                stream.reconfigure(errors=errors)


def tell(message: str) -> None:
    """Prints to stderr, if anybody is still there to read it."""
    print(message, file=LenientStream(sys.stderr), flush=True)


def flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()


def is_stdout_closed() -> bool:
    """Whether its reader has gone, as `head` does. Where that cannot be told, it may have."""
    if not hasattr(select, "poll"):
        return True
    poll = select.poll()
    poll.register(1, select.POLLERR)
    return bool(poll.poll(0))
