"""What agents and a user's own encoders are given.

A view holds a resampled state, so the hidden truth is not in it at all.
"""

from __future__ import annotations

import copy
import string
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..compiled.header import Status
from ..errors import OptionError
from .encoders import MOST_CHARACTERS, Encoder, PackedActions, pack_actions
from .events import Event
from .history import History, Moves, UnknownMoves, bare_moves, observations
from .position import Position
from .seeds import derived
from .states import SEAT, STATUS, Move, States, as_moves, masks, redrawn, require_one_game

if TYPE_CHECKING:
    from ..drawing.pictures import Picture
    from .games import EncoderChoice, Game


class Views(Sequence["View"]):
    """The views that `act_batch` gets: a sequence of `View`, which also offers them as whole arrays.

    Get one from `batch.views()`.

    Attributes:
        game: The `Game` of all the views.
        seats: Whose view each row is, as an int64 array.
    """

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
        self.moves = moves
        self._encoder = encoder
        self.view_type = View

    @classmethod
    def of(
        cls,
        game: Game,
        states: States,
        seats: NDArray[np.int64],
        seeds: NDArray[np.int64],
        moves: Sequence[Moves] | None = None,
        encoder: EncoderChoice = None,
        events: bool = False,
    ) -> Views:
        """Takes a snapshot of each state, with all that its seat cannot know drawn afresh.

        A view cannot work out its events later, since that takes the true state. It gets them with `events`,
        or if its encoder uses them.
        """
        guessed = redrawn(game, states, seats, derived(seeds, 0))
        known: Sequence[Moves] | None = None
        if moves is not None and (events or game.encoder(encoder).uses_events):
            known = [
                history.known_to(game, states[row], seats.item(row), guessed[row])
                if isinstance(history, History)
                else tuple(history)
                for row, history in enumerate(moves)
            ]
        elif moves is not None:
            known = list(map(bare_moves, moves))
        return cls(game, guessed, seats, seeds, known, encoder)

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

    def copy(self) -> Views:
        """The same views, in arrays of their own."""
        arrays = (self.states.copy(), self.seats.copy(), self.seeds.copy())
        return Views(self.game, *arrays, self.moves, self._encoder)

    @cached_property
    def observation(self) -> NDArray[Any]:
        """The observations by the agent's own encoder, with a row for each view."""
        return self.observe()

    def observe(self, encoder: EncoderChoice = None) -> NDArray[Any]:
        """The observations by any encoder, with a row for each view.

        Args:
            encoder: An encoder's name, an `Encoder` or a function of the view. By default it is that of
                `observation`.
        """
        chosen = self.game.encoder(self._encoder if encoder is None else encoder)
        return observations(self.game, chosen, self.states, self.seats, self.moves)

    def packed_actions(self) -> PackedActions:
        """The `actions` observations with only their legal rows, which is quicker and far smaller."""
        return pack_actions(self.game, self.game.encoder("actions"), self.states, self.seats)

    @cached_property
    def action_mask(self) -> NDArray[np.int8]:
        """The int8 masks of legal actions, with shape (views, num_actions)."""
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
        moves = UnknownMoves() if self.moves is None else self.moves[index]
        seat = int(self.seats[index])
        seed = int(self.seeds[index])
        return self.view_type(self.game, self.states[index][None], seat, seed, moves, self._encoder)


class View:
    """What an agent gets: a snapshot of a position with nothing in it that is hidden from its seat.

    Attributes:
        game: The `Game` that is being played.
        seat: Whose view this is.
    """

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
    def dealt_game(self) -> Game:
        """`game`, or if that draws from a pool of component sets, the game with this deal's own set."""
        return self._guess.dealt_game

    @cached_property
    def observation(self) -> Any:
        """The observation by the agent's own encoder."""
        return self.observe()

    def observe(self, encoder: EncoderChoice = None) -> Any:
        """The observation by any encoder.

        Args:
            encoder: An encoder's name, an `Encoder` or a function of the view. By default it is that of
                `observation`.
        """
        chosen = self.game.encoder(self._encoder if encoder is None else encoder)
        return observations(self.game, chosen, self._states, np.array([self.seat], np.int64), [self._moves])[
            0
        ]

    @cached_property
    def action_mask(self) -> NDArray[np.int8]:
        """An int8 flag for each action, which is 1 if the seat may play it now."""
        return masks(self.game, self._states, np.array([self.seat], np.int64))[0]

    @cached_property
    def legal_actions(self) -> list[int]:
        """The ids of the actions that the seat may play now, in rising order."""
        return self.action_mask.nonzero()[0].tolist()

    @cached_property
    def history(self) -> tuple[Move, ...]:
        """The moves so far, oldest first. It is empty if the view's batch keeps no history."""
        return as_moves(self._moves)

    @cached_property
    def recent_events(self) -> tuple[Event, ...]:
        """The events of the seat's last move and of all later ones, as the seat knows them.

        They are refused unless the view was made with `events=True`, or for an agent that sets
        `uses_events = True` or whose `observation` is "text-v1".
        """
        return History.of(self._moves, self._states).recent_events(self.game, self._states, self.seat)

    @cached_property
    def rng(self) -> np.random.Generator:
        """A NumPy generator for the agent's own random choices, so that its games repeat."""
        return np.random.default_rng(self._seed)

    def resample(self, seed: int | None = None) -> Position:
        """A full position that agrees with the seat's observation: a determinization, for fair search.

        Args:
            seed: It decides the hidden parts and all later chance. By default it is drawn from `rng`.
        """
        guess = Position(self.game, self._states, self._moves)
        seed = int(self.rng.integers(2**63)) if seed is None else seed
        return guess.resample(self.seat, seed, events=not guess.moves.is_bare)

    def render(self) -> str:
        """What the seat knows, as text for a terminal."""
        return self._guess.render(self.seat)

    def picture(self) -> Picture:
        """A drawing of what the seat knows."""
        return Position(self.game, self._states, self._moves).picture(self.seat)

    def _repr_svg_(self) -> str:
        return self.picture().svg()


