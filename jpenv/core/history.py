"""A game's moves, with their notes and the events that they caused.

Steps record nothing. A history keeps one earlier state, and plays the moves again from there when it is
asked for events.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import OptionError
from .encoders import Encoder
from .events import Event, LoggedStep, Recorder, StepEvents, move_event
from .states import States

# A result holds every note of every game.
MOST_NOTE_CHARACTERS = 4000
Moves = Sequence[tuple[int, int]]
Steps = tuple[StepEvents | LoggedStep, ...]

# Recent events reach no further back, even for a seat that hardly ever moves.
_MOST_RECENT_MOVES = 200
_LEFT_OUT = (
    'the recent events, which "text-v1" tells too, were left out when this was made; pass events=True to '
    "what made the view or resample, and history=True to its batch, or give the agent uses_events = True"
)


class NotedAction(int):
    """An action's id with a note, which replays show as plain text. It serves wherever an id does.

    No agent ever sees a note, since it may tell what its seat holds.

    Args:
        action: The action's id, or -1 if the agent has no move to give. The note then says why.
        note: Any text. Of one with more than 4,000 characters, the start is left out.
        fallback: Whether the agent failed to choose, and plays this instead. Tournaments count such moves.
    """

    note: str
    fallback: bool

    def __new__(cls, action: int, note: str, fallback: bool = False) -> NotedAction:
        if isinstance(action, bool) or not hasattr(action, "__index__"):
            raise OptionError(f"action: {action!r} is not valid; give an id, such as game.action_id(name)")
        if not isinstance(note, str):
            raise OptionError(f"note: {note!r:.60} is not valid; give a string")
        noted = super().__new__(cls, operator.index(action))
        noted.note = note if len(note) <= MOST_NOTE_CHARACTERS else f"...{note[3 - MOST_NOTE_CHARACTERS :]}"
        noted.fallback = bool(fallback)
        return noted

    def __reduce__(self) -> tuple[Any, ...]:
        return NotedAction, (int(self), self.note, self.fallback)


def with_notes(actions: Iterable[int], notes: Iterable[tuple[int, str]]) -> list[int]:
    """The actions, with each note attached to the one at its index."""
    by_index = dict(notes)
    return [
        NotedAction(action, by_index[index]) if index in by_index else action
        for index, action in enumerate(actions)
    ]


class Checkpoint(NamedTuple):
    """The state after so many moves, and the events of the last few of them."""

    state: bytes
    moves: int
    steps: Steps = ()


# From a tuple of its fields, in half the time.
_checkpoint = partial(tuple.__new__, Checkpoint)


class BareMoves(tuple[tuple[int, int], ...]):
    """The moves of a view that was made without their events."""


class UnknownMoves(BareMoves):
    """In place of the moves of a game whose batch keeps no history."""

    lacks_start = True


class History(list[tuple[int, int]]):
    """Pairs of a seat and an action. Its checkpoint holds hidden things, so agents get `known_to` alone.

    Its methods take `game`, a `Game` from a file above, and `states`, the state after the last move.
    """

    checkpoint: Checkpoint
    # What players said of their moves, each with the move's index.
    notes: tuple[tuple[int, str], ...] = ()
    # Whether the events of its first moves were left out to save time.
    is_bare = False
    # Whether moves from before its first are missing.
    lacks_start = False

    @classmethod
    def of(cls, moves: Iterable[tuple[int, int]], states: States) -> History:
        """A copy of a history. From plain moves it makes one that knows only the events of later moves."""
        history = cls(moves)
        if isinstance(moves, History):
            history.checkpoint = moves.checkpoint
            history.notes = moves.notes
            history.is_bare = moves.is_bare
            history.lacks_start = moves.lacks_start
        else:
            history.is_bare = isinstance(moves, BareMoves)
            history.lacks_start = isinstance(moves, UnknownMoves)
            history.checkpoint = Checkpoint(states.tobytes(), len(history))
        return history

    def note_last_move(self, note: str) -> None:
        if note:
            self.notes += ((len(self) - 1, note),)

    def known_to(self, game: Any, states: States, seat: int, resampled: States) -> History:
        """The history of a resample for `seat`, without notes and without what is hidden from the seat."""
        steps = self._steps(game, states)
        if StepEvents in map(type, steps):
            steps = tuple([_known_to(step, seat) for step in steps])
        history = History(self)
        history.checkpoint = _checkpoint((resampled.tobytes(), len(self), steps))
        history.is_bare = self.is_bare
        history.lacks_start = self.lacks_start
        return history

    def bare(self, resampled: States) -> History:
        """Like `known_to`, but without the events so far."""
        history = History(self)
        history.checkpoint = _checkpoint((resampled.tobytes(), len(self), ()))
        history.is_bare = True
        history.lacks_start = self.lacks_start
        return history

    def last_step(self, game: Any, states: States) -> StepEvents:
        return self._since(game, states, len(self) - 1)[0] if self else StepEvents((), ())

    def recent_events(self, game: Any, states: States, seat: int) -> tuple[Event, ...]:
        """What the seat knows of its last move and all later ones, or of all if it has not moved yet."""
        first = self._last_move_of(seat)
        lacks_moves = self.lacks_start and all(mover != seat for mover, _ in self)
        if lacks_moves or (self.is_bare and first < len(self) - len(self._steps(game, states))):
            raise OptionError(_LEFT_OUT)
        steps = self._since(game, states, first)
        return tuple(event for step in steps for event in step.known_to(seat))

    def _last_move_of(self, seat: int) -> int:
        oldest = max(len(self) - _MOST_RECENT_MOVES, 0)
        return next((index for index in range(len(self) - 1, oldest, -1) if self[index][0] == seat), oldest)

    def _first_recent_move(self, players: int) -> int:
        """The earliest of all seats' last moves."""
        oldest = max(len(self) - _MOST_RECENT_MOVES, 0)
        seats = set()
        for index in range(len(self) - 1, oldest, -1):
            seats.add(self[index][0])
            if len(seats) == players:
                return index
        return oldest

    def _since(self, game: Any, states: States, first: int) -> list[StepEvents]:
        """A step that cannot be played again, such as one before a position was saved, is its move alone."""
        steps = self._steps(game, states)
        first_known = len(self) - len(steps)
        bare = [(move_event(game, *move),) for move in self[first:first_known]]
        known = steps[max(first - first_known, 0) :]
        named = [step.named() if isinstance(step, LoggedStep) else step for step in known]
        return [*(StepEvents(move, move) for move in bare), *named]

    def _steps(self, game: Any, states: States) -> Steps:
        state = states.tobytes()
        kept_state, kept_moves, steps = self.checkpoint
        if kept_moves != len(self) or kept_state != state:
            steps = self._played_again(game, state)
            self.checkpoint = _checkpoint((state, len(self), steps))
        return steps

    def _played_again(self, game: Any, state: bytes) -> Steps:
        """The recent steps, or none if the moves do not lead to `state` because that was edited."""
        first = self._first_recent_move(game.players)
        kept_state, kept_moves, steps = self.checkpoint
        recorder = Recorder.reused(game, kept_state)
        for index in range(kept_moves, len(self)):
            action = self[index][1]
            if index < first:
                recorder.skip(action)
            elif step := recorder.log(action):
                steps += (step,)
        if recorder.states.tobytes() != state:
            return ()
        return steps[first - len(self) :] if first < len(self) else ()


def bare_moves(moves: Moves) -> BareMoves:
    """The moves without their events."""
    return UnknownMoves(moves) if getattr(moves, "lacks_start", False) else BareMoves(moves)


def _known_to(step: StepEvents | LoggedStep, seat: int) -> StepEvents | LoggedStep:
    if isinstance(step, LoggedStep) or step.whole is step.public:
        return step
    return StepEvents(step.known_to(seat), step.public)


def observations(
    game: Any, encoder: Encoder, states: States, seats: NDArray[np.int64], moves: Sequence[Moves] | None
) -> NDArray[Any]:
    """Each row's observation, with its recent events if the encoder uses them."""
    if not encoder.uses_events:
        return encoder.encode_with_moves(game, states, seats, moves)
    moves = moves or [UnknownMoves()] * len(states)
    events = []
    for given, state, seat in zip(moves, states, seats.tolist(), strict=True):
        history = given if isinstance(given, History) else History.of(given, state)
        events.append(history.recent_events(game, state, seat))
    return encoder.encode_with_events(game, states, seats, events)
