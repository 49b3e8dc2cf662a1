"""Tables of text, for a terminal."""

import io
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import rich.table
    from rich.console import Console
    from rich.text import Text

# Off a terminal nothing limits the width, and a wrapped name could not be searched for.
FILE_WIDTH = 200
_RULE = "\N{BOX DRAWINGS LIGHT HORIZONTAL}"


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
