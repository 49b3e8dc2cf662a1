"""What a game gives to the pictures, the logs, the replays and the browser table."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, cast

from ..compiled.header import ALL_SEEING
from ..core.events import Event
from ..core.games import Game
from ..core.history import NotedAction
from ..core.position import Position
from ..observations.text import BriefingEncoder
from . import style
from .pictures import Picture
from .scene import Box, Canvas, Scene

HEADING = 56
# The width of the layout for phones.
NARROW = 378


class Breakdown(NamedTuple):
    """A small table, whose first row and first column are headings."""

    title: str
    rows: list[list[str]]


class Guide:
    """A game overrides what it can say better. It reads a resample, so that it cannot leak.

    Args:
        position: The position to explain.
        viewer: The person's seat, or `ALL_SEEING`.
        events: All that the viewer has seen happen.
    """

    def __init__(self, position: Position, viewer: int, events: Sequence[Event] = ()) -> None:
        is_open = viewer == ALL_SEEING or position.done
        self.position = position if is_open else position.resample(viewer, 0)
        self.viewer = viewer
        self.events = events
        self.game = position.dealt_game
        self.rules = self.game.ruleset.rules
        self.state = self.position.record
        self.briefing = cast(BriefingEncoder, self.game.encoder("text-v1"))

    @classmethod
    def choices(cls, game: Game) -> dict[str, list[object]]:
        """The values to offer for options whose type does not list them."""
        return {}

    def aim(self) -> str:
        """The game in a few sentences."""
        return "Win together." if self.game.cooperative else "Beat the other seats."

    def decision(self) -> str:
        """What is being decided now, and why."""
        return "Choose a move."

    def progress(self) -> str:
        """One line on how the game stands."""
        scores = [
            f"{self.who(seat)} {'have' if seat == self.viewer else 'has'} {points:g}"
            for seat, points in enumerate(self.position.scores())
        ]
        return f"Points: {', '.join(scores)}."

    def breakdown(self) -> Breakdown | None:
        """What the figures of `progress` are made of."""
        return None

    def ending(self) -> str:
        """Why the game ended as it did."""
        return self.progress()

    def details(self, action: int) -> str:
        """A legal action's price, odds or effect."""
        meanings = [kind.meaning for kind in self.game.ruleset.action_kinds for _ in kind.names]
        return self.briefing.details(self.position, action) or meanings[action]

    def place_in_list(self, action: int) -> int:
        """Legal actions are listed by this number, so that a long list starts with those that matter."""
        return 0

    def why_not(self, action: int) -> str:
        """Why the mover cannot play an illegal action. It is empty for one that has no bearing now."""
        return ""

    def expected_actions(self) -> list[int]:
        """The actions off the board that a person will look for, even if they are illegal."""
        return []

    def is_half_made(self) -> bool:
        """Whether the mover is in the midst of a choice that takes several actions."""
        return False

    def who(self, seat: int) -> str:
        return "you" if seat == self.viewer else f"seat {seat}"


