"""`jpenv_agents.sweep`: a run for each seed and each combination of settings, here or on workers."""

import json
import os
import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, NamedTuple

from jpenv import FileError, OptionError
from jpenv.core.registry import registration
from jpenv.errors import listing
from jpenv.files.reading import read_mapping
from jpenv.files.schema import Schema, key_form, validate
from jpenv.files.writing import write_whole
from jpenv.seating.agents import is_name

from ...networks.base import with_labels
from ...networks.storage import AGENT_FILE
from ...players.names import names_user_code
from ...signals import signals_unwind
from ...terminal import tell
from ...workers.bundles import files_of, portable_name, portable_path
from ...workers.cluster import Resources
from ...workers.pools import checked_count, open_workers
from ..entry import check_can_start, train
from .checkpoints import (
    CHECKPOINT_FILE,
    MAY_CHANGE,
    is_used_up,
    portable,
    read_checkpoint,
    require_budget,
    resume_hint,
    with_code,
)
from .config import AGENT_KEYS, TrainConfig
from .recipes import given_keys, plain_recipe, read_config
from .run import new_folder, require_vacant

# Seconds for a run to finish its update and save, after a Ctrl-C.
_GRACE = 60
# The recipe's keys that may name files.
_NAMING_KEYS = ("algorithm", "network", "start_from", "teacher", "opponents", "eval_opponents")
SWEEP_FILE = "sweep.json"
_MOST_RUNS = 1000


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


class _PlannedRun(Schema):
    recipe: dict[str, Any]
    # The recipe's keys that hold only a label of the user's code.
    code: tuple[str, ...]


class _SweepFile(Schema):
    format: Literal[1]
    # By the run's folder, from the sweep's.
    runs: dict[str, _PlannedRun]


def sweep(
    config: Any = None,
    *,
    seeds: Iterable[int] | None = None,
    grid: Mapping[str, Sequence[Any]] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    resume: str | os.PathLike[str] | None = None,
    progress: bool = True,
    **overrides: Any,
) -> list[Path]:
    """Trains one run for each seed and each combination of settings.

    The runs go in `<out>/<settings>/seed-N`. After an interruption, the same call with the same `out`
    finishes them, and so does `resume`.

    Args:
        config: A game's name, a recipe's name, a YAML file or a mapping, as for `train`.
        seeds: The seeds of each setting. By default, just the recipe's own.
        grid: The values to try for some keys, such as `{"learning_rate": [1e-3, 3e-3]}`. A key may also be
            one of the game's options, or reach into a mapping, as "network_kwargs.depth" does.
        workers: How many local processes train at once, each on one thread unless `threads` says otherwise.
            By default the runs take turns in this process.
        ray: The address of a running Ray cluster to train on.
        resume: A sweep's folder, whose unfinished runs are trained. Pass any code of your own again too.
        progress: Whether to print each run's progress.
        **overrides: Keys of the recipe, for all runs. `out` is the sweep's folder.

    Returns:
        The run folders.
    """
    workers = checked_count(workers)
    if resume is None:
        base, recipes = _new_recipes(config or {}, seeds, grid or {}, overrides)
        for recipe in {json.dumps(_identity(each, "seed")): each for each in recipes.values()}.values():
            check_can_start(recipe)
        out = new_folder(base) if base.out is None else Path(base.out).expanduser()
        _add_to_plan(out, recipes)
    else:
        if seeds is not None or grid:
            raise OptionError("a resumed sweep keeps its seeds and settings; leave them out")
        out = Path(os.path.expanduser(resume))
        recipes = _planned_recipes(out, config, overrides)
    runs = {out / name: recipe for name, recipe in recipes.items()}
    unfinished = {folder: recipe for folder, recipe in runs.items() if not _is_finished(folder, recipe)}
    with signals_unwind(), closing(train_all(unfinished, workers, ray, progress)) as trained:
        try:
            for done, folder in enumerate(trained, len(runs) - len(unfinished) + 1):
                if progress:
                    tell(f"{folder} is trained ({done} of {len(runs)}).")
        except KeyboardInterrupt:
            tell(f"To finish the whole sweep: {_how_to_finish(out, list(recipes.values()))}")
            raise
    return list(runs)


def is_sweep(folder: str | os.PathLike[str]) -> bool:
    """Whether a folder holds a sweep, and is not a run's."""
    return Path(os.path.expanduser(folder), SWEEP_FILE).exists()


def nested(key: str, value: Any, game: Any, into: Mapping[str, Any]) -> dict[str, Any]:
    """`into`, with a value set for a recipe's key, for "key.inner", or for an option of `game`."""
    outer, _, inner = key.strip().partition(".")
    outer = key_form(outer)
    is_option = game is not None and outer in registration(game).options_type.model_fields
    if not inner and is_option and outer not in TrainConfig.model_fields:
        outer, inner = "options", outer
    if not inner:
        return {**into, **plain_recipe({outer: value}, "config")}
    return {**into, outer: {**(into.get(outer) or {}), inner: value}}


