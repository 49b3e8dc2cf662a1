"""Saves all that a stopped run needs, and opens it with the few changes that its recipe may take."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from ruamel.yaml import YAML

from jpenv import FileError, InputError, OptionError
from jpenv.errors import listing
from jpenv.files.schema import Schema, canonical, validate, whole_number
from jpenv.files.writing import replacing

from ...networks.base import Weights, holds_code, label_of, with_labels
from ...networks.storage import (
    AGENT_FILE,
    Counter,
    Description,
    ScoringDescription,
    UserCode,
    below,
    read_description,
    read_tensors,
    restore_network,
    write_tensors,
)
from ...players.names import names_user_code
from ..networks import check_network
from .config import AGENT_KEYS, COMPILED_NETWORKS, TrainConfig, check_config
from .recipes import algorithm_type, given_keys, migrated, plain_recipe, read_config
from .run import POOL_SIZE, CurvePoint, Run

CHECKPOINT_FILE = "checkpoint.safetensors"
CONFIG_FILE = "config.yaml"
MAY_CHANGE = ("minutes", "steps", "device", "threads", "keep_checkpoints", "opponent_weights")
# Where an algorithm that has these keys plays its games, which changes no result.
_PLACES = ("workers", "ray")
# The start of a run fills these in, so a recipe may leave them open.
_FILLED_IN = ("network", "network_kwargs", "observation", "width", "sees_flat")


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
    run.write_agent()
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


def reopen(folder: str | os.PathLike[str], recipe: Any, overrides: Mapping[str, Any]) -> Run:
    """`recipe` and `overrides` may repeat the run's own recipe, and must hold any code that it was given."""
    overrides = plain_recipe(overrides, "config")
    given = {**({} if recipe is None else given_keys(recipe)), **overrides}
    run = load_run(folder, given)
    if isinstance(recipe, str) and canonical(recipe) in (run.config.game, run.config.games()[0].name):
        recipe = None
    repeated = portable(read_config(run.config if recipe is None else recipe, overrides))
    # The defaults may have changed since the run began.
    changed = [key for key in _changed_keys(run.config, repeated, overrides) if key in given]
    if "out" in overrides and not _is_same_folder(repeated.out, run.folder):
        changed.append("folder")
    if changed:
        raise OptionError(
            f"a resumed run keeps its {listing(changed, 8)}; only {', '.join(MAY_CHANGE)} can change"
        )
    used = run.progress
    changeable = [key for key in (*MAY_CHANGE, *_PLACES) if hasattr(repeated, key)]
    require_budget(run.folder, repeated, run.config.to_dict(), run.steps, run.seconds)
    run.config = run.config.model_copy(update={key: getattr(repeated, key) for key in changeable})
    if used and run.progress not in (0, used):
        # The taught part keeps its length, so that a longer budget sends no agent back to its teacher.
        share = min(run.config.teacher_share / used * run.progress, 1.0)
        run.config = run.config.model_copy(update={"teacher_share": share})
    return run


def require_budget(
    folder: object, new: TrainConfig, before: Mapping[str, Any], steps: int, seconds: float
) -> None:
    """Refuses a budget that is below what the run has used, since its record would then be false."""
    is_new = (new.minutes, new.steps) != (before.get("minutes"), before.get("steps"))
    if is_new and new.progress(steps, seconds) > 1:
        raise OptionError(
            f"{folder} has trained on {steps:,} decisions for {seconds / 60:.3g} minutes already. A new "
            "budget is the run's total, so give more than that"
        )


def portable(config: TrainConfig) -> TrainConfig:
    """With a component file's content in place of its path, so that the run folder needs no other file."""
    if "components" not in config.options:
        return config
    options = {**config.options, "components": config.games()[0].options["components"]}
    return config.model_copy(update={"options": options})


def resume_hint(folder: object, config: TrainConfig) -> str:
    """How to go on with a run or a sweep: a command, or a call if it needs objects that only Python has."""
    code = {key: getattr(config, key) for key in config.code_keys()}
    if not holds_code(code):
        flags = [word for key, value in code.items() for word in _flag_for(key, value)]
        words = ["jpenv", "train", "--resume", str(folder), *flags]
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    arguments = "".join(f", {key}={_as_argument(value)}" for key, value in code.items())
    return f"call it again with resume={str(folder)!r}{arguments}"


def _as_argument(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_as_argument, value))}]"
    return repr(value) if isinstance(value, str) else label_of(value).rpartition(":")[2]


def _flag_for(key: str, value: Any) -> tuple[str, str]:
    return ("--set", f"{key}={json.dumps(value)}") if key in AGENT_KEYS else (f"--{key}", value)


def _changed_keys(before: TrainConfig, after: TrainConfig, overrides: Mapping[str, Any]) -> list[str]:
    # An earlier new budget may have rescaled `teacher_share`, and code is checked by its outputs.
    ignored = {*MAY_CHANGE, *_PLACES, "out", *({"teacher_share"} - overrides.keys()), *before.code_keys()}
    old = before.to_dict()
    new = after.to_dict()
    ignored |= {key for key in _FILLED_IN if new[key] in (None, {})}
    return [key for key in old if key not in ignored and old[key] != new.get(key)]


def _is_same_folder(out: str | None, folder: os.PathLike[str]) -> bool:
    return out is None or os.path.realpath(os.path.expanduser(out)) == os.path.realpath(folder)
