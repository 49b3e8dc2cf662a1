"""Plays a plan's games in batches. Each worker has a copy of the `MatchRunner`, and calls it for each job."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import jpenv
from jpenv import FileError, Game, Position
from jpenv.compiled.engine import NO_ACTION
from jpenv.core.seeds import derived
from jpenv.seating.tables import CALLER, Table

from ...players.chat.agent import AnswerLog
from ...user_code import WEIGHT_SUFFIXES, digest
from ...workers.bundles import files_of
from ...workers.processes import NOWHERE, ProcessWorker, Progress, pickled
from ..planning.entrants import is_built_in
from ..planning.plans import Deals, Plan, Puzzle
from .chunks import Chunk, ChunkPart, Fault, PlayedGame
from .tournament_players import (
    AgentHost,
    AgentLostError,
    Entry,
    RemotePlayer,
    Report,
    TournamentPlayer,
    global_generators_kept,
    seed_global_generators,
)

Numbers = NDArray[np.int64]


class PlayJob(NamedTuple):
    """Play the chunk of a cell that starts at this game."""

    cell: int
    first: int


class LoadJob(NamedTuple):
    """Load an entrant for a setting, and return its `Loaded`."""

    entrant: int
    setting: int


class Loaded(NamedTuple):
    """What loading tells of an agent."""

    trained_against: tuple[str, ...]
    asks_a_model: bool


class MatchRunner:
    """Builds the agents, and carries out jobs with them.

    Args:
        plan: The games to play.
        sources: What each entrant is built from.
        sends_live_agents: Whether live agents get a process of their own too, with a new copy for each batch.
        functions: The games' encoder and reward, where the plan cannot name them.
        journal: The file that keeps language models' answers, if the workers can reach it.
    """

    def __init__(
        self,
        plan: Plan,
        sources: Sequence[Any],
        sends_live_agents: bool,
        functions: Mapping[str, Any],
        journal: Path | None,
    ) -> None:
        self.plan = plan
        self._functions = functions
        self._deals = Deals(plan)
        self._is_built_in = list(map(is_built_in, sources))
        answers = AnswerLog(journal)
        self._entries = []
        self._hosts: dict[int, bytes] = {}
        self._versions: dict[int, dict[Path, str | None]] = {}
        for entrant, source in enumerate(sources):
            is_named = isinstance(source, str)
            is_sent = sends_live_agents and not is_named
            entry = Entry(entrant, pickled(source) if is_sent else source, plan.time_limit, answers)
            self._entries.append(entry)
            is_timed = plan.time_limit and (
                entrant in plan.tested or plan.entrants[entrant].seed_of is not None
            )
            if is_sent or is_timed or (is_named and not self._is_built_in[entrant]):
                self._hosts[entrant] = pickled(AgentHost(entry))
            self._versions[entrant] = {file: digest([file]) for file in files_of(source)} if is_named else {}
        self._workers: dict[int, ProcessWorker] = {}
        self._games: dict[int, Game] = {}
        self._built_in_players: dict[tuple[int, int], TournamentPlayer] = {}

    def __call__(self, job: PlayJob | LoadJob) -> Chunk | Loaded:
        with global_generators_kept():
            if isinstance(job, LoadJob):
                return self._load(job)
            cell = self.plan.cells[job.cell]
            numbers = np.arange(job.first, min(job.first + cell.chunk, cell.games))
            part = self._play_despite_losses(job.cell, numbers)
            if self.plan.puzzles:
                part.games = [_scored(game, self.plan.puzzles[game.number]) for game in part.games]
            return Chunk.pack(self.plan, job.cell, part)

    def close(self) -> None:
        """Ends the agents' processes."""
        while self._workers:
            self._workers.popitem()[1].close()

    def _load(self, job: LoadJob) -> Loaded:
        # They all start up at once.
        for entrant in self._hosts:
            self._worker(entrant).start()
        try:
            player = self._player(job.entrant, job.setting, 0)
        except AgentLostError as lost:
            raise FileError(f"{self.plan.entrants[job.entrant].name} cannot be loaded: {lost.loss}") from None
        return Loaded(player.trained_against, player.asks_a_model)

    def _play_despite_losses(self, index: int, numbers: Numbers, may_repeat: bool = True) -> ChunkPart:
        """After an agent has lost its process, the other games start again, in halves.

        That also finds the game at fault when the agent was asked about several at once.
        """
        steps: list[NDArray[np.int64]] = []
        try:
            return self._play(index, numbers, steps)
        except AgentLostError as lost:
            entrant, loss = lost.entrant, lost.loss
        self._workers.pop(entrant).close()
        part = ChunkPart()
        if loss.was_killed and may_repeat:
            # It may have been killed from outside. The same batch gives the same games.
            part.notes.append(f"a worker was lost and its games were played again: {loss}")
            return part + self._play_despite_losses(index, numbers, may_repeat=False)
        cell = self.plan.cells[index]
        if loss.place == NOWHERE and len(numbers) > 1:
            part.notes.append(
                f"{self.plan.entrants[entrant].name}: a batch was split and played again: {loss}"
            )
        else:
            row, seat = divmod(loss.place, len(cell.seats))
            if loss.place == NOWHERE:
                row, seat = 0, self.plan.seating(cell, numbers)[0].tolist().index(entrant)
            position = self._game(cell.setting).deal(self._deals.deal_keys[cell.deal_of(numbers[[row]])], 0)
            actions = np.array([step[row] for step in steps if step[row] != NO_ACTION], np.int64)
            for action in actions.tolist():
                position.apply(action)
            fault = Fault(seat, "time-out" if loss.is_timeout else "crash", str(loss))
            part.games.append(_record(int(numbers[row]), position, actions, fault))
            numbers = np.delete(numbers, row)
        for half in filter(len, np.array_split(numbers, 2)):
            part += self._play_despite_losses(index, half, may_repeat)
        return part

    def _play(self, index: int, numbers: Numbers, steps: list[NDArray[np.int64]]) -> ChunkPart:
        """Plays one batch, and adds each step's actions to `steps`."""
        cell = self.plan.cells[index]
        seating = self.plan.seating(cell, numbers)
        entrants = np.unique(seating).tolist()
        deals = cell.deal_of(numbers)
        agent_keys = derived(self._deals.agent_keys[deals], numbers % cell.rotations)
        seed = agent_keys.item(0)
        seed_global_generators(seed)
        players = []
        for entrant in entrants:
            players.append(self._player(entrant, cell.setting, seed))
            # Two agents' processes must not draw the same numbers.
            seed += not self._is_built_in[entrant]
        table = Table(self._game(cell.setting), len(deals), players)
        table.batch.deal(self._deals.deal_keys[deals])
        openings = [self.plan.puzzles[deal].actions for deal in deals] if self.plan.puzzles else []
        for moves in zip_longest(*openings, fillvalue=NO_ACTION):
            steps.append(np.array(moves, np.int64))
            table.play(steps[-1])
        table.seat(np.arange(len(deals)), np.searchsorted(entrants, seating), agent_keys)

        faults: dict[int, Fault] = {}
        move_notes: dict[int, list[tuple[int, str]]] = defaultdict(list)
        # By player, after the table's caller: its decisions, and those with more than one legal action.
        counts = np.zeros((2, 1 + len(players)), np.int64)
        while True:
            for player in players:
                for row in player.report.faults.keys() - faults.keys():
                    faults[row] = player.report.faults[row]
                    table.seating[row] = CALLER
            movers = table.movers()
            if (movers == CALLER).all():
                break
            np.add.at(counts[0], movers - CALLER, 1)
            np.add.at(counts[1], movers - CALLER, table.batch.action_mask().sum(axis=1) > 1)
            steps.append(table.ask(movers))
            for row, action in table.noted.items():
                move_notes[row].append((sum(step.item(row) != NO_ACTION for step in steps[:-1]), action.note))
            table.play(steps[-1])
            if self.plan.puzzles:
                table.seating[:] = CALLER

        part = ChunkPart()
        by_game = np.array(steps, np.int64).reshape(-1, len(numbers)).T
        for row, (number, actions) in enumerate(zip(numbers.tolist(), by_game, strict=True)):
            played = _record(
                number, table.batch.position(row), actions[actions != NO_ACTION], faults.get(row)
            )
            part.games.append(played._replace(move_notes=tuple(move_notes[row])))
        for player, (decisions, choices) in zip(players, counts.T[1:].tolist(), strict=True):
            report = player.report
            part.effort.append((player.entrant, report.seconds, decisions, choices))
            name = self.plan.entrants[player.entrant].name
            part.notes += [f"{name}: it failed to choose a move, and played a fallback"] * report.fallbacks
            if not report.faults:
                part.notes += [f"{name}: {note}" for note in sorted(report.notes)]
        return part

    def _player(self, entrant: int, setting: int, seed: int) -> Any:
        """A user's agent is built anew for each batch, so that it plays alike on any worker."""
        player: Any = self._built_in_players.get((entrant, setting))
        if player is not None:
            player.report = Report()
            return player
        game = self._game(setting)
        if entrant in self._hosts:
            worker = self._worker(entrant)
            reads_code = not worker.has_served
            player = RemotePlayer(entrant, worker, pickled(game), seed)
        else:
            reads_code = False
            player = TournamentPlayer(self._entries[entrant], game, Progress())
            if self._is_built_in[entrant]:
                self._built_in_players[entrant, setting] = player
        self._require_same_version(entrant, (".py", *WEIGHT_SUFFIXES) if reads_code else WEIGHT_SUFFIXES)
        return player

    def _require_same_version(self, entrant: int, suffixes: tuple[str, ...]) -> None:
        """For the kinds of file that building the agent has just read."""
        for file, before in self._versions[entrant].items():
            if file.suffix.lower() in suffixes and file.exists() and digest([file]) != before:
                raise FileError(
                    f"{file} changed during the evaluation, and an agent has read it again. Games of two "
                    "versions are never mixed: evaluate a copy that stays as it is"
                )

    def _worker(self, entrant: int) -> ProcessWorker:
        if entrant not in self._workers:
            self._workers[entrant] = ProcessWorker(self._hosts[entrant])
        return self._workers[entrant]

    def _game(self, setting: int) -> Game:
        if setting not in self._games:
            self._games[setting] = jpenv.game(self.plan.settings[setting].build(), **self._functions)
        return self._games[setting]


def _record(number: int, position: Position, actions: NDArray[Any], fault: Fault | None) -> PlayedGame:
    """The chunk pays a forfeit."""
    (scores,), (outcome,) = position.game.results(position.states)
    if position.game.cooperative:
        wins = (outcome > 0).astype(np.float64)
    else:
        # In a truncated game all outcomes are equal.
        winners = outcome == outcome.max()
        wins = winners / winners.sum()
    truncated = position.truncated and fault is None
    return PlayedGame(number, wins, scores, truncated, position.summary(), actions.astype(np.uint16), fault)


def _scored(game: PlayedGame, puzzle: Puzzle) -> PlayedGame:
    loss = puzzle.loss(None if game.fault else int(game.actions[-1]))
    return game._replace(wins=np.full_like(game.wins, loss == 0), truncated=False, figures={"loss": loss})
