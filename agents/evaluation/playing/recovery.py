"""Gets a chunk played although workers hang or die, and finds the games that are to blame."""

from typing import Any

import numpy as np

from jpenv import FileError
from jpenv.compiled.engine import NO_ACTION

from ...workers.base import Worker, WorkerFailure, WorkerLostError
from ...workers.watch import NOBODY
from .chunks import Chunk, ChunkPart, Fault
from .match_runner import LoadJob, MatchRunner, PlayJob

_MOST_ATTEMPTS = 5


def inspect(runner: MatchRunner, worker: Worker, job: LoadJob) -> tuple[str, ...]:
    answer, _ = _attempt(worker, job)
    if isinstance(answer, WorkerFailure):
        raise FileError(f"{runner.plan.entrants[job.entrant].name} cannot be loaded: {answer}")
    return answer


def play_chunk(runner: MatchRunner, worker: Worker, start: tuple[int, int]) -> Chunk:
    index, first = start
    cell = runner.plan.cells[index]
    numbers = np.arange(first, min(first + cell.chunk, cell.games))
    return Chunk.pack(index, _harvest(runner, worker, PlayJob(index, numbers)))


def _harvest(runner: MatchRunner, worker: Worker, job: PlayJob) -> ChunkPart:
    """After an agent's fault the other games start again, in halves: that also finds the game at fault
    when the agent was asked about several at once."""
    answer, notes = _attempt(worker, job)
    harvest = ChunkPart(notes=notes)
    rest = job.numbers
    if not isinstance(answer, WorkerFailure):
        return answer + harvest
    cell = runner.plan.cells[job.cell]
    if answer.where == NOBODY and len(rest) > 1:
        name = runner.plan.entrants[answer.who].name
        harvest.notes.append(f"{name}: a batch was split and played again: {answer}")
    else:
        if answer.where == NOBODY:  # While it was being built.
            row = 0
            seat = cell.seating(rest)[0].tolist().index(answer.who)
        else:
            row, seat = divmod(answer.where, len(cell.seats))
        actions = answer.trail.reshape(-1, len(rest))[:, row]
        fault = Fault(seat, "crash" if answer.overran is None else "time-out", str(answer))
        harvest.games.append(runner.forfeited(job.cell, int(rest[row]), actions[actions != NO_ACTION], fault))
        rest = np.delete(rest, row)
    for half in np.array_split(rest, 2):
        if len(half):
            harvest += _harvest(runner, worker, PlayJob(job.cell, half))
    return harvest


def _attempt(worker: Worker, job: PlayJob | LoadJob) -> tuple[Any, list[str]]:
    """The answer, or a WorkerFailure that an agent caused.

    A worker that may have been killed from outside repeats the job whole, which gives the same games. An
    agent is blamed if it is killed at the same point twice.
    """
    places: list[tuple[int, int, int]] = []
    notes: list[str] = []
    while isinstance(loss := worker.call(job), WorkerFailure):
        place = (loss.who, loss.where, len(loss.trail))
        last = len(places) + 1 >= _MOST_ATTEMPTS
        if loss.who != NOBODY and (not loss.maybe_from_outside or place in places or last):
            return loss, []
        if last:
            raise WorkerLostError(f"a worker was lost {_MOST_ATTEMPTS} times in a row: {loss}")
        places.append(place)
        notes.append(f"a worker was lost and its games were played again: {loss}")
    return loss, notes
