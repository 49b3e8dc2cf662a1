"""A game told move by move, as one seat or an onlooker follows it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.notes import NotedAction
from ..core.position import Position
from .artist import Artist, artist_of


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
        self._last_revealing: Position | None = None
        self.artist = self._artist()

    def play(self, action: int | str) -> Entry:
        before = self.artist.position
        self.position.apply(action)
        # Asked here, the events are worked out once, and not in each copy from the start of the game.
        self.position.last_step()
        if self.position.revealed:
            self._last_revealing = self.position.copy()
        self.artist = self._artist()
        told = self.artist.events(before)
        # Another seat's note may tell what that seat holds.
        if isinstance(action, NotedAction) and action.note and self.seat in (None, before.seat):
            told = [*told, f"Note: {' '.join(action.note.split())}"]
        self.entries.append(Entry(before.seat, self.artist.last_move(), told))
        return self.entries[-1]

    def _artist(self) -> Artist:
        return artist_of(self.position.copy(), self.seat, self.names, self._last_revealing)
