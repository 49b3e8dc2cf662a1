"""`jpenv compile`."""

import time
from typing import Annotated

import numba
import typer
from typer import Argument, Option

from jpenv import OptionError
from jpenv.core.memory import usable_cores
from jpenv.core.registry import names

from ..compiling import jobs_for, run_jobs
from ..text_tables import printable
from .game_options import game_names


def command(
    games: Annotated[
        list[str] | None,
        Argument(metavar="[GAME]...", help=f"{game_names()}; by default all.", show_default=False),
    ] = None,
    workers: Annotated[
        int | None, Option(help="Processes; by default one for each usable core.", min=1, show_default=False)
    ] = None,
) -> None:
    """Compile the rules, the encoders, the players and the trainers now, so that nothing pauses later."""
    if numba.config.DISABLE_JIT:
        raise OptionError("NUMBA_DISABLE_JIT is set, so nothing would be compiled; unset it")
    started = time.monotonic()
    jobs = jobs_for(games or list(names()))
    for number, (job, seconds, obstacle) in enumerate(run_jobs(jobs, workers or usable_cores()), 1):
        outcome = f"left out: {obstacle}" if obstacle else f"{seconds:.0f} s"
        typer.echo(printable(f"[{number}/{len(jobs)}] {job.game}, {job.subject}: {outcome}"))
    typer.echo(f"Done in {time.monotonic() - started:.0f} s. `jpenv check` shows where the cache is.")
