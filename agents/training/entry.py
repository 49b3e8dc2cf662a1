"""`jpenv_agents.train`."""

import os
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from jpenv.core.players import is_interruption
from jpenv.errors import AgentError, add_note, needs_extra

from ..signals import signals_unwind
from ..streams import tell
from .algorithm import Algorithm
from .checkpoints import checkpoint_in
from .config import TrainConfig
from .display import progress_display
from .folders import folder_lock, new_folder, require_vacant
from .networks import first_network
from .recipes import read_config
from .resuming import portable, reopen, resume_hint
from .run import Run


def train(
    config: Any = None,
    *,
    resume: str | os.PathLike[str] | None = None,
    progress: bool = True,
    **overrides: Any,
) -> Run:
    """Trains an agent, and writes its run folder. It needs the `train` extra.

    Args:
        config: A game's name, a built-in recipe's name, a YAML file, or a mapping with the recipe's keys.
        resume: A run folder to go on with, up to its own budget or to a new total of `minutes` or `steps`.
            If it was trained with a network, an algorithm or agents of your own, pass those again too.
        progress: Whether to show a progress bar and the learning curve's points.
        **overrides: Keys of the recipe, which replace those of `config`. `TrainConfig` explains the shared
            ones, such as `network`, `algorithm`, `minutes` and `out`.

    Returns:
        The finished run.
    """
    with signals_unwind(), _true_causes(), ExitStack() as stack:
        if resume is None:
            run = _unstarted_run(read_config(config or {}, overrides))
        else:
            stack.enter_context(folder_lock(checkpoint_in(resume).parent))
            run = reopen(resume, config, overrides)
        # Whatever would stop the run is refused before its folder is made.
        algorithm = _set_up(run, stack)
        if resume is None:
            run.folder = new_folder(run.config)
            stack.enter_context(folder_lock(run.folder))
            # Another run may have filled the folder just before this one locked it.
            require_vacant(run.folder)

        from .loop import fit

        try:
            fit(run, algorithm, stack.enter_context(progress_display(run, progress)))
        except KeyboardInterrupt:
            tell(f"Stopped. To go on: {resume_hint(run.folder, run.config)}")
            raise
        except Exception as error:
            if run.updates and not isinstance(error, OSError | FloatingPointError):
                add_note(error, f"The run is saved. To go on: {resume_hint(run.folder, run.config)}")
            raise
    return run


def check_can_start(config: TrainConfig) -> None:
    """Raises what starting this recipe would, and writes nothing. Its device may be another machine's."""
    with _true_causes(), ExitStack() as stack:
        _set_up(_unstarted_run(config.model_copy(update={"device": "cpu"})), stack)


def _unstarted_run(config: TrainConfig) -> Run:
    config, network = first_network(portable(config))
    return Run(Path(config.out or "."), config, network)


def _set_up(run: Run, stack: ExitStack) -> Algorithm:
    with needs_extra("train", "training"):
        import matplotlib  # noqa: F401

        from .loop import start_algorithm, torch_settings
        from .memory import check_memory
    stack.enter_context(torch_settings(run))
    stack.callback(run.curve_players.clear)
    check_memory(run)
    run.seat_curve_opponents()
    algorithm = start_algorithm(run)
    stack.callback(algorithm.close)
    return algorithm


@contextmanager
def _true_causes() -> Iterator[None]:
    """An exit from a network or an algorithm would make an unfinished run look finished."""
    try:
        yield
    except RuntimeError as error:
        # Torch has no error of its own for the CPU's memory.
        if "can't allocate memory" not in str(error):
            raise
        cause = str(error).partition("can't allocate memory: ")[2].partition(".")[0]
        raise MemoryError(
            f"out of memory ({cause}); give a smaller network, batch_size or rollout"
        ) from error
    except SystemExit as error:
        if is_interruption(error):
            raise
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise AgentError(
            f"{place.filename}, line {place.lineno}, called sys.exit({error.code!r}) before training was over"
        ) from error
