"""Operations on rows of states, shared by positions, views and batches."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..compiled.common import write_masks
from ..compiled.engine import Engine
from ..compiled.header import HEADER
from ..errors import OptionError
from .direct_calls import direct

States = NDArray[np.uint8]

# Byte offsets within a state. Reading a byte takes a fraction of the time that reading a field does.
_FIELDS: Any = HEADER.fields
SEAT = _FIELDS["seat"][1]
STATUS = _FIELDS["status"][1]
REVEALED = _FIELDS["revealed"][1]
UNSETTLED = _FIELDS["unsettled"][1]

# For `first_illegal`: no row may skip its action.
EVERY_ROW = np.zeros(0, np.bool_)


class _RulesData(Protocol):
    data: NDArray[np.uint8]


class CompiledGame(Protocol):
    """As much of a `Game` as it takes to run a kernel."""

    engine: Engine
    players: int
    num_actions: int

    @property
    def ruleset(self) -> _RulesData: ...

    def new_states(self, count: int) -> States: ...


class Move(NamedTuple):
    """A past decision. Every action is public; what it showed is in the observations.

    Attributes:
        seat: Who decided.
        action: The id of the action that was played.
    """

    seat: int
    action: int


def as_moves(pairs: Sequence[tuple[int, int]]) -> tuple[Move, ...]:
    return tuple(map(Move._make, pairs))


def require_one_game(what: str, games: Iterable[object]) -> None:
    """Compiled code would read one game's states by another's rules."""
    first, *others = {id(game): game for game in games}.values()
    for game in others:
        if game != first:
            raise OptionError(f"{what}: a batch holds one game, not both {first} and {game}")


def movers(states: States) -> NDArray[np.int64]:
    return states[:, SEAT].astype(np.int64)


def masks(game: CompiledGame, states: States, seats: NDArray[np.int64]) -> NDArray[np.int8]:
    found = np.empty((len(states), game.num_actions), np.int8)
    write_masks.run(states, seats, found)
    return found


def single_redrawer(game: CompiledGame) -> Callable[[States, int, int], States]:
    """`redrawn` for one state, one seat and one seed."""
    data = game.ruleset.data
    int64 = np.dtype(np.int64)
    seats = [np.array([seat], int64) for seat in range(game.players)]
    redraw = direct(game.engine.redraw.run, data, game.new_states(1), seats[0], seats[0])

    def redrawn_single(states: States, seat: int, seed: int) -> States:
        copy = states.copy()
        seeds = np.empty(1, int64)
        seeds[0] = seed
        redraw(data, copy, seats[seat], seeds)
        return copy

    return redrawn_single


def redrawn(game: CompiledGame, states: States, seats: NDArray[np.int64], seeds: NDArray[np.int64]) -> States:
    """Copies, with all that each row's seat cannot know drawn afresh."""
    copies = states.copy()
    game.engine.redraw.run(game.ruleset.data, copies, seats, seeds)
    return copies
