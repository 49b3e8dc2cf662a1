"""Saves and reads all that a stopped run needs to go on."""

import json
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from ruamel.yaml import YAML

from jpenv import FileError, InputError, OptionError
from jpenv.files.schema import Schema, validate, whole_number
from jpenv.files.writing import replacing

from ..learned.base import Weights
from ..learned.descriptions import Counter, Description, ScoringDescription, read_description
from ..learned.restoring import UserCode, restore_network
from ..learned.specification import with_labels
from ..learned.storage import AGENT_FILE, below, read_tensors, write_tensors
from ..specs import names_user_code
from .config import AGENT_KEYS, COMPILED_NETWORKS, TrainConfig, check_config
from .networks import check_network
from .recipes import algorithm_type, migrated
from .run import POOL_SIZE, CurvePoint, Run

CHECKPOINT_FILE = "checkpoint.safetensors"
CONFIG_FILE = "config.yaml"


class Checkpoint(Schema):
    """The metadata of a checkpoint's file."""

    format: Literal[1]
    config: dict[str, Any]
    # The recipe's keys that hold only a label of the user's code.
    code: tuple[str, ...] = ()
    agent: dict[str, Any]
    pool: Annotated[int, whole_number(0, POOL_SIZE)]
    curve: list[CurvePoint]
    updates: Counter
    games: Counter
    agent_digests: dict[str, str] = Field(default_factory=dict)

    def description(self, origin: object) -> Description:
        """What it says about the network."""
        return read_description(self.agent, origin)


def save_run(run: Run) -> None:
    """Each file is replaced whole, and the checkpoint needs none of the others."""
    description = run.describe().model_dump(mode="json")
    groups = {
        "network": run.network.weights,
        **{f"pool_{slot}": past.weights for slot, past in enumerate(run.pool)},
        "optimiser": run.optimiser,
        "algorithm": run.algorithm_state,
    }
    tensors = {f"{group}.{name}": each for group, members in groups.items() for name, each in members.items()}
    checkpoint = Checkpoint(
        format=1,
        config=run.config.to_dict(),
        code=tuple(run.config.code_keys()),
        agent=description,
        pool=len(run.pool),
        curve=run.curve,
        updates=run.updates,
        games=run.games,
        agent_digests=run.agent_digests,
    )
    write_tensors(run.folder / CHECKPOINT_FILE, tensors, checkpoint.model_dump(mode="json"))
    write_tensors(run.folder / AGENT_FILE, run.network.weights, description)
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = False
    yaml.representer.sort_base_mapping_type_on_output = False
    with replacing(run.folder / CONFIG_FILE) as file:
        yaml.dump(checkpoint.config, file)


def checkpoint_in(folder: str | os.PathLike[str]) -> Path:
    """The path of a run folder's checkpoint, which must be there."""
    path = Path(os.path.expanduser(folder), CHECKPOINT_FILE)
    if not path.exists():
        hint = ""
        if path.parent.is_file():
            hint = "; give the run's folder, not a file"
        elif path.with_name(AGENT_FILE).exists():
            hint = f"; to train its agent further in a new run, give --start-from {folder}"
        elif not path.parent.exists():
            hint = ", since there is no such folder"
        raise FileError(f"{folder}: there is no {CHECKPOINT_FILE} to resume from{hint}")
    return path


def read_checkpoint(folder: str | os.PathLike[str]) -> tuple[Weights, Checkpoint]:
    """The tensors and the metadata, with no network built."""
    path = checkpoint_in(folder)
    tensors, facts = read_tensors(path)
    saved = validate(Checkpoint, facts, path, FileError)
    return tensors, saved.model_copy(update={"config": migrated(saved.config, path)})


def require_finished(folders: Sequence[Any]) -> None:
    """Refuses runs as seeds of one method unless each has used up the same budget."""
    budgets = set()
    for folder in folders:
        if Path(folder, CHECKPOINT_FILE).exists():
            saved = read_checkpoint(folder)[1]
            agent = saved.description(folder)
            budget = {key: saved.config.get(key) for key in ("minutes", "steps")}
            budgets.add(str(budget))
            if not is_used_up(TrainConfig.model_construct(**budget), agent):
                raise OptionError(
                    f"{folder} is unfinished, so it is no fair seed of its method; finish it with "
                    "`jpenv train --resume`, or name the finished runs alone"
                )
    if len(budgets) > 1:
        raise OptionError(f"{folders[0]} and its other seeds had different budgets; resume them to the same")


