"""Tables and a progress bar for a terminal."""

import sys
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ...terminal import FILE_WIDTH, LenientStream, Table, captured, rich_text, show_table
from ..statistics.summary import Analysis
from .sections import headline, provenance, sections

Part = TypeVar("Part", bound=Sized)


def show(result: Analysis, console: Console | None = None) -> None:
    if console is None:
        console = Console() if Console().is_terminal else Console(width=FILE_WIDTH)
    console.print(rich_text(headline(result), "bold"))
    console.print(rich_text(provenance(result), "dim"), soft_wrap=True)
    for section in sections(result):
        console.print()
        show_table(Table(section.title, section.columns, section.rows, section.text_columns), console)
        if section.note:
            console.print(rich_text(section.note, "dim"), soft_wrap=True)


def as_text(result: Analysis) -> str:
    return captured(lambda console: show(result, console))


@contextmanager
def with_progress(chunks: Iterator[Part], done: int, total: int) -> Iterator[Iterator[Part]]:
    stream: Any = LenientStream(sys.stderr)
    console = Console(file=stream)
    columns = ("Playing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    hidden = not (console.is_terminal or console.is_jupyter)
    with Progress(
        *columns, console=console, transient=True, disable=hidden, redirect_stdout=False
    ) as progress:
        task = progress.add_task("", total=total, completed=done)

        def counted() -> Iterator[Part]:
            for chunk in chunks:
                progress.advance(task, len(chunk))
                yield chunk

        yield counted()
