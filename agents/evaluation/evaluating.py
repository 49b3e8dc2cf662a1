"""The entry points: they plan a match, a tournament or a suite, and play it on workers."""

import os
import secrets
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SkipValidation
from typing_extensions import TypedDict, Unpack

import jpenv
from jpenv import Game, OptionError, ServiceError
from jpenv.compiled.resources import require_memory
from jpenv.files.schema import Schema, checked_number, validate
from jpenv.seating.agents import is_sb3

from ..players.loading import load
from ..signals import signals_held, signals_unwind
from ..terminal import printable, tell
from ..workers.bundles import files_of, portable_name
from ..workers.pools import checked_count, open_workers
from .planning.entrants import Roster, plan_suite
from .planning.plans import MOST_GAMES, Plan, Stopping, schedule
from .playing.chunks import Chunk, Journal, LuckMeter
from .playing.match_runner import Loaded, LoadJob, MatchRunner, PlayJob
from .results import Result, installed_versions
from .statistics.summary import StoppingRule

Paths = Sequence[str | os.PathLike[str]]
# The least that a game's record and its share of the statistics take.
_BYTES_PER_GAME = 300


class RunningOptions(TypedDict, total=False):
    """The keyword arguments that say how the games are run. `evaluate` explains each of them."""

    workers: int | None
    ray: str | None
    send: Paths
    time_limit: float | None
    journal: str | os.PathLike[str] | None
    resume: bool
    progress: bool


class Running(Schema):
    """Checks `RunningOptions` at run time, and holds their defaults."""

    workers: SkipValidation[int | None] = None  # `checked_count` checks it.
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
    luck: Any = None,
    margin: float | None = None,
    until_separated: bool = False,
    **running: Unpack[RunningOptions],
) -> Result:
    """Plays a match or a tournament, and returns win rates with 95% confidence intervals.

    Every line-up plays the same deals, with the seats rotated. No env or training run reaches these deals.
    An agent that fails forfeits that game, and a warning says so. If a language model cannot be asked, a
    `ServiceError` stops the evaluation, and says how to resume it.

    Args:
        game: A game's name, or a `jpenv.game(...)` with its options.
        agents: A list of whatever `load` takes: names, run folders, what `train` returns, classes,
            functions of the view or live agents. A mapping gives them the names to report. Several seeds of
            one method enter as one agent: give a list of them, their sweep's folder, or a path with a `*`.
            So does a `Team`, which has another agent in each seat.
        games: The number of games for each line-up, rounded up to whole rotations of the seats. With
            `margin` or `until_separated`, it is the most that are played.
        seed: Chooses the deals and the agents' random numbers.
        cross_play: In a cooperative game, also seat each agent among copies of each other one.
        anchor: The name of the agent whose Elo rating is 0. By default that is "heuristic", else
            "greedy", else "random", else the last agent.
        luck: A value function by which to take the luck out of the results, which then have an `adjusted`
            form: "net", a trained agent, or a function from `Views` to each seat's chance to win.
        margin: Stop once every agent's interval reaches no further than this to each side, such as 0.01.
        until_separated: Stop once every two agents are told apart. With a `margin`, a pair is also settled
            when the interval of its difference is that narrow.
        **running: How the games are run. None of these changes a result, except through time-outs.

    Keyword Args:
        workers: The number of worker processes. By default the games run in this process. An agent that is
            named by its file or module has a process of its own either way.
        ray: The "HOST:PORT" of a running Ray cluster to play on, or "auto". It uses each of the cluster's
            CPUs, or `workers` of them.
        send: Files and folders that Ray's workers need, besides those that the agents' names refer to.
        time_limit: The seconds that an agent has for a decision. By default your own agents have 60 in a
            process of their own. The shipped players and language models have no limit.
        journal: A file to which finished games are added, so that an interrupted evaluation can resume.
        resume: Go on from the games that are in `journal`.
        progress: Show a progress bar in a terminal or a notebook.

    Returns:
        The statistics, and every game that was played.
    """
    plan, roster = plan_games(game, agents, games, seed, cross_play, anchor)
    result = play_plan(with_stopping(plan, margin, until_separated), roster, running, luck)
    _warn_of_forfeits(result)
    return result