def is_used_up(budget: TrainConfig, agent: Description) -> bool:
    """Whether the agent has trained for that long. Its file rounds the seconds."""
    return budget.progress(agent.steps, agent.seconds + 0.005) >= 1


def load_run(folder: str | os.PathLike[str], given: Mapping[str, Any] | None = None) -> Run:
    """The run as it was last saved. `given` must hold the recipe's keys that are the user's code."""
    path = checkpoint_in(folder)
    tensors, saved = read_checkpoint(folder)
    config = _config(path, with_code(saved.config, saved.code, given or {}, folder))
    description = saved.description(path)
    if isinstance(description, ScoringDescription) and config.network is None:
        # The first release's recipes did not name their network.
        config = config.model_copy(update={"network": "scoring", "sees_flat": bool(config.sees_flat)})
    spec = config.module_spec()
    is_compiled = config.network in COMPILED_NETWORKS
    code = UserCode() if is_compiled else UserCode(spec.source, spec.kwargs, spec.observation)
    game = config.games()[0]
    if isinstance(description, ScoringDescription) and not description.shape.fits(game):
        raise FileError(f"{path}: its network does not fit its recipe")
    network = restore_network(path, description, below("network.", tensors), game, code)
    try:
        check_network(config, network)
    except InputError as fault:
        raise FileError(f"{path}: its network does not fit its recipe: {fault}") from None
    pool = [
        restore_network(path, description, below(f"pool_{slot}.", tensors), game, code, strict=False)
        for slot in range(saved.pool)
    ]
    return Run(
        path.parent,
        config,
        network,
        pool,
        optimiser=_checked_optimiser(path, below("optimiser.", tensors)),
        algorithm_state=below("algorithm.", tensors),
        curve=list(saved.curve),
        steps=description.steps,
        updates=saved.updates,
        games=saved.games,
        agent_digests=saved.agent_digests,
        seconds=description.seconds,
    )


def with_code(
    stored: Mapping[str, Any], keys: tuple[str, ...], given: Mapping[str, Any], origin: object
) -> dict[str, Any]:
    """A stored recipe, with the user's code in place of its labels."""
    named = [key for key in ("algorithm", "network") if ":" in str(stored.get(key))]
    agents = [key for key in AGENT_KEYS if names_user_code(stored.get(key))]
    needed = list(dict.fromkeys([*keys, *named, *agents]))
    for key in needed:
        if given.get(key) is None:
            flag = f", or --{key} {stored[key]}" if key in named else ""
            if key in agents:
                flag = ", or --set " + shlex.quote(f"{key}={json.dumps(stored[key])}")
            raise OptionError(
                f"{origin} was trained with code of yours as its {key}, and a stored file never imports "
                f"code. To go on, pass it again as {key}={flag}"
            )
        if key in AGENT_KEYS and _class_names(given[key]) != _class_names(stored.get(key)):
            raise OptionError(f"a resumed run keeps its {key}; give {stored.get(key)} again")
    return {**stored, **{key: given[key] for key in needed}}


def _class_names(agents: Any) -> list[str]:
    """The agents without their files' paths, which change when a project moves."""
    labels = with_labels(agents)
    return [re.split(r"[:/\\]", str(each))[-1] for each in (labels if isinstance(labels, list) else [labels])]


def _config(path: Path, recipe: Mapping[str, Any]) -> TrainConfig:
    try:
        schema = algorithm_type(recipe.get("algorithm", "ppo")).Config
        config = validate(schema, recipe, "its recipe", OptionError)
        check_config(config, "its recipe")
    except InputError as fault:
        raise FileError(f"{path}: {fault}") from None
    return config


def _checked_optimiser(path: Path, state: Weights) -> Weights:
    for name, values in state.items():
        if not np.isfinite(values).all():
            raise FileError(f"{path}: the tensor optimiser.{name} holds values that are NaN or far too large")
        if name.endswith((".step", ".exp_avg_sq")) and (values < 0).any():
            raise FileError(f"{path}: its optimiser has a negative count or variance")
    return state
