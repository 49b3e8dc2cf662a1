"""A person's games against or with agents. It knows nothing of how they are shown."""

import os
import sys
import traceback
from collections.abc import Sequence
from itertools import count, cycle
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from jpenv import Game, IllegalActionError, InputError, OptionError, Position, Replay, View
from jpenv.core.agents import RandomAgent
from jpenv.core.players import Player
from jpenv.core.seeds import Stream, derived, keys
from jpenv.core.views import Views
from jpenv.drawing.game_log import GameLog

_MOST_HINTS = 5


class RequestRefusedError(InputError):
    """A request that does not fit the game as it stands."""


class _SeatedAgent:
    def __init__(self, source: Any, game: Game, seat: int) -> None:
        self._player = Player(source, game)
        self.agent: Any = self._player.agent
        self.name = self._player.name
        self.seat = seat
        self._encoder = game.encoder(self._player.observation)

    def ask(self, method: str, view: View) -> Any:
        """Whatever goes wrong in the agent, an exit included, is raised as an Exception."""
        return self._player.call(getattr(self.agent, method), view)

    def view(self, position: Position, key: int) -> View:
        decision = len(position.moves) * position.game.players + self.seat
        seeds = derived(np.array([key]), decision)
        seats = np.array([self.seat], np.int64)
        return Views.of(
            position.game,
            position.states,
            seats,
            seeds,
            [position.moves],
            self._encoder,
            self._player.uses_events,
        )[0]


class PlaySession:
    """`others` fill the other seats in order, and repeat if they are too few. `adviser` gives the hints.

    Each finished game is written to `save`, with a number added to the name if that file exists.
    """

    def __init__(
        self,
        game: Game,
        others: Sequence[Any],
        seat: int = 0,
        adviser: Any = None,
        seed: int | None = None,
        save: Path | None = None,
    ) -> None:
        self.game = game
        self.seat = game.check_seat(seat)
        self._seed = seed
        self._save = save
        seats = [each for each in range(game.players) if each != seat]
        if not 1 <= len(others) <= len(seats):
            raise OptionError(
                f"got {len(others)} agents for {len(seats)} other seats; give fewer, or more --players"
            )
        if save is not None and save.suffix.lower() != ".json":
            raise OptionError(f"--save {save}: give a name that ends in .json")
        self._agents = {each: _SeatedAgent(source, game, each) for each, source in zip(seats, cycle(others))}
        self.adviser = _SeatedAgent(others[0] if adviser is None else adviser, game, seat)
        # Counts every change, so that a move made on an old picture can be told.
        self.step = 0
        self._games = 0
        self.deal()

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
        self.step += 1
        self._random_moves = 0
        for each in (*self._agents.values(), self.adviser):
            try:
                if hasattr(each.agent, "reset"):
                    each.ask("reset", each.view(start, self._key))
            except Exception:
                _print_failure(each)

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
            view = mover.view(self.position, self._key)
            action = self._checked(mover.ask("act", view))
        except Exception:
            _print_failure(mover)
            self._random_moves += 1
            # The agent may have changed its view, or drawn on its generator.
            fresh_view = mover.view(self.position, self._key)
            self._play(RandomAgent().act(fresh_view))
            self.log.entries[-1].events.append(f"A random move: {mover.name} failed. The terminal shows why.")
        else:
            self._play(action)

    def hint(self) -> list[tuple[str, float | None]]:
        """The adviser's best moves first, with their shares if it ranks them."""
        self._require_persons_turn()
        adviser = self.adviser
        view = self.adviser.view(self.position, self._key)
        try:
            if not hasattr(adviser.agent, "preferences"):
                action = self._checked(adviser.ask("act", view))
                return [(self.game.action_name(action), None)]
            shares = [
                (self._checked(action), float(share))
                for action, share in adviser.ask("preferences", view).items()
            ]
        except Exception:
            _print_failure(self.adviser)
            raise RequestRefusedError(
                f"{self.adviser.name} failed to give a hint; the terminal shows why"
            ) from None
        usable = [(action, share) for action, share in shares if 0 < share < np.inf]
        ranked = sorted(usable, key=itemgetter(1), reverse=True)
        return [(self.game.action_name(action), share) for action, share in ranked[:_MOST_HINTS]]

    def replay(self) -> Replay:
        if not self.position.done:
            raise RequestRefusedError(
                "the replay shows all that is hidden, so it is ready only when the game is over"
            )
        note = f"Random moves for agents that failed: {self._random_moves}." if self._random_moves else ""
        return Replay.of(self.position, self._names("person"), note)

    def _require_persons_turn(self) -> None:
        if self.position.done:
            raise RequestRefusedError("the game is over")
        if not self.persons_turn:
            raise RequestRefusedError(f"it is not your turn: seat {self.position.seat} decides")

    def _checked(self, answer: Any) -> int:
        action = self.game.check_action(answer)
        if action not in self.position.legal_actions():
            raise IllegalActionError(f"{self.game.action_name(action)!r} is not legal now")
        return action

    def _play(self, action: int | str) -> None:
        self.log.play(action)
        self.step += 1
        if self.position.done and self._save is not None:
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


def _print_failure(seated: _SeatedAgent) -> None:
    """To the terminal alone: an agent's error may tell what it holds."""
    print(f"The agent {seated.name} in seat {seated.seat} failed:", file=sys.stderr)
    traceback.print_exc()
