"""Operations on rows of states, shared by positions, views and batches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiled.common import write_masks
from ..compiled.header import ALL_SEEING, HEADER
from ..errors import OptionError

if TYPE_CHECKING:
    from .games import Game

States = NDArray[np.uint8]

# Byte offsets within a state. Reading a byte takes a fraction of the time that reading a field does.
SEAT, STATUS, REVEALED = (HEADER.fields[name][1] for name in ("seat", "status", "revealed"))  # type: ignore[index]


class Move(NamedTuple):
    """A past decision. Every action is public in both games; what it showed is in the observations."""

    seat: int
    action: int


def as_moves(pairs: Sequence[tuple[int, int]]) -> tuple[Move, ...]:
    return tuple(map(Move._make, pairs))


def require_one_game(what: str, games: Iterable[Game]) -> None:
    """Compiled code would read one game's states by another's rules."""
    first, *others = {id(game): game for game in games}.values()
    for game in others:
        if game != first:
            raise OptionError(f"{what}: a batch holds one game, not both {first} and {game}")


def movers(states: States) -> NDArray[np.int64]:
    return states[:, SEAT].astype(np.int64)


def masks(game: Game, states: States, seats: NDArray[np.int64]) -> NDArray[np.int8]:
    found = np.empty((len(states), game.num_actions), np.int8)
    write_masks.run(states, seats, found)
    return found


def redrawn(game: Game, states: States, seats: NDArray[np.int64], seeds: NDArray[np.int64]) -> States:
    """Copies, with all that each row's seat cannot know drawn afresh."""
    copies = states.copy()
    game.engine.redraw.run(game.ruleset.data, copies, seats, seeds)
    return copies


def whole_states(game: Game, states: States) -> NDArray[np.int8]:
    return game.state_encoder().encode(game, states, np.full(len(states), ALL_SEEING, np.int64))
