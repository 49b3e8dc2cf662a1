"""Plays a plan's games. Each worker has a runner."""

import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from jpenv import Game, Position
from jpenv.compiled.engine import NO_ACTION
from jpenv.core.seating import OWNER, Table
from jpenv.core.seeds import derived

from ...workers.watch import NOBODY, Watch
from ..planning.entrants import is_built_in
from ..planning.plans import Deals, Plan
from .chunks import ChunkPart, Fault, PlayedGame
from .guarded_player import LOADING_LIMIT, GuardedPlayer

# Seconds for a decision of a user's agent, unless the plan says otherwise.
DEFAULT_LIMIT = 60.0


class PlayJob(NamedTuple):
    """A job: these games of a cell, in one batch."""

    cell: int
    numbers: NDArray[np.int64]


class LoadJob(NamedTuple):
    """A job: load an entrant for a setting, and say whom it trained against."""

    entrant: int
    setting: int


class MatchRunner:
    """With `copies`, each batch gets its own copy of a live agent, so that no batch affects another."""

    def __init__(self, plan: Plan, sources: Sequence[Any], copies: bool) -> None:
        self.plan = plan
        self.sources = list(sources)
        self.copies = copies
        self._deals = Deals(plan)
        self._games: dict[int, Game] = {}
        self._kept: dict[tuple[int, int], GuardedPlayer] = {}

    def __call__(self, watch: Watch, job: PlayJob | LoadJob) -> Any:
        if isinstance(job, PlayJob):
            return self._play(watch, job)
        with _global_generators_seeded(0):
            contestant = self._contestant(watch, job.entrant, job.setting)
            watch.start(job.entrant, NOBODY, LOADING_LIMIT)
            agent = contestant.instance()
        return tuple(str(name) for name in getattr(agent, "trained_against", None) or ())

    def forfeited(self, cell: int, number: int, actions: NDArray[Any], fault: Fault) -> PlayedGame:
        """The record of a game that was lost with its worker."""
        key = self._deals.deal_keys[[self.plan.cells[cell].deal_of(number)]]
        position = self._game(self.plan.cells[cell].setting).deal(key, 0)
        for action in actions.tolist():
            position.apply(action)
        return _record(number, position, actions, fault)

    def _play(self, watch: Watch, job: PlayJob) -> ChunkPart:
        cell = self.plan.cells[job.cell]
        entrants = sorted(set(cell.seats))
        deals = cell.deal_of(job.numbers)
        agent_keys = derived(self._deals.agent_keys[deals], job.numbers % cell.rotations)
        ours = all(is_built_in(self.sources[entrant]) for entrant in entrants)
        with nullcontext() if ours else _global_generators_seeded(int(agent_keys[0])):
            contestants = [self._contestant(watch, entrant, cell.setting) for entrant in entrants]
            table = Table(self._game(cell.setting), len(deals), contestants)
            table.batch.deal(self._deals.deal_keys[deals])
            table.seat(
                np.arange(len(deals)), np.searchsorted(entrants, cell.seating(job.numbers)), agent_keys
            )
            steps, faults = _play_out(table, contestants, watch)
        return ChunkPart(
            [
                _record(number, table.batch.position(row), actions[actions != NO_ACTION], faults.get(row))
                for row, (number, actions) in enumerate(zip(job.numbers.tolist(), steps.T, strict=True))
            ],
            [(each.entrant, each.seconds, each.decisions, each.choices) for each in contestants],
            [
                f"{self.plan.entrants[each.entrant].name}: {note}"
                for each in contestants
                if not each.faults
                for note in sorted(each.notes)
            ],
        )

    def _contestant(self, watch: Watch, entrant: int, setting: int) -> GuardedPlayer:
        """A user's agent is built anew for each batch, so that it plays alike on any worker."""
        contestant = self._kept.get((entrant, setting))
        if contestant is None:
            source = self.sources[entrant]
            game = self._game(setting)
            limit = self.plan.time_limit or (np.inf if is_built_in(source) else DEFAULT_LIMIT)
            watch.start(entrant, NOBODY, LOADING_LIMIT)
            if self.copies and not isinstance(source, str):
                source = cloudpickle.loads(cloudpickle.dumps(source))
            contestant = GuardedPlayer(source, game, watch, limit)
            watch.stop()
            if is_built_in(source):
                self._kept[entrant, setting] = contestant
        contestant.enter(entrant)
        return contestant

    def _game(self, setting: int) -> Game:
        if setting not in self._games:
            self._games[setting] = self.plan.settings[setting].build()
        return self._games[setting]


def _play_out(
    table: Table, contestants: Sequence[GuardedPlayer], watch: Watch
) -> tuple[NDArray[np.int64], dict[int, Fault]]:
    """The actions, by step and row, and the faults by row."""
    steps: list[NDArray[np.int64]] = []
    faults: dict[int, Fault] = {}
    while True:
        for contestant in contestants:
            for row in contestant.faults.keys() - faults.keys():
                faults[row] = contestant.faults[row]
                table.seating[row] = OWNER
        movers = table.movers()
        if (movers == OWNER).all():
            return np.array(steps, np.int64).reshape(-1, len(movers)), faults
        actions = table.ask(movers)
        table.batch.advance(actions[actions != NO_ACTION], actions != NO_ACTION)
        watch.note(actions)
        steps.append(actions)


def _record(number: int, position: Position, actions: NDArray[Any], fault: Fault | None) -> PlayedGame:
    game = position.game
    (scores,), (outcome,) = game.results(position.states)
    if game.cooperative:
        wins = (outcome > 0) * float(fault is None)
    else:
        # In a truncated game all outcomes are equal.
        winners = outcome == outcome.max() if fault is None else np.arange(game.players) != fault.seat
        wins = winners / winners.sum()
    truncated = position.truncated and fault is None
    return PlayedGame(number, wins, scores, truncated, position.summary(), actions.astype(np.uint16), fault)


@contextmanager
def _global_generators_seeded(seed: int) -> Iterator[None]:
    """Lets an agent that draws on `random`, NumPy's or torch's generator repeat, and then puts them back."""
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        random.seed(seed)
        np.random.seed(seed % 2**32)
        if (torch := sys.modules.get("torch")) is not None:
            stack.callback(torch.set_rng_state, torch.get_rng_state())
            torch.default_generator.manual_seed(seed)
        yield
