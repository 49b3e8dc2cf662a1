"""Shows how a run is getting on."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from ..streams import LenientStream
from .run import Run


@contextmanager
def progress_display(run: Run, wanted: bool) -> Iterator[Callable[[Run], None]]:
    """A bar on a terminal, and a line for each point of the curve, which suits a log too."""
    stream: Any = LenientStream(sys.stderr)
    console = Console(
        file=stream, quiet=not wanted, markup=False, emoji=False, highlight=False, soft_wrap=True
    )
    console.print(_opening(run))
    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"))
    points = 0
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=1)

        def report(run: Run) -> None:
            nonlocal points
            bar.update(
                task, completed=run.progress, description=f"{run.steps / run.seconds:,.0f} decisions/s"
            )
            if len(run.curve) > points and run.curve[-1].steps == run.steps:
                points = len(run.curve)
                rates = run.curve[-1].win_rates
                wins = "".join(f"  {name}: {rate:.0%}" for name, rate in rates.items())
                console.print(
                    f"{run.seconds:5.0f} s  {run.steps:>11,} decisions  {run.games:>8,} games ended{wins}"
                )

        yield report


def _opening(run: Run) -> str:
    config = run.config
    budgets = [f"{config.minutes:g} min"] if config.minutes else []
    budgets += [f"{config.steps:,} decisions"] if config.steps else []
    start = f"Resuming at {run.progress:.0%} of" if run.steps else "Training for"
    return f"{start} {' or '.join(budgets)}, in {run.folder}"
