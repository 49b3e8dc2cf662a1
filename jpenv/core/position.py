"""One game in progress."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import ILLEGAL
from ..compiled.header import ALL_SEEING, Status
from ..compiled.jit import Record
from ..compiled.primitives import record_at
from ..errors import IllegalActionError, PositionError, listing
from ..files.reading import read_mapping
from ..files.writing import write_whole
from .seeds import Stream, keys
from .states import REVEALED, SEAT, STATUS, Move, States, as_moves, masks, redrawn, whole_states

if TYPE_CHECKING:
    from ..drawing.pictures import Picture
    from .games import EncoderChoice, Game
    from .views import View

# The key and the episode of a deal, from which a replay starts. Views and resamples have none.
Origin = tuple[int, int]


class Position:
    """Get one from `game.start` or `Position.from_dict`. Where `seat` is optional, it is the mover's."""

    __slots__ = ("game", "moves", "origin", "states")

    def __init__(
        self, game: Game, states: States, moves: Sequence[tuple[int, int]] = (), origin: Origin | None = None
    ) -> None:
        self.game = game
        self.origin = origin
        # A batch of one, which is what the kernels take.
        self.states = states
        self.moves = list(moves)

    @property
    def seat(self) -> int:
        """Who decides now."""
        return self.states.item(SEAT)

    @property
    def done(self) -> bool:
        return self.states.item(STATUS) != Status.PLAYING

    @property
    def terminated(self) -> bool:
        """The rules ended the game."""
        return self.states.item(STATUS) == Status.TERMINATED

    @property
    def truncated(self) -> bool:
        """The cap on turns or rounds ended the game."""
        return self.states.item(STATUS) == Status.TRUNCATED

    @property
    def revealed(self) -> bool:
        """Whether the last step rolled dice or showed something hidden."""
        return self.states.item(REVEALED) != 0

    @property
    def history(self) -> tuple[Move, ...]:
        return as_moves(self.moves)

    @property
    def record(self) -> Record:
        """The engine's own state, in place."""
        return record_at(self.states, 0, self.game.engine.state_type)

    def scores(self) -> NDArray[np.float64]:
        return self.game.results(self.states)[0][0]

    def outcome(self) -> NDArray[np.float64]:
        """Each seat's "outcome" reward: zeros until the game has terminated."""
        return self.game.results(self.states)[1][0]

    def summary(self) -> dict[str, float]:
        """The figures that evaluation reports about an ended game."""
        return self.game.ruleset.summary(self.record)

    def action_mask(self, seat: int | None = None) -> NDArray[np.int8]:
        return masks(self.game, self.states, self._seats(seat))[0]

    def legal_actions(self) -> list[int]:
        return self.action_mask().nonzero()[0].tolist()

    def observe(self, seat: int | None = None, encoder: EncoderChoice = None) -> Any:
        return self.game.encoder(encoder).encode(self.game, self.states, self._seats(seat))[0]

    def state(self) -> NDArray[np.int8]:
        """The whole position, hidden parts included, for centralised critics."""
        return whole_states(self.game, self.states)[0]

    def render(self, seat: int | None = None) -> str:
        """Text for a terminal: what `seat` knows, or by default everything."""
        return self.game.ruleset.describe(
            self.record, ALL_SEEING if seat is None else self.game.check_seat(seat)
        )

    def picture(self, seat: int | None = None) -> Picture:
        """A drawing of what `seat` knows, or by default of everything."""
        from ..drawing.pictures import Picture, artist_of

        return Picture(artist_of(self, seat).scene())

    def apply(self, action: int | str) -> NDArray[np.float64]:
        """Plays an action, given by id or name, in place. Returns each seat's reward."""
        game = self.game
        seat = self.seat
        action = game.check_action(action)
        reward = np.empty(game.players)
        if game.engine.step_one.run(game.ruleset.data, self.states, action, game.dense, reward) == ILLEGAL:
            raise self.refusal(action)
        self.moves.append((seat, action))
        return reward

    def refusal(self, action: int) -> IllegalActionError:
        name = f"action {action} ({self.game.action_name(action)!r})"
        if self.done:
            return IllegalActionError(f"{name} cannot be played: the game is over; start a new one")
        legal = [f"{each} ({self.game.action_name(each)!r})" for each in self.legal_actions()]
        return IllegalActionError(
            f"{name} is not legal for seat {self.seat} now; legal: {listing(legal, 12)}"
        )

    def copy(self) -> Position:
        """An exact copy, hidden tiles and future dice included: searching on it is cheating."""
        return Position(self.game, self.states.copy(), self.moves, self.origin)

    def resample(self, seat: int, seed: int | None = None) -> Position:
        """A copy with all that `seat` cannot know drawn afresh."""
        states = redrawn(self.game, self.states, self._seats(seat), keys(seed, Stream.RESAMPLING))
        return Position(self.game, states, self.moves)

    def key(self, seat: int | None = None) -> bytes:
        """Equal for positions of one game which `seat` cannot tell apart, however they were reached."""
        seats = self._seats(seat)
        # A resample depends on nothing but what the seat knows, and holds all of that.
        states = redrawn(self.game, self.states, seats, np.zeros(1, np.int64))
        states[0, REVEALED] = 0
        return hashlib.blake2b(seats.tobytes() + states.tobytes(), digest_size=16).digest()

    def view(self, seat: int | None = None, seed: int | None = None) -> View:
        """What an agent gets. `seed` seeds the view's `rng`."""
        from .views import Views

        return Views.of(self.game, self.states, self._seats(seat), keys(seed, Stream.AGENTS), [self.moves])[0]

    def to_dict(self) -> dict[str, Any]:
        """Readable JSON data, from which `from_dict` continues identically."""
        from .saving import export_position

        return export_position(self)

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> Position:
        from .saving import import_position

        return import_position(data)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes `to_dict` as JSON."""
        write_whole(path, json.dumps(self.to_dict(), indent=1, ensure_ascii=False) + "\n")

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Position:
        """From JSON, or from the same data as YAML."""
        data = read_mapping(path, PositionError)
        try:
            return Position.from_dict(data)
        except PositionError as fault:
            raise PositionError(f"{path}: {fault}") from None

    def _seats(self, seat: int | None) -> NDArray[np.int64]:
        return np.array([self.seat if seat is None else self.game.check_seat(seat)], np.int64)

    def __copy__(self) -> Position:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Position:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.game, self.states.tobytes(), self.moves, self.origin)

    def _repr_svg_(self) -> str:
        return self.picture().svg()

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Position of {self.game.id}: {'over' if self.done else f'seat {self.seat} decides'}>"


def _unpickle(game: Game, state: bytes, moves: list[tuple[int, int]], origin: Origin | None) -> Position:
    states = game.new_states(1)
    states[0] = np.frombuffer(state, np.uint8)
    return Position(game, states, moves, origin)