class Artist(ABC):
    """Draws and tells one position, with nothing in it that is hidden from `viewer`."""

    # The same for every position, as videos need it. Video encoders want multiples of 16.
    size: ClassVar[tuple[int, int]]
    # What explains the game on the browser table.
    guide: ClassVar[type[Guide]] = Guide

    def __init__(
        self,
        position: Position,
        viewer: int,
        names: Sequence[str] | None = None,
        last_revealing: Position | None = None,
    ) -> None:
        """`last_revealing` is the latest position of this game that was `revealed`, if the caller kept it."""
        self.last_revealing = last_revealing
        self.position = position
        self.viewer = viewer
        self.game = position.dealt_game
        self.rules = self.game.ruleset.rules
        self.state = position.record
        self.names = names or [""] * self.game.players
        self.last_action = self.game.action_name(position.moves[-1][1]) if position.moves else ""

    @abstractmethod
    def draw(self, canvas: Canvas) -> None:
        """Everything below the heading, which is 56 high. An action that gets no spot gets a button."""

    def draw_narrow(self, canvas: Canvas) -> float:
        """The same for a phone, 378 wide and without the heading. Returns its height.

        By default it is the usual picture, made smaller.
        """
        width, height = self.size
        scale = NARROW / width
        self.draw(canvas.within(Box(0, -HEADING * scale, NARROW, height * scale), width, height))
        return (height - HEADING) * scale

    @abstractmethod
    def clock(self) -> str:
        """Such as "Turn 3"."""

    @abstractmethod
    def situation(self) -> str:
        """What the deciding seat has to do, or how the game ended."""

    def events(self, before: Position) -> list[str]:
        """What the last move brought about, in sentences. By default they tell the position's events."""
        return self.game.ruleset.tell(self.position.last_step().known_to(self.viewer))

    def wording(self, action: str, seat: int) -> str:
        """An action of `seat`, as a person would say it."""
        return action

    def last_move(self) -> str:
        seat = self.position.moves[-1][0]
        return f"Seat {seat}: {self.wording(self.last_action, seat)}"

    def scene(self) -> Scene:
        title = self.game.ruleset.title
        scene = Scene(*self.size, f"{title}. {self.clock()}. {self.situation()}")
        canvas = Canvas(scene)
        canvas.box(Box(0, 0, *self.size), style.PAPER, radius=0)
        self._heading(canvas, title)
        self.draw(canvas)
        return scene

    def table_scene(self, narrow: bool) -> Scene:
        """For the browser table, whose page has a heading of its own."""
        width, height = self.size
        scene = Scene(width, height - HEADING, self.game.ruleset.title)
        if narrow:
            scene.width = NARROW
            scene.height = math.ceil(self.draw_narrow(Canvas(scene)))
        else:
            self.draw(Canvas(scene, y=-HEADING))
        return scene

    def picture(self) -> Picture:
        """What `position.picture` returns. Core reaches drawing through this method alone."""
        return Picture(self.scene())

    def token(self, canvas: Canvas, x: float, y: float, seat: int, radius: float = 11) -> None:
        """A seat's mark: its colour, with its number for those who cannot tell the colours apart."""
        fill, ink = style.SEATS[seat]
        canvas.circle(x, y, radius, fill, style.WHITE, radius / 8)
        canvas.text(x, y, seat, radius * 1.35, ink, bold=True, anchor="middle")

    def seat_panel(self, canvas: Canvas, box: Box, seat: int) -> None:
        """An empty panel with the seat's token. It has a heavy frame while the seat decides."""
        colour = style.SEATS[seat][0]
        if seat == self.position.seat and not self.position.done:
            canvas.box(box, style.blend(style.PANEL, colour, 0.07), colour, 3, 9)
        else:
            canvas.box(box, style.PANEL, style.RULE, radius=9)
        self.token(canvas, box.x + 20, box.y + 19, seat)

    def _heading(self, canvas: Canvas, title: str) -> None:
        right = self.size[0] - 14
        seen = "all revealed" if self.viewer == ALL_SEEING else f"as seat {self.viewer} sees it"
        canvas.text(14, 21, title, 22, bold=True, room=190)
        canvas.text(14, 43, f"{self.clock()} · {seen}", 12.5, style.MUTED, room=190)
        if not self.position.done:
            self.token(canvas, 234, 30, self.position.seat, 14)
        canvas.text(220 if self.position.done else 256, 30, self.situation(), 18, bold=True, room=right - 600)
        if self.last_action:
            width = canvas.text(right, 39, self.last_move(), 14, anchor="end", room=325)
            canvas.text(right, 19, "Last move", 12, style.MUTED, anchor="end")
            canvas.box(Box(right - width, 49, width, 4), style.LAST_MOVE, radius=2)


def artist_of(
    position: Position,
    seat: int | None,
    names: Sequence[str] | None = None,
    last_revealing: Position | None = None,
) -> Artist:
    """With `seat=None`, nothing is hidden from it."""
    game = position.game
    viewer = ALL_SEEING if seat is None else game.check_seat(seat)
    return game.ruleset.artist()(position, viewer, names, last_revealing)


class Column:
    """Hands out the boxes of the narrow layout, one below the other."""

    def __init__(self) -> None:
        self.height = 0.0

    def box(self, height: float) -> Box:
        self.height += height + 8
        return Box(4, self.height - height - 4, NARROW - 8, height)


def panel(canvas: Canvas, box: Box, title: str, fill: str = style.PANEL, about: str = "") -> float:
    """`about` explains it to whoever points at it. Returns where the title ends."""
    if about:
        canvas.spot(box, f"{title}: {about}", radius=9)
    canvas.box(box, fill, style.blend(fill, style.INK, 0.16), radius=9)
    return box.x + 11 + canvas.text(box.x + 11, box.y + 18, title, 14.5, bold=True, room=box.width - 22)


def halo(canvas: Canvas, box: Box, radius: float = 6) -> None:
    """Drawn behind what the last move touched. Its dark rim shows without colour too."""
    canvas.box(box.inset(-3.5), style.LAST_MOVE, style.INK, 1, radius + 3.5)


class Entry(NamedTuple):
    seat: int
    move: str
    events: list[str]

    def __str__(self) -> str:
        return "\n      ".join([self.move, *self.events])


class GameLog:
    """A log that plays on in `position` itself. `artist` is always that of the latest move."""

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
        """The artist of the position in which the move with this index was made."""
        return self._past[index][0]

    def has_revealed_since(self, index: int) -> bool:
        """Whether that move, or a later one, rolled dice or showed something hidden."""
        return self.artist.last_revealing is not self.artist_before(index).last_revealing

    def rewind(self, index: int) -> None:
        """Takes back that move and all later ones. `position` is then a new object."""
        self.artist, events = self._past[index]
        self.position = self.artist.position.copy()
        del self._past[index:], self.entries[index:], self.events[events:]
