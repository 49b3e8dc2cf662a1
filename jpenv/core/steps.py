"""What a batch returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .history import History, UnknownMoves, observations
from .position import Position
from .states import States

if TYPE_CHECKING:
    from .games import EncoderChoice, Game


class Final:
    """The games that a step ended, in the order of `indices`. It computes what is asked for, when asked.

    Attributes:
        indices: The slots of those games, in rising order.
    """

    def __init__(
        self, game: Game, indices: NDArray[np.int64], states: States, moves: Sequence[History] | None = None
    ) -> None:
        self._moves = moves
        self.game = game
        self.indices = indices
        self.states = states

    def __len__(self) -> int:
        return len(self.indices)

    @cached_property
    def _results(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return self.game.results(self.states)

    @property
    def scores(self) -> NDArray[np.float64]:
        """The final scores, with shape (ended, players)."""
        return self._results[0]

    @property
    def outcomes(self) -> NDArray[np.float64]:
        """The "outcome" rewards, with shape (ended, players). They are zeros for a truncated game."""
        return self._results[1]

    @cached_property
    def observations(self) -> NDArray[Any]:
        """Each seat's last observation, with shape (ended, players, ...)."""
        return np.stack([self.observe(seat) for seat in range(self.game.players)], axis=1)

    def observe(self, seats: Any, encoder: EncoderChoice = None) -> NDArray[Any]:
        """The last observation of one seat, or of a seat for each ended game."""
        viewers = self.game.check_seats(seats, len(self))
        return observations(self.game, self.game.encoder(encoder), self.states, viewers, self._moves)

    def position(self, index: int) -> Position:
        """The last position of an ended game. It has a history only if the batch keeps them.

        Args:
            index: Its place among the ended games. Its slot is `indices[index]`.
        """
        moves = self._moves[index] if self._moves else UnknownMoves()
        return Position(self.game, self.states[index][None].copy(), moves)


@dataclass
class Step:
    """What a batch returns from `reset` and `step`. Every array has a row for each slot.

    If an action ended a game and the batch autoresets, the next decision is the first of a new game.

    Attributes:
        observation: What the mover of the next decision knows.
        action_mask: An int8 flag for each action, which is 1 if it is legal in the next decision.
        seat: Who makes the next decision.
        reward: What the action just played paid to each seat, with shape (num_envs, players).
        terminated: Whether that action ended the game by the rules.
        truncated: Whether that action reached the cap on turns or rounds.
        final: The games that ended, as a `Final`.
    """

    observation: NDArray[Any]
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int64]
    reward: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    final: Final
