"""`jpenv_agents.train`: checks that a run fits in memory, starts it, and shows how it gets on."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from jpenv.compiled.resources import require_memory
from jpenv.errors import AgentError, OptionError, add_note, needs_extra
from jpenv.seating.players import is_interruption

from ..signals import signals_unwind
from ..terminal import LenientStream, tell
from .algorithm import Algorithm
from .networks import first_network
from .runs.checkpoints import checkpoint_in, portable, reopen, resume_hint
from .runs.config import TrainConfig
from .runs.recipes import read_config
from .runs.run import POOL_SIZE, Callback, Run, folder_lock, new_folder, require_vacant

# The buffer's own arrays and those of GAE, for each decision and for each of its values.
_BYTES_PER_DECISION = 60
_BYTES_PER_VALUE = 55
# The module, its gradients, Adam's two moments, the latest snapshot and the opponent pool.
_COPIES_OF_WEIGHTS = 5 + POOL_SIZE


@contextmanager
def progress_display(run: Run, wanted: bool) -> Iterator[Callable[[Run], None]]:
    """A bar on a terminal, and a line for each point of the curve, which suits a log too."""
    stream: Any = LenientStream(sys.stderr)
    console = Console(
        file=stream, quiet=not wanted, markup=False, emoji=False, highlight=False, soft_wrap=True
    )
    console.print(_opening(run))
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
                    f"{run.seconds:5.0f} s  {run.steps:>11,} decisions  {run.games:>8,} games ended{wins}"
                )

        yield report


def _opening(run: Run) -> str:
    config = run.config
    budgets = [f"{config.minutes:g} min"] if config.minutes else []
    budgets += [f"{config.steps:,} decisions"] if config.steps else []
    start = f"Resuming at {run.progress:.0%} of" if run.steps else "Training for"
    return f"{start} {' or '.join(budgets)}, in {run.folder}"


def check_memory(run: Run) -> None:
    """Raises an OptionError that names the key which asks for the most. The estimates are on the low side."""
    config = run.config
    inputs, activations = run.network.training_bytes(config.sampled_actions)
    key = "rollout" if config.rollout else "n_steps"
    decisions = config.rollout or getattr(config, "n_steps", 1) * config.envs
    if config.algorithm != "sb3":
        # The last rollout is cut to the budget.
        decisions = min(decisions, config.steps or decisions)
    stored = inputs + _BYTES_PER_DECISION + _BYTES_PER_VALUE * run.network.places
    if config.plays_by_value:
        # One rollout is learned from while the next is played, which also keeps its states.
        stored = 2 * stored + config.games()[0].engine.state_type.itemsize
    minibatch = min(config.batch_size, decisions)
    weights = sum(each.nbytes for each in run.network.weights.values())
    sizes = {
        f"{key}: {decisions:,} decisions for each update": decisions * stored,
        f"batch_size: {minibatch:,} decisions at once": minibatch * activations * (config.device == "cpu"),
        f"network: its {weights // 4:,} weights in training": weights * _COPIES_OF_WEIGHTS,
    }
    largest = max(sizes, key=sizes.__getitem__)
    require_memory(sum(sizes.values()), largest, "give fewer")
    for name, games in (("envs", config.envs), ("eval_games", config.eval_games // 2)):
        # A module reads its inputs as float32.
        require_memory(5 * games * inputs, f"{name}: the games that are played at once", "give fewer")


def train(
    config: Any = None,
    *,
    resume: str | os.PathLike[str] | None = None,
    progress: bool = True,
    callback: Callback | None = None,
    **overrides: Any,
) -> Run:
    """Trains an agent, and writes its run folder. It needs the `train` extra.

    Args:
        config: A game's name, a built-in recipe's name, a YAML file, or a mapping with the recipe's keys.
        resume: A run folder to go on with, up to its own budget or to a new total of `minutes` or `steps`.
            If it was trained with a network, an algorithm or agents of your own, pass those again too.
        progress: Whether to show a progress bar and the learning curve's points.
        callback: Called after each update as `callback(run, figures)`, with the figures that go to
            TensorBoard. If it returns False, the run is saved and stops.
        **overrides: Keys of the recipe, which replace those of `config`. `TrainConfig` explains the shared
            ones, such as `network`, `algorithm`, `minutes` and `out`.

    Returns:
        The run, which has used its budget unless the callback stopped it.
    """
    if not (callback is None or callable(callback)):
        raise OptionError(f"callback: {callback!r} is not valid; give a function of the run and the figures")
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
            fit(run, algorithm, stack.enter_context(progress_display(run, progress)), callback)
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
