"""`jpenv compile`: fills the cache of kernels ahead of time, by using each part of the library once.

A kernel does not depend on a game's options or components, so the defaults serve for all.
"""

import contextlib
import io
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numba
import numpy as np
import typer
from typer import Argument, Option

import jpenv
from jpenv import Game, InputError, MissingExtraError, OptionError
from jpenv.compiled.resources import usable_cores
from jpenv.core.encoders import CompiledEncoder, has_action_rows, pack_actions
from jpenv.core.registry import names

from ..evaluation.evaluating import evaluate
from ..players.loading import load
from ..players.names import THIRD_PARTY, agent_ids
from ..terminal import printable
from ..training.entry import train
from ..workers.pools import open_workers
from .game_options import game_names

# Enough for a batch to use a second thread.
_THREADED_GAMES = 128
_SHORT_RUN = {"steps": 64, "envs": 4, "batch_size": 32, "eval_games": 2, "eval_points": 1}
_TRAININGS: dict[str, dict[str, Any]] = {
    "ppo": {"rollout": 64},
    "ppo with sees_flat": {"rollout": 64, "sees_flat": True},
    "td": {"rollout": 64, "algorithm": "td"},
    "expert-iteration": {"simulations": 2, "algorithm": "expert-iteration"},
}


class Job(NamedTuple):
    game: str
    subject: str
    use: Callable[[Game], None]


class Done(NamedTuple):
    job: Job
    seconds: float
    # Why it was left out, if this installation or this game cannot do it.
    obstacle: str | None


def jobs_for(games: Sequence[str]) -> list[Job]:
    """The games take turns, since two jobs of one game would both compile what they share."""
    by_game = [list(_jobs_of(name)) for name in games]
    return [job for job in chain.from_iterable(zip_longest(*by_game)) if job is not None]


def run_jobs(jobs: Sequence[Job], workers: int) -> Iterator[Done]:
    """Yields each job as it ends."""
    with open_workers(_run, None if workers == 1 else workers, len(jobs)) as pool:
        yield from (done for _, done in pool.map(jobs))


def _jobs_of(name: str) -> Iterator[Job]:
    game = jpenv.game(name)
    yield Job(name, "rules", _use_rules)
    for encoder in game.ruleset.encoders():
        yield Job(name, f"encoder {encoder}", partial(_use_encoder, encoder))
    for agent in agent_ids(game):
        if agent not in THIRD_PARTY:
            yield Job(name, f"agent {agent}", partial(_use_agent, agent))
    yield Job(name, "luck", _measure_luck)
    yield Job(name, "JAX with the default encoder", _use_jax)
    for subject, keys in _TRAININGS.items():
        yield Job(name, f"training by {subject}", partial(_train, keys))


def _run(job: Job) -> Done:
    started = time.monotonic()
    obstacle = None
    try:
        # The kernels' own notices would only repeat the command's lines.
        with contextlib.redirect_stderr(io.StringIO()):
            job.use(jpenv.game(job.game))
    except (InputError, MissingExtraError) as fault:
        obstacle = str(fault).splitlines()[0]
    return Done(job, time.monotonic() - started, obstacle)


def _use_rules(game: Game) -> None:
    batch = jpenv.batch(game, _THREADED_GAMES, threads=2)
    batch.restart(0)
    batch.advance(batch.random_actions())
    batch.successors(batch.random_actions()[:1], [0])
    batch.action_mask()
    batch.scores()
    batch.state()
    position = game.start(0)
    position.apply(position.legal_actions()[0])
    position.events  # noqa: B018
    position.view().resample().legal_actions()
    jpenv.Position.from_dict(position.to_dict())
    env = jpenv.gym_env(game)
    _, info = env.reset(seed=0)
    env.step(np.argmax(info["action_mask"]))


def _use_encoder(name: str, game: Game) -> None:
    observing = jpenv.game(game, observation=name)
    batch = jpenv.batch(observing)
    batch.reset(0)
    batch.observe()
    encoder = observing.encoder()
    if isinstance(encoder, CompiledEncoder):
        env = jpenv.env(observing)
        env.reset(seed=0)
        env.last()
        jpenv.gym_env(observing).reset(seed=0)
    if has_action_rows(game, encoder):
        pack_actions(game, encoder, batch.states, batch.seat)


def _use_agent(name: str, game: Game) -> None:
    agent = load(name, game)
    position = game.start(0)
    # A forced move may be played without a thought.
    while not position.done and len(position.legal_actions()) == 1:
        position.apply(position.legal_actions()[0])
    if not position.done:
        agent.act(position.view())


def _measure_luck(game: Game) -> None:
    agents = ["random"] if game.cooperative else {"one": "random", "other": "random"}
    evaluate(game, agents, games=game.players, luck="net", progress=False)


def _use_jax(game: Game) -> None:
    from jpenv.jax import make

    env = make(game)
    env.position(env.init(np.zeros(2, np.uint32)))


def _train(keys: dict[str, Any], game: Game) -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run"
        train({"game": game.id, "threads": 1, **_SHORT_RUN, **keys}, out=out, progress=False)


def compile_command(
    games: Annotated[
        list[str] | None,
        Argument(metavar="[GAME]...", help=f"{game_names()}; by default all.", show_default=False),
    ] = None,
    workers: Annotated[
        int | None, Option(help="Processes; by default one for each usable core.", min=1, show_default=False)
    ] = None,
) -> None:
    """Compile the rules, the encoders, the players and the trainers now, so that nothing pauses later."""
    if numba.config.DISABLE_JIT:
        raise OptionError("NUMBA_DISABLE_JIT is set, so nothing would be compiled; unset it")
    started = time.monotonic()
    jobs = jobs_for(games or list(names()))
    for number, (job, seconds, obstacle) in enumerate(run_jobs(jobs, workers or usable_cores()), 1):
        outcome = f"left out: {obstacle}" if obstacle else f"{seconds:.0f} s"
        typer.echo(printable(f"[{number}/{len(jobs)}] {job.game}, {job.subject}: {outcome}"))
    typer.echo(f"Done in {time.monotonic() - started:.0f} s. `jpenv check` shows where the cache is.")
