"""Plans an evaluation and sees it through."""

import os
import warnings
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import Annotated, Any

from pydantic import Field

import jpenv
from jpenv import Game, OptionError
from jpenv.files.schema import Schema, validate, whole_number

from ..workers.base import Worker
from ..workers.bundles import Bundle, files_of, portable_name
from ..workers.pools import checked_count, open_workers, share_out
from .planning.entrants import Roster
from .planning.plans import MOST_GAMES, Plan
from .planning.schedules import schedule
from .planning.suites import plan_suite
from .playing.match_runner import LoadJob, MatchRunner
from .playing.recovery import inspect, play_chunk
from .playing.storage import Journal
from .reports.text import printable
from .results import Result, installed_versions

Paths = Sequence[str | os.PathLike[str]]


class Size(Schema):
    games: Annotated[int, whole_number(1, MOST_GAMES)]
    seed: Annotated[int, whole_number(0, 2**63 - 1)]


class Running(Schema):
    """How the games are played. None of it changes a result, except through time-outs."""

    workers: Any = None
    ray: str | None = None
    send: Paths = ()
    time_limit: Annotated[float, Field(gt=0)] | None = None
    journal: str | os.PathLike[str] | None = None
    resume: bool = False
    progress: bool = False


def evaluate(
    game: str | Game,
    agents: Any,
    games: int = 1000,
    seed: int = 0,
    *,
    cross_play: bool = False,
    anchor: str | None = None,
    **running: Any,
) -> Result:
    """Plays `games` games for each line-up of the agents, on deals that no env or training run reaches.

    `agents` is a list of whatever `load` takes, or a mapping from the names to report. `running` takes
    `workers`, `ray`, `send`, `time_limit`, `journal`, `resume` and `progress`.
    """
    return _warning_of_forfeits(run(*plan_games(game, agents, games, seed, cross_play, anchor), running))


def evaluate_suite(suite: str | os.PathLike[str], agents: Any, quick: bool = False, **running: Any) -> Result:
    """Plays a built-in suite, or one in a YAML file, with one agent or with each of several."""
    roster = Roster(agents)
    return _warning_of_forfeits(run(plan_suite(suite, roster, quick), roster, running))


def plan_games(
    game: str | Game, agents: Any, games: int, seed: int, cross_play: bool, anchor: str | None
) -> tuple[Plan, Roster]:
    size = validate(Size, {"games": games, "seed": seed}, "evaluate", OptionError)
    game = jpenv.game(game)
    roster = Roster(agents)
    return schedule(game, roster.entrants, size.games, size.seed, cross_play, anchor), roster


def run(plan: Plan, roster: Roster, settings: dict[str, Any]) -> Result:
    running = validate(Running, settings, "evaluate", OptionError)
    if running.resume and running.journal is None:
        raise OptionError("resume: give the journal to go on from")
    plan = plan.model_copy(update={"time_limit": running.time_limit})
    versions = installed_versions()
    count = checked_count(running.workers)
    if count is None and running.ray is None and (running.time_limit or roster.names_user_code):
        count = 1  # Only another process can be stopped, or survived.
    sources = roster.sources
    remote = running.ray is not None
    if remote:
        sources = [portable_name(each) if isinstance(each, str) else each for each in sources]
    runner = MatchRunner(plan, sources, copies=count is not None or remote)
    with ExitStack() as stack:
        journal = None
        if running.journal is not None:
            journal = stack.enter_context(closing(Journal(running.journal, plan, versions, running.resume)))
        chunks = list(journal.chunks) if journal else []
        done = {(chunk.cell, chunk.first) for chunk in chunks}
        due = [start for start in plan.chunks() if start not in done]
        files = partial(_bundle, roster, running.send)
        workers = stack.enter_context(open_workers(runner, count, max(len(due), 1), running.ray, files))
        plan = _with_training_opponents(runner, workers)
        if journal:
            journal.begin(plan)
        finished = share_out(workers, partial(play_chunk, runner), due)
        if running.progress:
            from .reports.terminal import with_progress

            finished = stack.enter_context(with_progress(finished, sum(map(len, chunks)), plan.games))
        for chunk in finished:
            if journal:
                journal.add(chunk)
            chunks.append(chunk)
    return Result(plan, chunks, versions)


def _warning_of_forfeits(result: Result) -> Result:
    """A caller who reads only the win rate would take a bug for weak play."""
    for each in result.forfeits:
        warnings.warn(printable(f"{each.agent} forfeited {each.count} games: {each.cause}"), stacklevel=3)
    return result


def _with_training_opponents(runner: MatchRunner, workers: Sequence[Worker]) -> Plan:
    """Loads every agent for every setting, so that one which does not fit is refused before any game."""
    plan = runner.plan
    jobs = sorted({LoadJob(entrant, cell.setting) for cell in plan.cells for entrant in cell.seats})
    answers = dict(share_out(workers, lambda worker, job: (job, inspect(runner, worker, job)), jobs))
    entrants = []
    for index, entrant in enumerate(plan.entrants):
        names = dict.fromkeys(name for job in jobs if job.entrant == index for name in answers[job])
        entrants.append(entrant.model_copy(update={"trained_against": tuple(names)}))
    return plan.model_copy(update={"entrants": tuple(entrants)})


def _bundle(roster: Roster, send: Paths) -> Bundle:
    named = [source for source in roster.sources if isinstance(source, str)]
    return Bundle.of([*(file for source in named for file in files_of(source)), *send])
