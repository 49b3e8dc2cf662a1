"""What a game gives to the pictures, the replays and the browser table."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from ..compiled.header import ALL_SEEING
from ..core.position import Position
from . import style
from .geometry import Box
from .guide import Guide
from .pictures import Picture
from .scene import Canvas, Scene

HEADING = 56
# The width of the layout for phones.
NARROW = 378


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
