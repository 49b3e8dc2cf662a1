"""Alternates gathering experience and learning from it, until the budget is used."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from stable_baselines3.common.logger import Logger

from jpenv.core.threads import usable_cores

from ..learned.storage import LARGEST_WEIGHT
from .arena import POOL_SIZE, Arena
from .checkpoints import CHECKPOINT_FILE, Run, save_run
from .config import TrainConfig
from .curve import measure, save_curve
from .events import EventLog
from .learner import Learner

_CURVE_POINTS = 8
_SNAPSHOTS = 24
_SECONDS_BETWEEN_SAVES = 30
# More threads than this only slow a network so small.
_MOST_THREADS = 4


def threads_for(config: TrainConfig) -> int:
    return config.threads or min(usable_cores(), _MOST_THREADS)


def fit(run: Run, arena: Arena, report: Callable[[Run], None]) -> None:
    """Ctrl-C or a SIGTERM lets the update finish, saves, and then takes effect."""
    logger = Logger(None, [])
    learner = Learner(run.config, run.network, logger)
    if run.optimiser:
        learner.restore_optimiser(run.optimiser)
    try:
        with _torch_threads(threads_for(run.config)), _signals_held() as held:
            # The checkpoint comes first, so that a folder with anything in it can be resumed.
            save_run(run)
            logger.output_formats.append(EventLog(run.folder / "tensorboard", run.steps))
            if not run.curve:
                _add_point(run, logger)
            saved_at = run.seconds
            while run.progress < 1 and not held:
                _update(run, arena, learner)
                report(run)
                if run.seconds - saved_at > _SECONDS_BETWEEN_SAVES:
                    saved_at = run.seconds
                    _save(run, learner)
            _save(run, learner)
    except OSError as fault:
        if fault.strerror and (run.folder / CHECKPOINT_FILE).exists():
            fault.strerror += f"; the last save is kept, and --resume {run.folder} goes on from it"
        raise
    finally:
        logger.close()


def _update(run: Run, arena: Arena, learner: Learner) -> None:
    config = run.config
    logger = learner.logger
    before = run.progress
    games = arena.games_played
    started = time.perf_counter()
    wanted = config.rollout if config.steps is None else min(config.rollout, config.steps - run.steps)
    experience = arena.collect(run.network, run.pool, wanted, taught=before < config.teacher_share)
    gathered = time.perf_counter()
    network = learner.update(experience, before, np.random.default_rng([config.seed, run.updates]))
    # Such a network would replace the last save with one that cannot be loaded.
    if not all((np.abs(each) <= LARGEST_WEIGHT).all() for each in network.weights.values()):
        raise FloatingPointError(f"training diverged; {run.folder} keeps its last save. Lower learning_rate")
    finished = time.perf_counter()
    run.network = network
    run.updates = run.updates + 1
    run.games = run.games + arena.games_played - games
    run.steps = run.steps + experience.size
    run.seconds = run.seconds + finished - started
    if int(run.progress * _SNAPSHOTS) > int(before * _SNAPSHOTS):
        run.pool = [network, *run.pool][:POOL_SIZE]
    if int(run.progress * _CURVE_POINTS) > int(before * _CURVE_POINTS):
        _add_point(run, logger)
    logger.record("time/decisions_per_second", experience.size / (finished - started))
    logger.record("time/share_gathering", (gathered - started) / (finished - started))
    logger.record("time/games", run.games)
    logger.dump(run.steps)


def _add_point(run: Run, logger: Logger) -> None:
    run.curve.append(measure(run))
    for name, rate in run.curve[-1].win_rates.items():
        logger.record(f"win_rate/{name}", rate)
    logger.dump(run.steps)


def _save(run: Run, learner: Learner) -> None:
    run.optimiser = learner.optimiser_state()
    save_run(run)
    save_curve(run)


@contextmanager
def _torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _signals_held() -> Iterator[list[int]]:
    """A second signal is not held."""
    held: list[int] = []
    on_main_thread = threading.current_thread() is threading.main_thread()
    wanted = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
    before = {
        each: signal.getsignal(each)
        for each in wanted
        if signal.getsignal(each) not in (None, signal.SIG_IGN)
    }

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def hold(number: int, frame: object) -> None:
        held.append(number)
        restore()

    for number in before:
        signal.signal(number, hold)
    try:
        yield held
    finally:
        restore()
    if held:
        signal.raise_signal(held[0])
