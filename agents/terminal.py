"""Text for a terminal, which may have a legacy encoding, or be gone, and must never end a job."""

import io
import select
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import rich.table
    from rich.console import Console
    from rich.text import Text

# Off a terminal nothing limits the width, and a wrapped name could not be searched for.
FILE_WIDTH = 200
_RULE = "\N{BOX DRAWINGS LIGHT HORIZONTAL}"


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


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    # The columns that hold words, not figures.
    text_columns: tuple[int, ...] = (0,)


def printable(text: str) -> str:
    """Control characters would steer a terminal, and lone surrogates cannot be written at all."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def rich_text(text: str, style: str = "") -> "Text":
    """With no markup in it."""
    from rich.text import Text

    return Text("\n".join(map(printable, text.split("\n"))), style)


def show_table(table: Table, console: "Console") -> None:
    console.print(rich_text(table.title, "bold"))
    console.print(_rich_table(table))


def plain_table(table: Table) -> str:
    return captured(lambda console: show_table(table, console))


def captured(show: Callable[["Console"], None]) -> str:
    """What `show` prints, without colours."""
    from rich.console import Console

    file = io.StringIO()
    show(Console(file=file, width=FILE_WIDTH, color_system=None, force_jupyter=False))
    text = "\n".join(line.rstrip() for line in file.getvalue().splitlines())
    # It is made to be printed, perhaps to a terminal with a legacy encoding.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not _RULE.encode(encoding, "ignore"):
        text = text.replace(_RULE, "-")
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _rich_table(table: Table) -> "rich.table.Table":
    import rich.box
    import rich.table

    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(table.columns):
        is_text = index in table.text_columns
        drawn.add_column(rich_text(column), justify="left" if is_text else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(rich_text, row))
    return drawn