def _new_recipes(
    config: Any, seeds: Iterable[int] | None, grid: Mapping[str, Sequence[Any]], overrides: Mapping[str, Any]
) -> tuple[TrainConfig, dict[str, TrainConfig]]:
    """The first recipe as it was given, and every run's by its folder."""
    overrides = plain_recipe(overrides, "config")
    given = {**given_keys(config), **overrides}
    for key, values in grid.items():
        if key_form(key) in ("seed", "out", "game"):
            raise OptionError(
                f"grid: a sweep cannot vary {key}; give seeds for seeds, or make several sweeps"
            )
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable) or not len(values):
            raise OptionError(f"grid: {key}: {values!r} is not valid; give a list of at least one value")
    seeds = [given.get("seed", 0)] if seeds is None else list(seeds) if isinstance(seeds, Iterable) else []
    if not seeds or len(set(seeds)) < len(seeds):
        raise OptionError(f"seeds: {seeds} is not valid; give a list of at least one seed, and each once")
    recipes: dict[str, TrainConfig] = {}
    for values in product(*grid.values()):
        # A key that reaches into a mapping keeps the rest of that mapping.
        changes = {**{key: given[key] for key in given if key.endswith("_kwargs")}, **overrides}
        for key, value in zip(grid, values, strict=True):
            changes = nested(key, value, given.get("game"), changes)
        setting = ",".join(f"{key}={_in_a_file_name(value)}" for key, value in zip(grid, values, strict=True))
        for seed in seeds:
            recipe = portable(read_config(config, {**changes, "seed": seed}))
            name = f"{setting}/seed-{recipe.seed}".removeprefix("/")
            if name in recipes:
                raise OptionError(f"grid: two runs would both be called {name}; give each value once")
            recipes[name] = recipe
            if len(recipes) > _MOST_RUNS:
                raise OptionError(f"grid: give at most {_MOST_RUNS} runs")
    return next(iter(recipes.values())), recipes


def _in_a_file_name(value: Any) -> str:
    label = with_labels(value)
    text = label.rpartition(":")[2] if isinstance(label, str) else json.dumps(label)
    return re.sub(r"[^\w.+-]+", "_", text).strip("_.")[:60] or "none"


def _identity(recipe: TrainConfig | Mapping[str, Any], *ignored: str) -> dict[str, Any]:
    """What must stay the same for a run to go on."""
    stored = recipe.to_dict() if isinstance(recipe, TrainConfig) else recipe
    kept = {key: value for key, value in stored.items() if key not in (*MAY_CHANGE, "out", *ignored)}
    for key in ("algorithm", "network", "observation"):
        # The same file has another path once the project has moved, or from another folder.
        if isinstance(kept.get(key), str):
            kept[key] = PureWindowsPath(kept[key]).name
    return kept


def _read_plan(out: Path) -> dict[str, _PlannedRun]:
    path = out / SWEEP_FILE
    runs = validate(_SweepFile, read_mapping(path, FileError), path, FileError).runs
    for name in runs:
        if not re.fullmatch(r"([^/\\:.][^/\\:]*/)?seed-\d+", name):
            raise FileError(f"{path}: {name!r} is not the name of a run within the sweep's folder")
    return dict(runs)


def _add_to_plan(out: Path, recipes: Mapping[str, TrainConfig]) -> None:
    """No run starts unless all can: each folder is vacant, or holds this very run."""
    plan = _read_plan(out) if is_sweep(out) else {}
    if (out / CHECKPOINT_FILE).exists():
        require_vacant(out)
    for name, recipe in recipes.items():
        before = _identity(plan[name].recipe) if name in plan else None
        if before is None:
            require_vacant(out / name)
        elif (out / name / CHECKPOINT_FILE).exists():
            # A plan from an earlier version lacks the keys that were added since.
            changed = [key for key, value in _identity(recipe).items() if before.get(key, value) != value]
            if changed:
                raise FileError(
                    f"{out / name} is there already, with another {listing(changed, 8)}; choose another --out"
                )
            saved = read_checkpoint(out / name)[1]
            agent = saved.description(out / name)
            require_budget(out / name, recipe, saved.config, agent.steps, agent.seconds)
        plan[name] = _PlannedRun(recipe=recipe.to_dict(), code=tuple(recipe.code_keys()))
    # Pydantic's own JSON fails on a file name that is not UTF-8.
    write_whole(out / SWEEP_FILE, json.dumps(_SweepFile(format=1, runs=plan).model_dump(), indent=1))


def _planned_recipes(out: Path, config: Any, overrides: Mapping[str, Any]) -> dict[str, TrainConfig]:
    if not is_sweep(out):
        raise FileError(f"{out}: there is no {SWEEP_FILE} to resume from")
    plan = _read_plan(out)
    overrides = plain_recipe(overrides, "config")
    given = {**({} if config is None else given_keys(config)), **overrides}
    # Unlike a run that has begun, a planned one has yet to load what it starts from.
    naming = (*AGENT_KEYS, "start_from")
    code = {key for run in plan.values() for key in run.code}
    code |= {key for run in plan.values() for key in naming if names_user_code(run.recipe.get(key))}
    for key in code:
        if len({json.dumps(run.recipe.get(key)) for run in plan.values()}) > 1:
            raise OptionError(
                f"{out} tries several values of {key}, which are code; run its first command again"
            )
    fixed = [key for key in overrides if key not in (*MAY_CHANGE, *code)]
    if fixed:
        raise OptionError(
            f"a resumed sweep keeps its {listing(fixed, 8)}; only {', '.join(MAY_CHANGE)} can change"
        )
    changes = {key: overrides[key] for key in MAY_CHANGE if key in overrides}
    recipes = {
        name: read_config(with_code(run.recipe, tuple(code), given, out), changes)
        for name, run in plan.items()
    }
    # So that a new budget also holds after the next interruption.
    _add_to_plan(out, recipes)
    return recipes


def _is_finished(folder: Path, recipe: TrainConfig) -> bool:
    if not (folder / CHECKPOINT_FILE).exists():
        return False
    return is_used_up(recipe, read_checkpoint(folder)[1].description(folder))


def _how_to_finish(out: Path, recipes: list[TrainConfig]) -> str:
    hints = {resume_hint(out, recipe) for recipe in recipes}
    return hints.pop() if len(hints) == 1 else f"run the same command again, with {out} as its --out"
