"""Trains several runs in this process, in local workers or on Ray."""

import os
from collections.abc import Generator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from jpenv import OptionError
from jpenv.core.agents import is_name
from jpenv.files.writing import write_whole

from ..learned.storage import AGENT_FILE
from ..workers.bundles import files_of, portable_name, portable_path
from ..workers.cluster import Resources
from ..workers.pools import open_workers
from .checkpoints import CHECKPOINT_FILE
from .config import TrainConfig
from .entry import train
from .resuming import MAY_CHANGE

# Seconds for a run to finish its update and save, after a Ctrl-C.
_GRACE = 60
# The recipe's keys that may name files.
_NAMING_KEYS = ("algorithm", "network", "start_from", "teacher", "opponents", "eval_opponents")


class _Job(NamedTuple):
    recipe: dict[str, Any]
    # The keys that a resumed run needs again.
    repeated: tuple[str, ...]
    # Whether the run folder is on another machine's disk.
    remote: bool
    progress: bool


def train_all(
    runs: Mapping[Path, TrainConfig], workers: int | None, ray: str | None, progress: bool
) -> Generator[Path, None, None]:
    """Yields each folder once its run is finished. A run that has a checkpoint goes on from it."""
    if not runs:
        return
    folders = list(runs)
    here = workers is None and ray is None
    jobs = [_job(folder, runs[folder], here, ray is not None, progress) for folder in folders]
    # The jobs travel within the service, whose pickling can carry a class that a script defines.
    service = partial(_train, jobs)
    resources = [_resources(runs[folder]) if ray else Resources() for folder in folders]
    opened = open_workers(
        service, workers, len(jobs), ray, partial(_files, runs), _GRACE, resources.__getitem__
    )
    with opened as pool, closing(pool.map(range(len(jobs)))) as answers:
        for number, files in answers:
            # The checkpoint comes last, since it is what marks the run as finished.
            for name in sorted(files, key=lambda name: name == CHECKPOINT_FILE):
                write_whole(folders[number] / name, files[name])
            yield folders[number]


def _job(folder: Path, config: TrainConfig, here: bool, remote: bool, progress: bool) -> _Job:
    recipe = {**dict(config), "out": portable_path(folder) if remote else str(folder)}
    if not here:
        recipe["threads"] = config.threads or 1
    if remote:
        recipe |= {key: _portable(key, recipe[key]) for key in _NAMING_KEYS}
    return _Job(recipe, (*MAY_CHANGE, *config.code_keys()), remote, progress and here)


def _resources(config: TrainConfig) -> Resources:
    cpus = config.threads or 1
    kind, _, index = config.device.partition(":")
    if kind != "cuda":
        return Resources(cpus, "if there is one" if kind == "auto" else "no")
    if index not in ("", "0"):
        raise OptionError(f"device: Ray chooses each run's GPU, so give cuda, not {config.device}")
    return Resources(cpus, "yes")


def _names_a_file(key: str, value: Any) -> bool:
    return isinstance(value, str) and (key not in ("algorithm", "network") or ":" in value)


def _portable(key: str, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_portable(key, each) for each in value)
    return portable_name(value) if _names_a_file(key, value) else value


def _files(runs: Mapping[Path, TrainConfig]) -> list[Path]:
    """What the recipes name, and the folders of the runs that have begun."""
    files = [folder for folder in runs if (folder / CHECKPOINT_FILE).exists()]
    for config in runs.values():
        for key in _NAMING_KEYS:
            values = getattr(config, key)
            for value in values if isinstance(values, tuple) else [values]:
                if _names_a_file(key, value):
                    files += files_of(value)
                elif is_name(value) and not isinstance(value, str):
                    files.append(Path(os.fspath(value), AGENT_FILE))
    return files


def _train(jobs: list[_Job], number: int) -> dict[str, bytes]:
    """Returns the files to bring back. After a lost worker, a run goes on from its last save."""
    job = jobs[number]
    folder = Path(job.recipe["out"])
    if (folder / CHECKPOINT_FILE).exists():
        train(resume=folder, progress=job.progress, **{key: job.recipe[key] for key in job.repeated})
    else:
        train(job.recipe, progress=job.progress)
    files = filter(Path.is_file, folder.rglob("*")) if job.remote else ()
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
