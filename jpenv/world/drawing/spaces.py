"""What the parts of the picture share: the position, and the hexagons that markers go on."""

from ...drawing import style
from ...drawing.artist import halo, panel
from ...drawing.geometry import Box, hexagon
from ...drawing.scene import Canvas
from ..rules.danger import is_closed
from .base import WorldArtistBase

_HEXAGON = "#dcecf7"
_HEXAGON_RIM = "#4f86ad"
_ABOUT = {
    "dig site": "a test of finance moves one of these dinosaurs to the laboratory's bottom row",
    "laboratory": "a test of research moves a dinosaur from the bottom row to the top row",
    "main street": "a test of finance wins a try for a building or a development",
    "trade zone": "ask a teammate for one of their developments",
    "danger card": "it stays, and bars a win, until a seat passes its test",
}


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
        end = panel(self.canvas, box, title, fill, _ABOUT[space])
        canvas = self.canvas
        start = self.hexagons(canvas, box.right - 7, box.y + 18, space, 14, box.right - end - 70)
        if is_closed(self.rules, self.state, self.names.spaces.index(space)):
            canvas.text(end + 8, box.y + 19, "CLOSED", 12, style.BAD, bold=True, room=start - end - 10)
        else:
            canvas.text(end + 8, box.y + 19, note, 12, style.MUTED, room=start - end - 10)
        canvas.offer(box, f"place on {space}")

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
