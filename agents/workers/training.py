"""Trains one recipe with several seeds."""

import os
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from jpenv import OptionError
from jpenv.files.writing import write_whole

from ..training.checkpoints import CHECKPOINT_FILE, new_folder, require_vacant
from ..training.config import TrainConfig, read_config
from ..training.entry import train
from .base import Worker, WorkerFailure, WorkerLostError
from .bundles import Bundle, files_of, portable_name, portable_path
from .pools import checked_count, open_workers, share_out
from .watch import Watch

_ATTEMPTS = 3
# Seconds for a run to finish its update and save, after a Ctrl-C.
_GRACE = 60


class _Job(NamedTuple):
    recipe: TrainConfig
    # Whether the run folder is on another machine's disk.
    remote: bool
    progress: bool


def train_seeds(
    config: Mapping[str, Any], seeds: Sequence[int], workers: int | None = None, ray: str | None = None
) -> list[Path]:
    """Returns the run folders, `<out>/seed-N`. Without `workers` or `ray`, the runs take turns here."""
    base = read_config(config, {})
    workers = checked_count(workers)
    if not len(seeds) or len(set(seeds)) < len(seeds):
        raise OptionError(f"seeds: {list(seeds)} is not valid; give at least one seed, and each once")
    here = workers is None and ray is None
    remote = ray is not None
    changes: dict[str, Any] = {} if here else {"threads": base.threads or 1}
    teachers = [] if base.teacher is None else [base.teacher]
    names = [*base.opponents, *base.yardsticks, *teachers]
    files = [file for name in names for file in files_of(name)]
    if base.start_from is not None:
        files += files_of(os.path.join(".", os.path.expanduser(base.start_from)))
    if remote:
        if base.teacher is not None:
            changes["teacher"] = portable_name(base.teacher)
        if base.start_from is not None:
            changes["start_from"] = portable_path(os.path.expanduser(base.start_from))
        changes |= {key: [*map(portable_name, getattr(base, key))] for key in ("opponents", "yardsticks")}
        if "components" in base.options:
            changes["options"] = {"components": base.games()[0].options["components"]}
    recipes = [read_config(base, {**changes, "seed": seed}) for seed in seeds]
    with open_workers(_train, workers, len(seeds), ray, lambda: Bundle.of(files), _GRACE) as pool:
        out = new_folder(base) if base.out is None else Path(base.out).expanduser()
        folders = {recipe.seed: require_vacant(out / f"seed-{recipe.seed}") for recipe in recipes}
        out.mkdir(parents=True, exist_ok=True)
        spell = portable_path if remote else str
        jobs = [
            _Job(each.model_copy(update={"out": spell(folders[each.seed])}), remote, here) for each in recipes
        ]
        for done, seed in enumerate(share_out(pool, partial(_see_through, folders), jobs), 1):
            print(f"Seed {seed} is trained ({done} of {len(jobs)}).", file=sys.stderr)
    return list(folders.values())


def _see_through(folders: dict[int, Path], worker: Worker, job: _Job) -> int:
    for _ in range(_ATTEMPTS):
        if not isinstance(answer := worker.call(job), WorkerFailure):
            for name, content in answer.items():
                write_whole(folders[job.recipe.seed] / name, content)
            return job.recipe.seed
    raise WorkerLostError(f"seed {job.recipe.seed} lost its worker {_ATTEMPTS} times: {answer}")


def _train(watch: Watch, job: _Job) -> dict[str, bytes]:
    """Returns the files to bring back. After a lost worker, a run goes on from its last save."""
    folder = Path(str(job.recipe.out))
    if (folder / CHECKPOINT_FILE).exists():
        train(resume=folder, progress=job.progress)
    else:
        train(job.recipe, progress=job.progress)
    files = filter(Path.is_file, folder.rglob("*")) if job.remote else ()
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
