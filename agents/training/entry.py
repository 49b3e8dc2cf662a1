"""`jpenv_agents.train`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from jpenv import OptionError
from jpenv.errors import listing, needs_extra
from jpenv.files.schema import canonical

from ..loading import load
from .arena import Arena
from .checkpoints import Run, checkpoint_in, held, load_run, new_folder, require_vacant
from .config import TrainConfig, read_config
from .scaling import first_network

_MAY_CHANGE_ON_RESUME = ("minutes", "steps", "device", "threads")


def train(
    config: Any = None,
    *,
    resume: str | os.PathLike[str] | None = None,
    progress: bool = True,
    **overrides: Any,
) -> Run:
    """Trains an agent, and writes its run folder.

    `config` is a game's name, a recipe's name, a YAML file or a mapping; `overrides` replace its keys.
    `resume` continues a run folder, up to its own budget or to a new total of `minutes` or `steps`.
    """
    with ExitStack() as stack:
        stopped = None
        if resume is not None:
            stack.enter_context(held(checkpoint_in(resume).parent))
            stopped = _reopen(resume, config, overrides)
        recipe = stopped.config if stopped else _portable(read_config(config or {}, overrides))
        with needs_extra("train", "training"):
            import matplotlib  # noqa: F401
            import tensorboard  # noqa: F401

            from .learner import checked_device
            from .loop import fit, threads_for
        # Whatever would stop the run is refused before its folder is made.
        checked_device(recipe.device)
        for name, game in product(recipe.yardsticks, recipe.games()):
            load(name, game)
        arena = Arena(recipe, threads_for(recipe), stopped.updates if stopped else 0)
        run = stopped or _new_run(recipe, stack)
        try:
            fit(run, arena, stack.enter_context(_display(progress)))
        except KeyboardInterrupt:
            print(f"Stopped. To go on: jpenv train --resume {run.folder}", file=sys.stderr)
            raise
    return run


def _new_run(recipe: TrainConfig, stack: ExitStack) -> Run:
    network = first_network(recipe)
    folder = new_folder(recipe)
    stack.enter_context(held(folder))
    # Another run may have filled the folder just before this one held it.
    return Run(require_vacant(folder), recipe, network)


def _portable(config: TrainConfig) -> TrainConfig:
    """With a component file's content in place of its path, so that the run folder needs no other file."""
    if "components" not in config.options:
        return config
    options = {**config.options, "components": config.games()[0].options["components"]}
    return config.model_copy(update={"options": options})


def _reopen(folder: str | os.PathLike[str], config: Any, overrides: dict[str, Any]) -> Run:
    run = load_run(folder)
    if isinstance(config, str) and canonical(config) in (run.config.game, run.config.games()[0].name):
        config = None
    repeated = read_config(run.config if config is None else config, overrides)
    # An earlier new budget may have rescaled the recipe's `teacher_share`.
    ignored = {*_MAY_CHANGE_ON_RESUME, "out", *({"teacher_share"} - overrides.keys())}
    before, after = (each.model_dump(exclude=ignored) for each in (run.config, _portable(repeated)))
    changed = [key for key in before if before[key] != after[key]]
    if "out" in overrides and not _is_same_folder(repeated.out, run.folder):
        changed.append("folder")
    if changed:
        free = ", ".join(_MAY_CHANGE_ON_RESUME)
        raise OptionError(f"a resumed run keeps its {listing(changed, 8)}; only {free} can change")
    used = run.progress
    run.config = run.config.model_copy(update={key: getattr(repeated, key) for key in _MAY_CHANGE_ON_RESUME})
    if used and run.progress not in (0, used):
        # The taught part keeps its length, so that a longer budget sends no agent back to its teacher.
        share = min(run.config.teacher_share / used * run.progress, 1.0)
        run.config = run.config.model_copy(update={"teacher_share": share})
    return run


def _is_same_folder(out: str | None, folder: os.PathLike[str]) -> bool:
    return out is None or os.path.realpath(os.path.expanduser(out)) == os.path.realpath(folder)


@contextmanager
def _display(wanted: bool) -> Iterator[Callable[[Run], None]]:
    """A bar on a terminal, and a line for each point of the curve, which suits a log too."""
    console = Console(stderr=True, quiet=not wanted, markup=False, highlight=False, soft_wrap=True)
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
                    f"{run.seconds:5.0f} s  {run.steps:>11,} decisions  {run.games:>8,} games{wins}"
                )

        yield report
