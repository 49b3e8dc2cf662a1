"""A game told move by move, as one seat or an onlooker follows it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.events import Event
from ..core.notes import NotedAction
from ..core.position import Position
from .artist import Artist, artist_of
from .guide import Guide


class Entry(NamedTuple):
    seat: int
    move: str
    events: list[str]

    def __str__(self) -> str:
        return "\n      ".join([self.move, *self.events])


class GameLog:
    """It plays on in `position` itself. `artist` is always that of the latest move."""

    def __init__(self, position: Position, seat: int | None, names: Sequence[str]) -> None:
        self.position = position
        self.seat = seat
        self.names = names
        self.entries: list[Entry] = []
        self.events: list[Event] = []
        self.artist = artist_of(position.copy(), seat, names)
        # For each move, the artist before it and the number of events until then.
        self._past: list[tuple[Artist, int]] = []

    def play(self, action: int | str) -> Entry:
        before = self.artist.position
        self.position.apply(action)
        self._past.append((self.artist, len(self.events)))
        # Asked here, the events are worked out once, and not in each copy from the start of the game.
        self.events += self.position.last_step().known_to(self.artist.viewer)
        after = self.position.copy()
        last_revealing = after if after.revealed else self.artist.last_revealing
        self.artist = artist_of(after, self.seat, self.names, last_revealing)
        told = self.artist.events(before)
        # Another seat's note may tell what that seat holds.
        if isinstance(action, NotedAction) and action.note and self.seat in (None, before.seat):
            told = [*told, f"Note: {' '.join(action.note.split())}"]
        self.entries.append(Entry(before.seat, self.artist.last_move(), told))
        return self.entries[-1]

    def guide(self) -> Guide:
        return self.artist.guide(self.position, self.artist.viewer, self.events)

    def artist_before(self, index: int) -> Artist:
        """That of the position in which the move with this index was made."""
        return self._past[index][0]

    def has_revealed_since(self, index: int) -> bool:
        """Whether that move, or a later one, rolled dice or showed something hidden."""
        return self.artist.last_revealing is not self.artist_before(index).last_revealing

    def rewind(self, index: int) -> None:
        """Takes back that move and all later ones. `position` is then a new object."""
        self.artist, events = self._past[index]
        self.position = self.artist.position.copy()
        del self._past[index:], self.entries[index:], self.events[events:]
