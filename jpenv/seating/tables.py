"""Seats agents at the games of a batch. Single-learner envs, training and evaluation all play through it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import NO_ACTION
from ..core.batches import Batch
from ..core.batches import batch as make_batch
from ..core.games import Game
from ..core.history import NotedAction
from ..core.seeds import derived
from ..core.steps import Step
from ..core.views import Views
from .players import Player, Rows

# In place of a player: the table's caller decides for this seat.
CALLER = -1


class Table:
    """`settings` are those of `jpenv.batch`. The batch does not reset by itself: deal, then call `seat`."""

    # The actions of the last `ask` that came with a note, by row.
    noted: Mapping[int, NotedAction] = {}

    def __init__(self, game: Game, num_envs: int, players: Sequence[Player], **settings: Any) -> None:
        self.game = game
        self.players = list(players)
        history = settings.pop("history", False) or any(player.uses_history for player in players)
        self.batch: Batch = make_batch(game, num_envs, autoreset=False, history=history, **settings)
        # For each game and seat: an index into `players`, or CALLER.
        self.seating = np.full((self.batch.num_envs, game.players), CALLER, np.int64)
        self._keys = np.zeros(self.batch.num_envs, np.int64)
        self._decisions = np.zeros(self.batch.num_envs, np.int64)
        self._rows = np.arange(self.batch.num_envs)

    def seat(self, rows: Rows, seating: NDArray[np.int64], keys: NDArray[np.int64]) -> None:
        """Seats players at newly dealt games. A game's agents draw on its key alone, whatever its row."""
        self.seating[rows] = seating
        self._keys[rows] = keys
        self._decisions[rows] = 0
        for index, player in enumerate(self.players):
            if player.needs_beginning:
                for seat, games in self._places(index, rows):
                    seeds = derived(self._keys[games], -1 - seat)
                    player.begin(games, self._views(player, games, seeds, seat))

    def movers(self) -> NDArray[np.int64]:
        """Who decides in each game: a player's index, or CALLER, which also stands for an ended game."""
        return np.where(self.batch.done, CALLER, self.seating[self._rows, self.batch.seat])

    def ask(self, movers: NDArray[np.int64]) -> NDArray[np.int64]:
        """The players' actions, with -1 in the caller's rows."""
        actions = np.full(len(movers), NO_ACTION, np.int64)
        noted = {}
        for index in set(movers.tolist()) - {CALLER}:
            player = self.players[index]
            rows = np.flatnonzero(movers == index)
            seeds = derived(self._keys[rows], self._decisions[rows])
            actions[rows] = player.decide(rows, self._views(player, rows, seeds))
            noted.update(player.noted)
            self._decisions[rows] += 1
        self.noted = noted
        return actions

    def play(self, actions: NDArray[np.int64]) -> Step:
        """Plays what `ask` returned, keeps its notes, and tells the players of the games that it ends."""
        moved = actions != NO_ACTION
        step = self.batch.advance(actions[moved], moved)
        for row, action in self.noted.items():
            self.batch.note_last_move(row, action.note)
        self.end(step.final.indices)
        return step

    def end(self, rows: Rows) -> None:
        """Tells the players how these games ended."""
        if not len(rows):
            return
        for index, player in enumerate(self.players):
            if player.needs_ending:
                for seat, games in self._places(index, rows):
                    seeds = derived(self._keys[games], -1 - self.game.players - seat)
                    player.end(games, self._views(player, games, seeds, seat), self.batch.outcomes()[games])

    def play_on(self, rewards: NDArray[np.float64]) -> None:
        """Lets the players move until every game is over or waits for the caller. Adds to `rewards`."""
        while True:
            movers = self.movers()
            if (movers == CALLER).all():
                return
            rewards += self.play(self.ask(movers)).reward

    def in_place(self) -> tuple[NDArray[np.int64], ...]:
        """For a kernel that plays as `play_on` does: the seating, the keys, and the counts of decisions."""
        return self.seating, self._keys, self._decisions

    def _places(self, player: int, rows: Rows) -> Iterator[tuple[int, Rows]]:
        """Each seat that a player has in some of these games, with those games."""
        for seat in range(self.game.players):
            if len(games := rows[self.seating[rows, seat] == player]):
                yield seat, games

    def _views(self, player: Player, rows: Rows, seeds: NDArray[np.int64], seat: int | None = None) -> Views:
        return self.batch.views(rows, seeds, player.observation, seat, player.uses_events)
