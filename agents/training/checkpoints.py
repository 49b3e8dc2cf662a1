"""A run folder, and all that a stopped run needs to go on."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import yaml
from numpy.typing import NDArray

from jpenv import FileError, InputError
from jpenv.files.schema import Schema, validate, whole_number
from jpenv.files.writing import is_locked_by_another, leftovers, write_whole

from ..learned.network import ENCODER, Network
from ..learned.storage import (
    AGENT_FILE,
    Counter,
    Description,
    checked_tensors,
    read_tensors,
    save_agent,
    write_tensors,
)
from .arena import POOL_SIZE
from .config import TrainConfig, check_config

CHECKPOINT_FILE = "checkpoint.safetensors"


class CurvePoint(Schema):
    steps: Counter
    seconds: float
    games: Counter
    win_rates: dict[str, float]


@dataclass
class Run:
    """What `train` returns. `jpenv_agents.load` and `evaluate` take it in place of its folder."""

    folder: Path
    config: TrainConfig
    network: Network = field(repr=False)
    pool: list[Network] = field(default_factory=list, repr=False)
    optimiser: dict[str, NDArray[np.float32]] = field(default_factory=dict, repr=False)
    curve: list[CurvePoint] = field(default_factory=list, repr=False)
    steps: int = 0
    updates: int = 0
    games: int = 0
    seconds: float = 0.0

    @property
    def progress(self) -> float:
        return self.config.progress(self.steps, self.seconds)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __str__(self) -> str:
        return str(self.folder)


class _Checkpoint(Schema):
    format: Literal[1]
    config: TrainConfig
    agent: Description
    pool: Annotated[int, whole_number(0, POOL_SIZE)]
    curve: list[CurvePoint]
    updates: Counter
    games: Counter


def new_folder(config: TrainConfig) -> Path:
    """Makes `out`, or else the first free runs/<game>-N."""
    if config.out is not None:
        folder = require_vacant(Path(os.path.expanduser(config.out)))
        folder.mkdir(parents=True, exist_ok=True)
        return folder
    Path("runs").mkdir(exist_ok=True)
    for number in count(1):
        with suppress(FileExistsError):
            (folder := Path("runs", f"{config.game.rpartition('-')[0]}-{number}")).mkdir()
            break
    return folder


def require_vacant(folder: Path) -> Path:
    if folder.exists() and (not folder.is_dir() or set(folder.iterdir()) - set(leftovers(folder))):
        raise FileError(
            f"{folder} is there already; continue it with --resume {folder}, or choose another --out"
        )
    return folder


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """No other run can hold the folder meanwhile. The lock ends with its process, even after a kill."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            if is_locked_by_another(descriptor):
                raise FileError(f"{folder}: another run is writing to it now")
        for file in leftovers(folder):
            file.unlink()
        yield


def describe(run: Run) -> Description:
    config = run.config
    games = run.config.games()
    shape = run.network.shape
    options: dict[str, list[Any]] = {}
    for option, value in (pair for game in games for pair in game.options.items() if pair[0] != "components"):
        if value not in options.setdefault(option, []):
            options[option].append(value)
    company = {
        "itself": config.self_play > 0 and config.past_versions < 1,
        "its past versions": config.self_play > 0 and config.past_versions > 0,
        **dict.fromkeys(config.opponents, config.self_play < 1),
        f"{config.teacher} (as its teacher)": config.teacher is not None,
        f"all that {config.start_from} met": config.start_from is not None,
    }
    return Description(
        format=1,
        game=config.game,
        encoder=ENCODER,  # type: ignore[arg-type]
        components=(games[0].components.name, games[0].components.fingerprint),
        options=options,
        **vars(shape),
        dense_weight=config.dense_weight,
        outcome_weight=config.outcome_weight,
        trained_against=tuple(name for name, met in company.items() if met),
        seed=config.seed,
        steps=run.steps,
        seconds=round(run.seconds, 2),
    )


def save_run(run: Run) -> None:
    """Each file is replaced whole, and the checkpoint needs none of the others."""
    description = describe(run)
    config = run.config.model_dump(mode="json")
    networks = {"network": run.network, **{f"pool_{slot}": past for slot, past in enumerate(run.pool)}}
    tensors = {
        f"{owner}.{name}": each for owner in networks for name, each in networks[owner].weights.items()
    }
    tensors |= {f"optimiser.{name}": each for name, each in run.optimiser.items()}
    facts = _Checkpoint(
        format=1,
        config=run.config,
        agent=description,
        pool=len(run.pool),
        curve=run.curve,
        updates=run.updates,
        games=run.games,
    )
    write_tensors(run.folder / CHECKPOINT_FILE, tensors, facts.model_dump(mode="json"))
    save_agent(run.folder / AGENT_FILE, run.network, description)
    write_whole(run.folder / "config.yaml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True))


def checkpoint_in(folder: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(folder), CHECKPOINT_FILE)
    if not path.exists():
        raise FileError(f"{folder}: there is no {CHECKPOINT_FILE} to resume from")
    return path


def load_run(folder: str | os.PathLike[str]) -> Run:
    path = checkpoint_in(folder)
    tensors, facts = read_tensors(path)
    saved = validate(_Checkpoint, facts, path, FileError)
    try:
        check_config(saved.config, "its recipe")
    except InputError as fault:
        raise FileError(f"{path}: {fault}") from None
    # Compiled code trusts these sizes. A run that started from another agent may have values to spare.
    needed = saved.config.shape()
    if saved.agent.shape != replace(needed, places=max(needed.places, saved.agent.places)):
        raise FileError(f"{path}: its network does not fit its recipe")
    shape = saved.agent.shape
    owners = ["network", *(f"pool_{slot}" for slot in range(saved.pool))]
    network, *pool = (
        Network(shape, checked_tensors(path, tensors, shape.tensors, f"{each}.")) for each in owners
    )
    moments = {
        f"{name}.{part}": () if part == "step" else size
        for name, size in shape.tensors.items()
        for part in ("step", "exp_avg", "exp_avg_sq")
        if name != "scale" and any(key.startswith("optimiser.") for key in tensors)
    }
    optimiser = checked_tensors(path, tensors, moments, "optimiser.", np.finfo(np.float32).max)
    if any((each < 0).any() for name, each in optimiser.items() if not name.endswith(".exp_avg")):
        raise FileError(f"{path}: its optimiser has a negative count or variance")
    counters = (saved.agent.steps, saved.updates, saved.games, saved.agent.seconds)
    return Run(path.parent, saved.config, network, pool, optimiser, list(saved.curve), *counters)
