"""What the parts of the picture share: the position, and the hexagons that markers go on."""

from ...drawing import style
from ...drawing.artist import halo, panel
from ...drawing.geometry import Box, hexagon
from ...drawing.scene import Canvas
from ..rules.danger import is_closed
from ..rules.dice import chance
from .base import WorldArtistBase

_HEXAGON = "#dcecf7"
_HEXAGON_RIM = "#4f86ad"


class Section:
    def __init__(self, artist: WorldArtistBase, canvas: Canvas) -> None:
        self.artist = artist
        self.canvas = canvas
        self.rules = artist.rules
        self.state = artist.state
        self.components = artist.components
        self.names = artist.pieces
        self.saved = artist.saved

    def location(self, box: Box, space: str, title: str, note: str, fill: str = style.PANEL) -> None:
        """A panel with the space's hexagons in its corner."""
        self.mark_space(self.canvas, box, space)
        end = panel(self.canvas, box, title, fill)
        canvas = self.canvas
        start = self.hexagons(canvas, box.right - 7, box.y + 18, space, 14, box.right - end - 70)
        if is_closed(self.rules, self.state, self.names.spaces.index(space)):
            canvas.text(end + 8, box.y + 19, "CLOSED", 12, style.BAD, bold=True, room=start - end - 10)
        else:
            canvas.text(end + 8, box.y + 19, note, 12, style.MUTED, room=start - end - 10)
        canvas.spot(box, f"place on {space}", f"place on {space}", 9)

    def hexagons(
        self, canvas: Canvas, right: float, y: float, space: str, radius: float, room: float = 99
    ) -> float:
        """With the markers on them. Returns where they start."""
        number = int(self.rules.hexagons[self.names.spaces.index(space)])
        radius = min(radius, room / number / 2)
        seats = [seat for seat, marker in enumerate(self.saved["markers"]) if marker == space]
        for place in range(number):
            x = right - radius * (2 * (number - place) - 1)
            seat = seats[place] if place < len(seats) else None
            fresh = (
                self.artist.last_action.startswith("place on ") and self.artist.position.moves[-1][0] == seat
            )
            fill, rim = (style.LAST_MOVE, style.INK) if fresh else (_HEXAGON, _HEXAGON_RIM)
            canvas.polygon(hexagon(x, y, radius * (1.15 if fresh else 1)), fill, rim, 1.3)
            if seat is not None:
                self.artist.token(canvas, x, y, seat, radius * 0.76)
        return right - 2 * radius * number

    def mark(self, canvas: Canvas, box: Box, *actions: str) -> None:
        if self.artist.last_action in actions:
            halo(canvas, box)

    def mark_space(self, canvas: Canvas, box: Box, space: str) -> None:
        if space == self.artist.last_space:
            halo(canvas, box.inset(-0.5), 9)

    def odds(self, ability: int, target: int) -> str:
        """The deciding seat's chance to pass."""
        return f"({chance(self.rules, self.state, self.artist.position.seat, ability, target):.0%})"
