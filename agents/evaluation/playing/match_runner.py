"""Plays a plan's games in batches. Each worker has a copy of the `MatchRunner`, and calls it for each job."""

import pickle
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import jpenv
from jpenv import Game, Position
from jpenv.compiled.engine import NO_ACTION
from jpenv.core.agents import is_built_here
from jpenv.core.seating import OWNER, Table
from jpenv.core.seeds import derived
from jpenv.isolation.guard import Guard

from ...chat.agent import ChatAgent
from ...chat.answer_log import AnswerLog
from ...specs import parse
from ...user_code.file_log import FileLog, Files, note_read, watch_files
from ...user_code.pickling import dumps
from ...workers.bundles import original_path, stored_weights
from ...workers.watchdog import UNKNOWN, Watchdog
from ..planning.entrants import is_built_in
from ..planning.plans import Deals, Plan
from .chunks import ChunkPart, Fault, PlayedGame
from .guarded_player import LOADING_LIMIT, GuardedPlayer


class PlayJob(NamedTuple):
    """A job: these games of a cell, in one batch."""

    cell: int
    numbers: NDArray[np.int64]


class LoadJob(NamedTuple):
    """A job: load an entrant for a setting, and say whom it trained against."""

    entrant: int
    setting: int


class Loaded(NamedTuple):
    """The answer to a `LoadJob`."""

    trained_against: tuple[str, ...]
    files: Files
    asks_a_model: bool


class MatchRunner:
    """Builds the agents from their `sources`, and carries out jobs with them.

    Args:
        plan: The games to play.
        sources: What each entrant is built from.
        in_worker: Whether it runs in worker processes. Each batch then gets its own copy of a live agent, so
            that no batch affects another.
        watches_live_agents: Whether to record the files that live agents read, as for named ones.
        functions: The games' encoder and reward, where the plan cannot name them.
        journal: The file that keeps language models' answers, if the workers can reach it.
    """

    def __init__(
        self,
        plan: Plan,
        sources: Sequence[Any],
        in_worker: bool,
        watches_live_agents: bool = False,
        functions: Mapping[str, Any] | None = None,
        journal: Path | None = None,
    ) -> None:
        self.plan = plan
        self.sources = list(sources)
        self.in_worker = in_worker
        self.is_built_in = [is_built_in(source) for source in sources]
        self._watches_files = watches_live_agents and not all(self.is_built_in)
        self._functions = functions or {}
        self._answers = AnswerLog(journal)
        self._guards = [Guard(is_built_here(source), catch_exits=not in_worker) for source in sources]
        self._deals = Deals(plan)
        self._games: dict[int, Game] = {}
        self._built_in_players: dict[tuple[int, int], GuardedPlayer] = {}
        self._weights: dict[int, list[Path]] = {}

    def __call__(self, watchdog: Watchdog, job: PlayJob | LoadJob) -> ChunkPart | Loaded:
        if self._watches_files:
            watch_files()
        log = FileLog()
        with log.recording():
            answer = self._play(watchdog, job) if isinstance(job, PlayJob) else self._load(watchdog, job)
        answer.files.update(
            {original_path(path, watchdog.scratch): each for path, each in log.files().items()}
        )
        return answer

    def close(self) -> None:
        """Ends the processes that agents have started in this one."""
        for guard in self._guards:
            guard.close()

    def entrants_of(self, job: PlayJob) -> list[int]:
        """Those that have a seat in the job's games, in rising order."""
        return np.unique(self.plan.seating(self.plan.cells[job.cell], job.numbers)).tolist()

    def _load(self, watchdog: Watchdog, job: LoadJob) -> Loaded:
        with _global_generators_seeded(0):
            player = self._player(watchdog, job.entrant, job.setting)
            watchdog.start(job.entrant, UNKNOWN, LOADING_LIMIT)
            agent = player.build(player.instance)
        opponents = getattr(agent, "trained_against", None) or ()
        return Loaded(tuple(map(str, opponents)), {}, isinstance(agent, ChatAgent))

    def forfeited_game(self, cell: int, number: int, actions: NDArray[Any], fault: Fault) -> PlayedGame:
        """The record of a game that was lost with its worker."""
        game = self._game(self.plan.cells[cell].setting)
        deal = self.plan.cells[cell].deal_of(number)
        position = game.deal(self._deals.deal_keys[[deal]], 0)
        for action in actions.tolist():
            position.apply(action)
        return _record(number, position, actions, fault)

    def _play(self, watchdog: Watchdog, job: PlayJob) -> ChunkPart:
        cell = self.plan.cells[job.cell]
        entrants = self.entrants_of(job)
        deals = cell.deal_of(job.numbers)
        agent_keys = derived(self._deals.agent_keys[deals], job.numbers % cell.rotations)
        all_built_in = all(self.is_built_in[entrant] for entrant in entrants)
        with nullcontext() if all_built_in else _global_generators_seeded(int(agent_keys[0])):
            players = [self._player(watchdog, entrant, cell.setting) for entrant in entrants]
            table = Table(self._game(cell.setting), len(deals), players)
            table.batch.deal(self._deals.deal_keys[deals])
            seating = np.searchsorted(entrants, self.plan.seating(cell, job.numbers))
            table.seat(np.arange(len(deals)), seating, agent_keys)
            steps, faults, move_notes = _play_to_the_end(table, players, watchdog)

        part = ChunkPart()
        for row, number in enumerate(job.numbers.tolist()):
            actions = steps[:, row]
            position = table.batch.position(row)
            played = _record(number, position, actions[actions != NO_ACTION], faults.get(row))
            part.games.append(played._replace(move_notes=tuple(move_notes[row])))
        for player in players:
            part.effort.append((player.entrant, player.seconds, player.decisions, player.choices))
            name = self.plan.entrants[player.entrant].name
            part.notes += [f"{name}: it failed to choose a move, and played a fallback"] * player.fallbacks
            if not player.faults:
                part.notes += [f"{name}: {note}" for note in sorted(player.notes)]
        return part

    def _player(self, watchdog: Watchdog, entrant: int, setting: int) -> GuardedPlayer:
        """A user's agent is built anew for each batch, so that it plays alike on any worker."""
        player = self._built_in_players.get((entrant, setting))
        if player is None:
            source = self.sources[entrant]
            game = self._game(setting)
            limit = self.plan.time_limit or (np.inf if self.is_built_in[entrant] else None)
            watchdog.start(entrant, UNKNOWN, LOADING_LIMIT)
            if self.in_worker and not isinstance(source, str):
                source = pickle.loads(dumps(source))
            self._note_weights(entrant)
            guard = self._guards[entrant]
            player = GuardedPlayer(source, game, guard, entrant, watchdog, limit, self._answers)
            watchdog.stop()
            if self.is_built_in[entrant]:
                self._built_in_players[entrant, setting] = player
        player.start_batch()
        return player

    def _note_weights(self, entrant: int) -> None:
        """Those that this library is about to read for the agent."""
        if entrant not in self._weights:
            source = self.sources[entrant]
            self._weights[entrant] = stored_weights(parse(source)) if isinstance(source, str) else []
        for file in self._weights[entrant]:
            note_read(file)

    def _game(self, setting: int) -> Game:
        if setting not in self._games:
            self._games[setting] = jpenv.game(self.plan.settings[setting].build(), **self._functions)
        return self._games[setting]


