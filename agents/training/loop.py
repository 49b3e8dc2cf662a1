"""Calls an algorithm's `update` until the budget is used, measures the curve, and saves. It loads torch."""

import json
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from jpenv import Game, OptionError
from jpenv.compiled.jit import compile_timer
from jpenv.core.seeds import Stream, derived, keys
from jpenv.files.writing import write_whole
from jpenv.seating.players import Player
from jpenv.seating.tables import Table

from ..networks.base import TrainableNetwork, win_shares
from ..networks.storage import LARGEST_WEIGHT
from ..networks.torch_network import seeded, weights_of
from ..players.learned import NetworkPlayer
from ..signals import signals_held
from .algorithm import Algorithm, threads_for
from .contention import sharing_cores
from .optimisers import optimiser_state, restore_optimiser
from .policies import checked_device
from .runs.checkpoints import CHECKPOINT_FILE, save_run
from .runs.plotting import CURVE_FILE, OWN_TEAM, draw_run
from .runs.recipes import algorithm_type
from .runs.run import POOL_SIZE, Callback, CurvePoint, Run

# How many times in a run the opponent pool gets a new snapshot.
_SNAPSHOTS = 24
_SECONDS_BETWEEN_SAVES = 30
BEST_FILE = "best.safetensors"
CHECKPOINTS = "checkpoints"


def measure(run: Run) -> CurvePoint:
    """Always on the same deals, which are neither training's nor evaluation's."""
    games = run.config.games()
    games_each = math.ceil(run.config.eval_games / len(games))
    rates = defaultdict(list)
    for game in games:
        learner = Player(NetworkPlayer(game, run.network), game)
        for name, others in {
            **run.curve_players[game],
            **({OWN_TEAM: learner} if game.cooperative else {}),
        }.items():
            rates[name].append(_win_rate(game, learner, others, games_each))
    win_rates = {name: float(np.mean(each)) for name, each in rates.items()}
    seconds = round(run.seconds, 2)
    return CurvePoint(steps=run.steps, seconds=seconds, games=games_each * len(games), win_rates=win_rates)


def _win_rate(game: Game, learner: Player, others: Player, games: int) -> float:
    """The learner takes each seat in turn."""
    table = Table(game, games, [learner, others])
    rows = np.arange(games)
    seats = rows % game.players
    deals = keys(0, Stream.LEARNING_CURVES, games)
    table.batch.deal(deals)
    table.seat(rows, (np.arange(game.players) != seats[:, None]).astype(np.int64), derived(deals, 1))
    table.play_on(np.zeros((games, game.players)))
    return float(np.mean(win_shares(game, table.batch.outcomes()[rows, seats])))


def save_curve(run: Run) -> None:
    """Writes the curve's points and its picture."""
    points = [point.model_dump() for point in run.curve]
    write_whole(run.folder / CURVE_FILE, json.dumps({"format": 1, "points": points}, indent=1))
    write_whole(run.folder / "curve.png", draw_run(run.config.game, run.curve))


@contextmanager
def torch_settings(run: Run) -> Iterator[None]:
    """The recipe's threads, and a seeded generator. The caller gets both back as they were."""
    seed = np.random.SeedSequence([run.config.seed, run.updates]).generate_state(1).item()
    device = torch.device(checked_device(run.config.device))
    with ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(threads_for(run.config))
        # A GPU adds in any order unless told. That costs a tenth, and only a run of steps can repeat.
        if device.type == "cuda" and run.config.steps and not torch.are_deterministic_algorithms_enabled():
            stack.callback(torch.use_deterministic_algorithms, False)
            torch.use_deterministic_algorithms(True, warn_only=True)
        with sharing_cores(threads_for(run.config)), seeded(seed, device):
            yield


def start_algorithm(run: Run) -> Algorithm:
    """The recipe's algorithm, with what a stopped run had saved of it."""
    algorithm = algorithm_type(run.config.algorithm)(run)
    if not hasattr(algorithm, "run"):
        raise OptionError(f"algorithm: {type(algorithm).__name__}.__init__ must call super().__init__(run)")
    algorithm.prepare()
    if run.optimiser:
        restore_optimiser(algorithm.optimizer, algorithm.module, run.optimiser, run.folder / CHECKPOINT_FILE)
    if run.algorithm_state:
        algorithm.load_state_dict({name: torch.tensor(each) for name, each in run.algorithm_state.items()})
    return algorithm


def fit(run: Run, algorithm: Algorithm, report: Callable[[Run], None], callback: Callback | None) -> None:
    """A signal that ends the job lets the update finish, saves, and then takes effect."""
    run.snapshot = lambda: run.network.with_weights(weights_of(algorithm.module))
    goes_on = True
    try:
        with signals_held() as signals:
            # The checkpoint comes first, so that a folder with anything in it can be resumed.
            save_run(run)
            # This drops what a killed run logged after its last save.
            with SummaryWriter(run.folder / "tensorboard", purge_step=run.steps + 1) as log:
                if not run.curve:
                    with signals.abandonable():
                        _log(log, run, _add_curve_point(run))
                saved_at = run.seconds
                while run.progress < 1 and goes_on and not signals:
                    with _saved_on_failure(run, algorithm, saved_at), signals.abandonable():
                        figures = _update(run, algorithm, log)
                        report(run)
                        goes_on = callback is None or _call_back(callback, run, figures)
                    if run.seconds - saved_at > _SECONDS_BETWEEN_SAVES:
                        saved_at = run.seconds
                        _save(run, algorithm)
                _save(run, algorithm)
    except OSError as fault:
        if fault.strerror and (run.folder / CHECKPOINT_FILE).exists():
            fault.strerror += f"; the last save is kept, and --resume {run.folder} goes on from it"
        raise
    finally:
        run.snapshot = None


