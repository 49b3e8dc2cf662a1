"""An agent in one seat of a person's table."""

import sys
import traceback
from typing import Any

import numpy as np

from jpenv import Game, IllegalActionError, InputError, NotedAction, Position, View
from jpenv.core.players import Player
from jpenv.core.seeds import derived
from jpenv.core.views import Views


class RequestRefusedError(InputError):
    """A request that does not fit the game as it stands."""


class SeatedAgent:
    """Whatever goes wrong in the agent, an exit included, is raised as an Exception."""

    def __init__(self, source: Any, game: Game, seat: int) -> None:
        self._player = Player(source, game)
        self.agent: Any = self._player.agent
        self.name = self._player.name
        self.seat = seat
        self._encoder = game.encoder(self._player.observation)

    def ask(self, method: str, view: View) -> Any:
        return self._player.call(getattr(self.agent, method), view)

    def choose(self, position: Position, key: int) -> int:
        """A legal action, with its note if it has one."""
        answer = self.ask("act", self.view(position, key))
        action = legal_action(position, answer)
        return answer if isinstance(answer, NotedAction) else action

    def notify(self, method: str, position: Position, key: int, *more: Any) -> None:
        """Calls a method that an agent need not have. A fault in it is only printed."""
        if hasattr(self.agent, method):
            try:
                self._player.call(
                    lambda view: getattr(self.agent, method)(view, *more), self.view(position, key)
                )
            except Exception:
                self.print_failure()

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

    def print_failure(self) -> None:
        """To the terminal alone: an agent's error may tell what it holds."""
        print(f"The agent {self.name} in seat {self.seat} failed:", file=sys.stderr)
        traceback.print_exc()


def legal_action(position: Position, answer: Any) -> int:
    action = position.game.check_action(answer)
    if action not in position.legal_actions():
        raise IllegalActionError(f"{position.game.action_name(action)!r} is not legal now")
    return action
