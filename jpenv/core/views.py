"""What agents are given. A view holds a resampled state, so the hidden truth is not in it at all."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from ..compiled.header import Status
from .position import Position
from .seeds import derived
from .states import SEAT, STATUS, Move, States, as_moves, masks, redrawn, require_one_game

if TYPE_CHECKING:
    from ..drawing.pictures import Picture
    from .games import EncoderChoice, Game

Moves = Sequence[tuple[int, int]]


class Views(Sequence["View"]):
    """The views that `act_batch` gets: a sequence, which also offers their contents as whole arrays."""

    def __init__(
        self,
        game: Game,
        states: States,
        seats: NDArray[np.int64],
        seeds: NDArray[np.int64],
        moves: Sequence[Moves] | None,
        encoder: EncoderChoice,
    ) -> None:
        self.game = game
        self.states = states
        self.seats = seats
        self.seeds = seeds
        self._moves = moves
        self._encoder = encoder

    @classmethod
    def of(
        cls,
        game: Game,
        states: States,
        seats: NDArray[np.int64],
        seeds: NDArray[np.int64],
        moves: Sequence[Moves] | None = None,
        encoder: EncoderChoice = None,
    ) -> Views:
        """Takes the snapshots."""
        guessed = redrawn(game, states, seats, derived(seeds, 0))
        return cls(game, guessed, seats, seeds, None if moves is None else list(map(tuple, moves)), encoder)

    @classmethod
    def gather(cls, views: Sequence[View]) -> Views:
        """Any non-empty sequence of one game's views, as a Views."""
        if isinstance(views, Views):
            return views
        require_one_game("views", (view.game for view in views))
        return cls(
            views[0].game,
            np.concatenate([view._states for view in views]),
            np.array([view.seat for view in views], np.int64),
            np.array([view._seed for view in views], np.int64),
            [view._moves for view in views],
            views[0]._encoder,
        )

    @cached_property
    def observation(self) -> NDArray[Any]:
        return self.observe()

    def observe(self, encoder: EncoderChoice = None) -> NDArray[Any]:
        chosen = self.game.encoder(self._encoder if encoder is None else encoder)
        return chosen.encode(self.game, self.states, self.seats)

    @cached_property
    def action_mask(self) -> NDArray[np.int8]:
        return masks(self.game, self.states, self.seats)

    @property
    def deciding(self) -> bool:
        """Whether every view's seat has an action to choose."""
        return bool(((self.states[:, SEAT] == self.seats) & (self.states[:, STATUS] == Status.PLAYING)).all())

    def __len__(self) -> int:
        return len(self.states)

    @overload
    def __getitem__(self, index: int) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[View]: ...
    def __getitem__(self, index: int | slice) -> View | Sequence[View]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        moves = () if self._moves is None else self._moves[index]
        seat = int(self.seats[index])
        seed = int(self.seeds[index])
        return View(self.game, self.states[index][None], seat, seed, moves, self._encoder)


class View:
    """A snapshot of a position with nothing in it that is hidden from `seat`."""

    def __init__(
        self, game: Game, states: States, seat: int, seed: int, moves: Moves, encoder: EncoderChoice
    ) -> None:
        self.game = game
        self.seat = seat
        self._states = states
        self._seed = seed
        self._moves = moves
        self._encoder = encoder

    @property
    def _guess(self) -> Position:
        return Position(self.game, self._states)

    @cached_property
    def observation(self) -> Any:
        """By the agent's own encoder."""
        return self.observe()

    def observe(self, encoder: EncoderChoice = None) -> Any:
        return self._guess.observe(self.seat, self._encoder if encoder is None else encoder)

    @cached_property
    def action_mask(self) -> NDArray[np.int8]:
        return self._guess.action_mask(self.seat)

    @cached_property
    def legal_actions(self) -> list[int]:
        return self.action_mask.nonzero()[0].tolist()

    @cached_property
    def history(self) -> tuple[Move, ...]:
        return as_moves(self._moves)

    @cached_property
    def rng(self) -> np.random.Generator:
        """For the agent's own random choices, so that its games repeat."""
        return np.random.default_rng(self._seed)

    def resample(self, seed: int | None = None) -> Position:
        """A full position that agrees with all that the seat knows. By default `rng` seeds it."""
        position = self._guess.resample(self.seat, int(self.rng.integers(2**63)) if seed is None else seed)
        position.moves = list(self._moves)
        return position

    def render(self) -> str:
        return self._guess.render(self.seat)

    def picture(self) -> Picture:
        return Position(self.game, self._states, self._moves).picture(self.seat)

    def _repr_svg_(self) -> str:
        return self.picture().svg()
