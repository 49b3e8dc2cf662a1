"""Gets a chunk played although workers hang or die, and finds the games that are to blame."""

from dataclasses import replace
from typing import Any

import numpy as np

from jpenv import FileError
from jpenv.compiled.engine import NO_ACTION

from ...workers.base import Worker, WorkerFailure, WorkerLostError
from ...workers.watchdog import UNKNOWN
from ..planning.plans import Plan
from .chunks import Chunk, ChunkPart, Fault, FaultKind
from .match_runner import Loaded, LoadJob, MatchRunner, PlayJob

_MOST_ATTEMPTS = 5


def load_agent(runner: MatchRunner, worker: Worker, job: LoadJob) -> Loaded:
    """Checks that an agent loads."""
    answer, _ = _call_with_retries(runner, worker, job)
    if isinstance(answer, WorkerFailure):
        raise FileError(f"{runner.plan.entrants[job.entrant].name} cannot be loaded: {answer}")
    return answer


def play_chunk(runner: MatchRunner, worker: Worker, start: tuple[int, int]) -> Chunk:
    """`start` is the chunk's cell and first game."""
    index, first = start
    cell = runner.plan.cells[index]
    numbers = np.arange(first, min(first + cell.chunk, cell.games))
    part = _play_games(runner, worker, PlayJob(index, numbers))
    return Chunk.pack(runner.plan, index, part)


def _play_games(runner: MatchRunner, worker: Worker, job: PlayJob) -> ChunkPart:
    """Plays a batch of games, whatever the agents do to the worker.

    After an agent's fault the other games start again, in halves. That also finds the game at fault when the
    agent was asked about several at once.
    """
    answer, notes = _call_with_retries(runner, worker, job)
    part = ChunkPart(notes=notes)
    if not isinstance(answer, WorkerFailure):
        return answer + part

    failure = answer
    remaining = job.numbers
    if failure.slot == UNKNOWN and len(remaining) > 1:
        name = runner.plan.entrants[failure.agent].name
        part.notes.append(f"{name}: a batch was split and played again: {failure}")
    else:
        row, seat = _row_and_seat(runner.plan, job, failure)
        actions = failure.actions.reshape(-1, len(remaining))[:, row]
        actions = actions[actions != NO_ACTION]
        kind: FaultKind = "crash" if failure.timeout is None else "time-out"
        fault = Fault(seat, kind, str(failure))
        part.games.append(runner.forfeited_game(job.cell, int(remaining[row]), actions, fault))
        remaining = np.delete(remaining, row)
    for half in np.array_split(remaining, 2):
        if len(half):
            part += _play_games(runner, worker, PlayJob(job.cell, half))
    return part


def _row_and_seat(plan: Plan, job: PlayJob, failure: WorkerFailure) -> tuple[int, int]:
    """The game and the seat that are to blame."""
    cell = plan.cells[job.cell]
    if failure.slot == UNKNOWN:
        # The agent failed while it was being built, or in a thread of its own. The batch has one game.
        seating = plan.seating(cell, job.numbers)[0].tolist()
        return 0, seating.index(failure.agent)
    return divmod(failure.slot, len(cell.seats))


def _call_with_retries(runner: MatchRunner, worker: Worker, job: PlayJob | LoadJob) -> tuple[Any, list[str]]:
    """The answer, or a WorkerFailure that an agent caused, with a note for each retry.

    A worker that may have been killed from outside repeats the job whole, which gives the same games. An
    agent is blamed if it is killed at the same point twice.
    """
    failure_points: list[tuple[int, int, int]] = []
    notes: list[str] = []
    while True:
        answer = worker.call(job)
        if not isinstance(answer, WorkerFailure):
            return answer, notes
        failure = answer
        point = (failure.agent, failure.slot, len(failure.actions))
        last_attempt = len(failure_points) + 1 >= _MOST_ATTEMPTS
        is_repeated = point in failure_points
        if _may_be_anothers_thread(failure):
            is_innocent = failure.agent == UNKNOWN or runner.is_built_in[failure.agent]
            starter_plays = isinstance(job, PlayJob) and failure.thread_starter in runner.entrants_of(job)
            if starter_plays and (is_innocent or last_attempt):
                return replace(failure, agent=failure.thread_starter, slot=UNKNOWN), []
            worth_retrying = not is_repeated and not last_attempt
        else:
            worth_retrying = failure.maybe_from_outside and not is_repeated and not last_attempt
        if failure.agent != UNKNOWN and not worth_retrying:
            return failure, []
        if last_attempt:
            raise WorkerLostError(f"a worker was lost {_MOST_ATTEMPTS} times in a row: {failure}")
        failure_points.append(point)
        notes.append(f"a worker was lost and its games were played again: {failure}")


def _may_be_anothers_thread(failure: WorkerFailure) -> bool:
    """Whether the worker crashed while an agent that was not being asked had a thread running."""
    has_crashed = failure.timeout is None and not failure.was_killed
    return has_crashed and failure.thread_starter not in (UNKNOWN, failure.agent)
