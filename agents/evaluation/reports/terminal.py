"""Tables and a progress bar for a terminal."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from ...streams import LenientStream
from ..playing.chunks import Chunk
from ..statistics.analysis import Analysis
from .sections import Section, headline, sections
from .text import printable

# Off a terminal nothing limits the width, and a wrapped name could not be searched for.
_FILE_WIDTH = 200
_RULE = "\N{BOX DRAWINGS LIGHT HORIZONTAL}"


def show(result: Analysis, console: Console | None = None) -> None:
    if console is None:
        console = Console() if Console().is_terminal else Console(width=_FILE_WIDTH)
    console.print(_text(headline(result), "bold"))
    console.print(_text(_provenance(result), "dim"), soft_wrap=True)
    for section in sections(result):
        console.print()
        console.print(_text(section.title, "bold"))
        console.print(_table(section))
        if section.note:
            console.print(_text(section.note, "dim"), soft_wrap=True)


def as_text(result: Analysis) -> str:
    file = io.StringIO()
    show(result, Console(file=file, width=_FILE_WIDTH, color_system=None, force_jupyter=False))
    text = "\n".join(line.rstrip() for line in file.getvalue().splitlines())
    # It is made to be printed, perhaps to a terminal with a legacy encoding.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not _RULE.encode(encoding, "ignore"):
        text = text.replace(_RULE, "-")
    return text.encode(encoding, "backslashreplace").decode(encoding)


@contextmanager
def with_progress(chunks: Iterator[Chunk], done: int, total: int) -> Iterator[Iterator[Chunk]]:
    stream: Any = LenientStream(sys.stderr)
    console = Console(file=stream)
    columns = ("Playing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    hidden = not (console.is_terminal or console.is_jupyter)
    with Progress(
        *columns, console=console, transient=True, disable=hidden, redirect_stdout=False
    ) as progress:
        task = progress.add_task("", total=total, completed=done)

        def counted() -> Iterator[Chunk]:
            for chunk in chunks:
                progress.advance(task, len(chunk))
                yield chunk

        yield counted()


def _provenance(result: Analysis) -> str:
    settings = [each.brief_options for each in result.plan.settings]
    common = {
        name: value
        for name, value in settings[0].items()
        if all(each.get(name) == value for each in settings)
    }
    options = " ".join(
        f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in common.items()
    )
    hashes = ", ".join(dict.fromkeys(each.components_hash for each in result.plan.settings))
    game = result.plan.settings[0].game
    version = result.versions.get("jpenv")
    return f"{game} {options}\njpenv {version}, components hash {hashes}"


def _table(section: Section) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(section.columns):
        table.add_column(
            _text(column), justify="left" if index in section.text_columns else "right", overflow="fold"
        )
    for row in section.rows:
        table.add_row(*map(_text, row))
    return table


def _text(text: str, style: str = "") -> Text:
    return Text("\n".join(map(printable, text.split("\n"))), style)
