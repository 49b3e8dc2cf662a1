"""Operations on rows of states, shared by positions, views and batches."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import Engine, write_masks
from ..compiled.header import HEADER
from ..compiled.jit import direct
from ..errors import OptionError
from ..files.schema import checked_number
from .seeds import derived

States = NDArray[np.uint8]

# Byte offsets within a state. Reading a byte takes a fraction of the time that reading a field does.
_FIELDS: Any = HEADER.fields
SEAT = _FIELDS["seat"][1]
STATUS = _FIELDS["status"][1]
REVEALED = _FIELDS["revealed"][1]
UNSETTLED = _FIELDS["unsettled"][1]

# For `first_illegal`: no row may skip its action.
EVERY_ROW = np.zeros(0, np.bool_)
DEFAULT_SAMPLES = 64
DEFAULT_MAX_OUTCOMES = 4096
_LARGEST_BUDGET = 2**20
# A buffer has this many spare rows for each action, so that the kernel seldom stops for a new one.
_SPARE_ROWS = 4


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


class Outcomes(NamedTuple):
    """The first two have a row for each outcome, action by action. The others have one for each action."""

    states: States
    probabilities: NDArray[np.float64]
    counts: NDArray[np.int64]
    exact: NDArray[np.bool_]


def outcomes_of(
    game: CompiledGame,
    states: States,
    actions: NDArray[np.int64],
    seeds: NDArray[np.int64],
    samples: int,
    max_outcomes: int,
) -> Outcomes:
    """Each row's action must be legal, or NO_ACTION."""
    samples = checked_number("samples", samples, 1, _LARGEST_BUDGET)
    max_outcomes = checked_number("max_outcomes", max_outcomes, 0, _LARGEST_BUDGET)
    # The kernel copies what stays hidden into the outcomes, so it must never see the truth.
    parents = redrawn(game, states, movers(states), derived(seeds, 0))
    inputs = (game.ruleset.data, parents, actions, derived(seeds, 1), max_outcomes, samples)
    counts = np.empty(len(parents), np.int64)
    exact = np.empty(len(parents), np.bool_)
    capacity = max(max_outcomes, samples) + _SPARE_ROWS * len(parents)
    afters = np.zeros((capacity, parents.shape[1]), np.uint8)
    probabilities = np.empty(capacity)
    found_states = []
    found_probabilities = []
    row = 0
    while row < len(parents):
        row, used = game.engine.successors_many.run(*inputs, row, afters, probabilities, counts, exact)
        found_states.append(afters[:used].copy())
        found_probabilities.append(probabilities[:used].copy())
    return Outcomes(np.concatenate(found_states), np.concatenate(found_probabilities), counts, exact)
