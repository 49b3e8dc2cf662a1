"""An action with a note from its player."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any

from ..errors import OptionError

# A result holds every note of every game.
MOST_NOTE_CHARACTERS = 4000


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