class _EncodersView(View):
    """An encoder runs in many places, and must not take an unknown history for an empty one."""

    @cached_property
    def history(self) -> tuple[Move, ...]:
        if isinstance(self._moves, UnknownMoves):
            raise OptionError(
                "observation: an encoder function has no view.history in training, in search, or in a batch "
                'that keeps none; read view.observe("history"), which works everywhere'
            )
        return as_moves(self._moves)


ViewFunction = Callable[[View], Any]


class FunctionEncoder(Encoder):
    """A Python function of the view, with its space. It sees only what the seat knows, so it cannot leak.

    Args:
        function: It takes a `View` and returns the observation. The view's own `observation` is "flat". Its
            `history` is refused where only the position is known, as in training and search.
        space: The Gymnasium space that every result must fit.
        name: What error messages call the encoder. By default it is the function's name.
    """

    uses_history = True

    def __init__(self, function: ViewFunction, space: spaces.Space[Any], name: str = "") -> None:
        if not (callable(function) and isinstance(space, spaces.Space)):
            raise OptionError(
                f"give a function of the view and its Gymnasium space, not {function!r}, {space!r}"
            )
        self.function = function
        self._space = space
        self.name = name or str(getattr(function, "__name__", type(function).__name__))

    def make_space(self) -> spaces.Space[Any]:
        return copy.deepcopy(self._space)

    def encode(self, game: Game, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[Any]:
        return self.encode_with_moves(game, states, seats, None)

    def encode_with_moves(
        self, game: Game, states: States, seats: NDArray[np.int64], moves: Any
    ) -> NDArray[Any]:
        views = Views.of(game, states, seats, np.zeros(len(states), np.int64), moves, "flat")
        views.view_type = _EncodersView
        shape = self._space.shape
        observations = np.empty((len(views), *(shape or ())), object if shape is None else self._space.dtype)
        for row, view in enumerate(views):
            observations[row] = self._fitted(self.function(view), self._space)
        return observations

    def _fitted(self, value: Any, space: spaces.Space[Any]) -> Any:
        """A copy in the space's own types. NumPy alone would broadcast a wrong shape and drop fractions."""
        if isinstance(space, spaces.Dict):
            if isinstance(value, Mapping) and set(value) == set(space.spaces):
                return {key: self._fitted(value[key], part) for key, part in space.items()}
        elif space.shape is None:
            return copy.deepcopy(value)
        elif (given := np.asarray(value)).shape == space.shape and given.dtype.kind in "biuf":
            fitted = given.astype(space.dtype)
            if fitted.dtype.kind == "f" or np.array_equal(fitted, given):
                return fitted
        found = (
            f"{value.dtype} values of shape {value.shape}" if isinstance(value, np.ndarray) else repr(value)
        )
        raise OptionError(f"observation: {self.name} returned {found[:200]}, which does not fit {space}")


class BareFunctionEncoder(FunctionEncoder):
    """A function that came without a space. Its result for a new game decides the shape and the dtype."""


def space_of(value: Any) -> spaces.Space[Any]:
    """The widest space of observations like this one."""
    if isinstance(value, str):
        return spaces.Text(
            MOST_CHARACTERS, min_length=0, charset="".join(sorted({*string.printable, *value}))
        )
    if isinstance(value, Mapping):
        return spaces.Dict({key: space_of(part) for key, part in value.items()})
    try:
        given = np.asarray(value)
    except ValueError:
        given = np.array(None)
    if given.dtype.kind not in "biuf":
        raise OptionError(
            f"observation: the function returned {repr(value)[:200]}; return numbers, text or a dict of "
            "those, or give jpenv.FunctionEncoder(function, space)"
        )
    # A list that starts with whole numbers may hold fractions later.
    dtype: np.dtype[Any] = given.dtype if hasattr(value, "dtype") else np.dtype(np.float32)
    if dtype.kind == "f":
        return spaces.Box(-np.inf, np.inf, given.shape, dtype.type)
    if dtype.kind == "b":
        return spaces.Box(0, 1, given.shape, np.int8)
    return spaces.Box(np.iinfo(dtype).min, np.iinfo(dtype).max, given.shape, dtype.type)
