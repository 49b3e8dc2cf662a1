"""A person's games against or with agents. It knows nothing of how they are shown."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, cycle
from pathlib import Path
from typing import Any

from jpenv import Game, InputError, OptionError, Position, Replay
from jpenv.core.agents import RandomAgent
from jpenv.core.seeds import Stream, keys
from jpenv.drawing.game_log import GameLog

from ..analysis.moves import GameAnalysis
from .hints import Hint, hints_of
from .seats import RequestRefusedError, SeatedAgent

UNDO_MARK = "Played with hindsight: an undo went back past a roll or a reveal."


class PlaySession:
    """`others` fill the other seats in order, and repeat if they are too few. With no `seat`, they fill all.

    `adviser` gives the hints. By default it is `master`, or the first of the others where that does not play.
    Each finished game is written to `save`, with a number added to the name if that file exists.
    """

    def __init__(
        self,
        game: Game,
        others: Sequence[Any],
        seat: int | None = 0,
        adviser: Any = None,
        seed: int | None = None,
        save: Path | None = None,
    ) -> None:
        if save is not None and save.suffix.lower() != ".json":
            raise OptionError(f"--save {save}: give a name that ends in .json")
        self._seed = seed
        self._save = save
        self._given_adviser = adviser
        # What the command named, which stays on offer for later games.
        self.first_game = game
        self.first_others = list(others)
        # Counts every change, so that a move made on an old picture can be told.
        self.step = 0
        self._games = 0
        # Of the last game that was reviewed.
        self.analysis: GameAnalysis | None = None
        self._seated: list[SeatedAgent] = []
        self.set_up(game, others, seat)

    def set_up(self, game: Game, others: Sequence[Any], seat: int | None) -> None:
        """Deals a game with these players. If anything is refused, the present game goes on."""
        seat = None if seat is None else game.check_seat(seat)
        seats = [each for each in range(game.players) if each != seat]
        if not 1 <= len(others) <= len(seats):
            raise OptionError(
                f"got {len(others)} agents for {len(seats)} other seats; give fewer, or more --players"
            )
        agents = {each: SeatedAgent(source, game, each) for each, source in zip(seats, cycle(others))}
        self.adviser = self._adviser_for(game, others[0], seat or 0)
        self.game = game
        self.seat = seat
        self._agents = agents
        self._seated = [*agents.values(), self.adviser]
        self.deal()

    def _adviser_for(self, game: Game, first_other: Any, seat: int) -> SeatedAgent:
        if self._given_adviser is not None and not self._games:
            return SeatedAgent(self._given_adviser, game, seat)
        for source in filter(None, (self._given_adviser, "master")):
            with suppress(InputError):
                return SeatedAgent(source, game, seat)
        return SeatedAgent(first_other, game, seat)

    @property
    def position(self) -> Position:
        return self.log.position

    @property
    def persons_turn(self) -> bool:
        return not self.position.done and self.position.seat == self.seat

    @property
    def agents_turn(self) -> bool:
        return not self.position.done and self.position.seat != self.seat

    def deal(self) -> None:
        self._games += 1
        # Each game has a key of its own, so the replay of one tells nothing about the next.
        start = self.game.deal(keys(self._seed, Stream.DEALS, self._games)[-1:], 0)
        self._key = int(keys(self._seed, Stream.AGENTS, self._games)[-1])
        self.log = GameLog(start, self.seat, self._names("You"))
        # Whether an undo has let the person choose again with more than they knew.
        self.is_marked = False
        # The indices of the moves in which a random one stood in.
        self._random_moves: list[int] = []
        self.step += 1
        self._notify("reset")

    def _names(self, person: str) -> list[str]:
        return [self._agents[each].name if each != self.seat else person for each in range(self.game.players)]

    def legal_actions(self) -> list[str]:
        """The person's. Another seat's would show its cards."""
        if not self.persons_turn:
            return []
        return [self.game.action_name(each) for each in self.position.legal_actions()]

    def move(self, action: int | str) -> None:
        self._require_persons_turn()
        self._play(action)

    def advance(self) -> None:
        """One move of an agent. If it fails, a random move stands in, so that the game is not lost."""
        if not self.agents_turn:
            raise RequestRefusedError("no agent is to move")
        mover = self._agents[self.position.seat]
        try:
            action = mover.choose(self.position, self._key)
        except Exception:
            mover.print_failure()
            self._random_moves.append(len(self.log.entries))
            self._play(RandomAgent().act(mover.view(self.position, self._key)))
            self.log.entries[-1].events.append(f"A random move: {mover.name} failed. The terminal shows why.")
        else:
            self._play(action)

    def hint(self) -> list[Hint]:
        """The adviser's best moves first."""
        self._require_persons_turn()
        try:
            return hints_of(self.adviser, self.position, self._key)
        except Exception:
            self.adviser.print_failure()
            raise RequestRefusedError(
                f"{self.adviser.name} failed to give a hint; the terminal shows why"
            ) from None

    @property
    def can_undo(self) -> bool:
        return any(entry.seat == self.seat for entry in self.log.entries)

    @property
    def can_cancel(self) -> bool:
        """Whether the person is in the midst of a choice whose last step showed nothing new."""
        entries = self.log.entries
        if not (self.persons_turn and entries and entries[-1].seat == self.seat):
            return False
        if not self.log.guide().is_half_made():
            return False
        # Playing a card reveals it, but not to its holder.
        before = self.log.artist_before(len(entries) - 1).position
        return not self.position.revealed or len(before.successors(self.position.moves[-1][1], seed=0)) == 1

    def undo(self) -> None:
        """Takes back the person's last move, and all that followed it."""
        if not self.can_undo:
            raise RequestRefusedError("you have made no move to take back")
        last = max(index for index, entry in enumerate(self.log.entries) if entry.seat == self.seat)
        # The end of a game reveals everything.
        self.is_marked |= self.position.done or (self.log.has_revealed_since(last) and not self.can_cancel)
        self.log.rewind(last)
        self._random_moves = [index for index in self._random_moves if index < last]
        self.step += 1
        self._notify("reset")

    def cancel(self) -> None:
        """Takes back all steps of a half-made choice."""
        if not self.can_cancel:
            raise RequestRefusedError("no choice is half made")
        while self.can_cancel:
            self.undo()

    def replay(self) -> Replay:
        if not self.position.done:
            raise RequestRefusedError(
                "the replay shows all that is hidden, so it is ready only when the game is over"
            )
        notes = [UNDO_MARK] * self.is_marked
        if self._random_moves:
            notes.append(f"Random moves for agents that failed: {len(self._random_moves)}.")
        return Replay.of(self.position, self._names("person"), " ".join(notes))

    def _require_persons_turn(self) -> None:
        if self.position.done:
            raise RequestRefusedError("the game is over")
        if not self.persons_turn:
            raise RequestRefusedError(f"it is not your turn: seat {self.position.seat} decides")

    def _notify(self, method: str, *more: Any) -> None:
        for each in self._seated:
            each.notify(method, self.position, self._key, *more)

    def _play(self, action: int | str) -> None:
        self.log.play(action)
        self.step += 1
        if self.position.done:
            self._notify("on_game_end", self.position.outcome())
            if self._save is not None:
                self._write(self._save)

    def _write(self, wanted: Path) -> None:
        names = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
        path = next(name for name in names if not os.path.lexists(name))
        try:
            self.replay().save(path)
            outcome = f"The replay is saved as {path}."
        except OSError as fault:
            outcome = f"The replay could not be saved: {fault}."
        self.log.entries[-1].events.append(outcome)