def evaluate_suite(
    suite: str | os.PathLike[str],
    agents: Any,
    quick: bool = False,
    *,
    luck: Any = None,
    **running: Unpack[RunningOptions],
) -> Result:
    """Scores agents on a benchmark suite, which fixes the deals, the options and the other players.

    Args:
        suite: A built-in suite's name, such as "parts-ladder-v0", or the path of a suite's YAML file, or
            of a `.jsonl` file of puzzles.
        agents: One agent, or a list or mapping as for `evaluate`. Each plays the whole suite.
        quick: Play the suite's quick form, which by default is the first tenth of each cell.
        luck: A value function by which to take the luck out of the results, as for `evaluate`.
        **running: `workers`, `ray`, `send`, `time_limit`, `journal`, `resume` and `progress`, as for
            `evaluate`.

    Returns:
        The statistics, and every game that was played. An agent's `win_rate` is its score on the suite.
    """
    roster = Roster(agents)
    plan = plan_suite(suite, roster, quick)
    result = play_plan(plan, roster, running, luck)
    _warn_of_forfeits(result)
    return result


def plan_games(
    game: str | Game, agents: Any, games: int, seed: int, cross_play: bool, anchor: str | None
) -> tuple[Plan, Roster]:
    """Checks the arguments of `evaluate`, and decides which games to play."""
    games = checked_number("games", games, 1, MOST_GAMES)
    seed = checked_number("seed", seed, 0, 2**63 - 1)
    game = jpenv.game(game)
    roster = Roster(agents, game)
    plan = schedule(game, roster.entrants, games, seed, cross_play, anchor)
    return plan, roster


def with_stopping(plan: Plan, margin: float | None, until_separated: bool) -> Plan:
    """The plan as it is, unless it is to stop early."""
    given = {"margin": margin, "until_separated": until_separated, "most_games": plan.cells[0].games}
    stopping = validate(Stopping, given, "evaluate", OptionError)
    if stopping.until_separated and len(plan.tested) < 2:
        raise OptionError("until_separated: give at least two agents to tell apart")
    return plan.with_stopping(stopping) if stopping.margin or stopping.until_separated else plan


