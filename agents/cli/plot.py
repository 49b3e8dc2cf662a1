"""`jpenv plot`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from jpenv.files.writing import require_vacant_file

from ..training.runs.plotting import plot


def command(
    runs: Annotated[list[Path], Argument(help="Run folders, or a sweep's folder.", show_default=False)],
    out: Annotated[Path, Option(help="The .png, .pdf or .svg file to write.")] = Path("curves.png"),
    x: Annotated[str, Option("--x", help="What the horizontal axis counts: steps or minutes.")] = "steps",
    opponent: Annotated[str | None, Option(help="Draw only the curves against this one.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the file that --out names.")] = False,
) -> None:
    """Draw the learning curves of runs together, with a band over their seeds."""
    require_vacant_file(out.expanduser(), force)
    axis: Any = x
    typer.echo(f"Wrote {plot(runs, out, x=axis, opponent=opponent)}.")
