"""Opens a stopped run, with the few changes that its recipe may take."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from jpenv import OptionError
from jpenv.errors import listing
from jpenv.files.schema import canonical

from ..learned.specification import holds_code, label_of
from .checkpoints import load_run
from .config import AGENT_KEYS, TrainConfig
from .recipes import given_keys, plain_recipe, read_config
from .run import Run

MAY_CHANGE = ("minutes", "steps", "device", "threads")
# Where an algorithm that has these keys plays its games, which changes no result.
_PLACES = ("workers", "ray")
# The start of a run fills these in, so a recipe may leave them open.
_FILLED_IN = ("network", "network_kwargs", "observation", "width", "sees_flat")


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