def play_plan(plan: Plan, roster: Roster, options: Mapping[str, Any], luck: Any = None) -> Result:
    """Plays the games of a plan that its journal does not hold yet. `options` are `RunningOptions`."""
    running = validate(Running, options, "evaluate", OptionError)
    if running.resume and running.journal is None:
        raise OptionError("resume: give the journal to go on from")
    if running.send and running.ray is None:
        raise OptionError("send: it is for Ray's workers; give ray too, or leave it out")
    meter = None if luck is None else LuckMeter(plan, luck)
    plan = plan.model_copy(update={"time_limit": running.time_limit, "luck": meter and meter.name})
    versions = installed_versions()
    size = plan.games * _BYTES_PER_GAME
    require_memory(size, f"games: {plan.games:,} in all", "play fewer, or split them among several seeds")

    workers = checked_count(running.workers)
    on_ray = running.ray is not None
    if running.journal is not None:
        plan = roster.with_live_digests(plan)
    # An SB3 model holds its env, which cannot travel to another process. Its player can.
    sources = [load(each, plan.settings[0].build()) if is_sb3(each) else each for each in roster.sources]
    files = [*running.send, *(file for each in sources if isinstance(each, str) for file in files_of(each))]
    if on_ray:
        sources = [portable_name(each) if isinstance(each, str) else each for each in sources]
    spare_journal = Path(tempfile.gettempdir(), f"jpenv-{secrets.token_hex(8)}", "result.json.journal")
    path = Path(running.journal or spare_journal).absolute()
    sends_live_agents = bool(on_ray or workers or running.time_limit)
    runner = MatchRunner(plan, sources, sends_live_agents, roster.functions, None if on_ray else path)

    with signals_unwind(), ExitStack() as stack:
        stack.callback(runner.close)
        journal = None
        if running.journal is not None:
            journal = Journal(running.journal, plan, versions, running.resume)
            stack.callback(journal.close)
        chunks = list(journal.chunks) if journal else []
        looks = StoppingRule(plan)
        final = looks.final(chunks)
        done = {(chunk.cell, chunk.first) for chunk in chunks}
        remaining = [PlayJob(*start) for start in plan.chunks() if start not in done and not final]

        pool = stack.enter_context(
            open_workers(runner, workers, len(remaining) or 1, running.ray, lambda: files)
        )
        # An agent that does not fit one of the settings is refused before any game.
        jobs = sorted({LoadJob(each, cell.setting) for cell in plan.cells for each in plan.players_of(cell)})
        loaded = {jobs[index]: answer for index, answer in pool.map(jobs)}
        plan = _with_training_opponents(plan, loaded)
        if any(each.asks_a_model for each in loaded.values()):
            stack.enter_context(_resumable(path, is_spare=journal is None))
            if journal is None:
                journal = Journal(path, plan, versions, resume=False)
                stack.callback(journal.close)
        if journal:
            journal.begin(plan)

        finished: Iterator[Chunk] = (chunk for _, chunk in stack.enter_context(closing(pool.map(remaining))))
        if meter:
            finished = map(meter.measured, finished)
        if running.progress:
            from .reports.terminal import with_progress

            games_done = sum(map(len, chunks))
            finished = stack.enter_context(with_progress(finished, games_done, plan.games))
        for chunk in finished:
            while pool.losses:
                chunk.notes.append(f"a worker was lost and its games were played again: {pool.losses.pop()}")
            if journal:
                with signals_held():
                    journal.add(chunk)
            chunks.append(chunk)
            if final := looks.final(chunks):
                break
    if final:
        return Result(plan.cut_to(final.deals), final.chunks, versions)
    return Result(plan, chunks, versions)


@contextmanager
def _resumable(journal: Path, is_spare: bool) -> Iterator[None]:
    """Answers cost money, so they have a journal even if none was asked for. It outlives only a stop."""
    if is_spare:
        journal.parent.mkdir(mode=0o700)
    try:
        yield
    except (ServiceError, KeyboardInterrupt) as stop:
        flags = f"--json {journal.with_suffix('')} --resume" if is_spare else "--resume"
        advice = (
            f"What was played is in {journal}. To go on, repeat the command with {flags}, or the call with "
            f"journal={str(journal)!r}, resume=True"
        )
        if isinstance(stop, ServiceError):
            stop.args = (f"{stop}\n{advice}",)
        elif is_spare:
            tell(advice)
        raise
    if is_spare:
        shutil.rmtree(journal.parent)


def _warn_of_forfeits(result: Result) -> None:
    """A caller who reads only the win rate would take a bug for weak play."""
    for each in result.forfeits:
        warnings.warn(printable(f"{each.agent} forfeited {each.count} games: {each.cause}"), stacklevel=3)


def _with_training_opponents(plan: Plan, loaded: Mapping[LoadJob, Loaded]) -> Plan:
    entrants = []
    for index, entrant in enumerate(plan.entrants):
        jobs = [job for job in sorted(loaded) if job.entrant in plan.seeds_of(index)]
        names = [name for job in jobs for name in loaded[job].trained_against]
        distinct = tuple(dict.fromkeys(names))
        entrants.append(entrant.model_copy(update={"trained_against": distinct}))
    return plan.model_copy(update={"entrants": tuple(entrants)})