def _play_to_the_end(
    table: Table, players: Sequence[GuardedPlayer], watchdog: Watchdog
) -> tuple[NDArray[np.int64], dict[int, Fault], dict[int, list[tuple[int, str]]]]:
    """The actions, by step and row, and by row the faults and the notes on moves."""
    steps: list[NDArray[np.int64]] = []
    faults: dict[int, Fault] = {}
    move_notes: dict[int, list[tuple[int, str]]] = defaultdict(list)
    while True:
        for player in players:
            for row in player.faults.keys() - faults.keys():
                faults[row] = player.faults[row]
                table.seating[row] = OWNER
        movers = table.movers()
        if (movers == OWNER).all():
            return np.array(steps, np.int64).reshape(-1, len(movers)), faults, move_notes
        actions = table.ask(movers)
        # Every game in play moves in every step.
        for row, action in table.noted.items():
            move_notes[row].append((len(steps), action.note))
        watchdog.log_actions(actions)
        table.play(actions)
        steps.append(actions)


def _record(number: int, position: Position, actions: NDArray[Any], fault: Fault | None) -> PlayedGame:
    game = position.game
    all_scores, all_outcomes = game.results(position.states)
    scores = all_scores[0]
    outcome = all_outcomes[0]
    if game.cooperative:
        wins = (outcome > 0).astype(np.float64)
    else:
        # In a truncated game all outcomes are equal.
        winners = outcome == outcome.max()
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