def _call_back(callback: Callback, run: Run, figures: dict[str, float]) -> bool:
    """Whether to go on. What the callback draws from torch's generator changes nothing in the run."""
    run.write_agent()
    with torch.random.fork_rng(devices=[]):
        answer = callback(run, figures)
    return answer is None or bool(answer)


@contextmanager
def _saved_on_failure(run: Run, algorithm: Algorithm, saved_at: float) -> Iterator[None]:
    """Saves the run as the last whole update left it, unless that is saved already or training diverged."""
    before = run.updates, run.steps, run.games
    try:
        yield
    except BaseException as error:
        if run.updates == before[0]:
            _, run.steps, run.games = before
        if run.seconds > saved_at and not isinstance(error, FloatingPointError):
            # The first error is the one to report.
            with suppress(Exception):
                state = optimiser_state(algorithm.optimizer, algorithm.module)
                if all(np.isfinite(each).all() for each in state.values()):
                    _save(run, algorithm)
        raise


def _update(run: Run, algorithm: Algorithm, log: SummaryWriter) -> dict[str, float]:
    progress_before = run.progress
    steps_before = run.steps
    algorithm.begin_update()
    started = time.perf_counter()
    # An opponent's file may have turned gradients off as it was imported.
    with compile_timer() as compiling, torch.enable_grad():
        figures = _checked_figures(algorithm, algorithm.update())
    if run.steps == steps_before and run.config.minutes is None:
        raise OptionError(
            f"{type(algorithm).__name__}.update made no decision, so a budget of steps would never run out; "
            "call self.collect() or self.count(decisions) in it"
        )
    run.network = _checked_network(run, algorithm.policy.snapshot())
    seconds = time.perf_counter() - started - sum(compiling)
    if run.config.progress(run.steps, run.seconds + seconds) >= 1:
        algorithm.finish()
        run.network = _checked_network(run, algorithm.policy.snapshot())
    run.seconds += seconds
    run.updates += 1

    if _has_passed_a_mark(progress_before, run.progress, _SNAPSHOTS):
        run.pool = [run.network, *run.pool][:POOL_SIZE]
    if _has_passed_a_mark(progress_before, run.progress, run.config.eval_points):
        figures |= _add_curve_point(run)
    figures |= {"time/decisions_per_second": (run.steps - steps_before) / seconds, "time/games": run.games}
    _log(log, run, figures)
    return figures


def _log(log: SummaryWriter, run: Run, figures: dict[str, float]) -> None:
    for name, value in figures.items():
        log.add_scalar(name, value, run.steps)


def _has_passed_a_mark(before: float, after: float, marks: int) -> bool:
    return int(after * marks) > int(before * marks)


def _checked_figures(algorithm: Algorithm, figures: Mapping[str, float] | None) -> dict[str, float]:
    try:
        return {f"train/{name}": torch.as_tensor(value).item() for name, value in (figures or {}).items()}
    except (AttributeError, TypeError, ValueError, RuntimeError):
        raise OptionError(
            f"{type(algorithm).__name__}.update returned {figures!r:.100}; return a dict of numbers, or None"
        ) from None


def _checked_network(run: Run, network: TrainableNetwork) -> TrainableNetwork:
    """A diverged network would replace the last save with one that cannot be loaded."""
    for name, values in network.weights.items():
        if np.isnan(values).any() or (network.is_compiled and (np.abs(values) > LARGEST_WEIGHT).any()):
            raise FloatingPointError(
                f"training diverged: {name} of {network.name} became NaN or huge, where finite weights "
                f"were expected. {run.folder} keeps its last save. Lower learning_rate, or look for a term "
                "without a finite gradient"
            )
    return network


def _add_curve_point(run: Run) -> dict[str, float]:
    point = measure(run)
    # Among equals, the one that has trained longer is likely the stronger.
    if all(point.score >= earlier.score for earlier in run.curve):
        run.write_agent(BEST_FILE)
    if run.config.keep_checkpoints:
        run.write_agent(f"{CHECKPOINTS}/{run.steps:012}.safetensors")
    run.curve.append(point)
    return {f"win_rate/{name}": rate for name, rate in point.win_rates.items()}


def _save(run: Run, algorithm: Algorithm) -> None:
    run.optimiser = optimiser_state(algorithm.optimizer, algorithm.module)
    state = algorithm.state_dict()
    run.algorithm_state = {name: torch.as_tensor(state[name]).detach().cpu().numpy().copy() for name in state}
    save_run(run)
    save_curve(run)
