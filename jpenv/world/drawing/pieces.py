"""What the sections of the picture share: the position, tiles, medals, dice and the markers' hexagons."""

from functools import cached_property
from typing import Any

from ...drawing import style
from ...drawing.artist import Artist, halo, panel
from ...drawing.artwork import beast
from ...drawing.scene import Box, Canvas, Figure, around, hexagon
from ..components import Dinosaur, Names, WorldComponents
from ..rules.danger import is_closed

# A tile is drawn in a box of this size.
WIDTH = 110
HEIGHT = 86
MEDAL_COLOURS = {"bronze": "#d59a63", "silver": "#c9ced6", "gold": "#f2c230"}
SHORT = {"construction": "constr.", "showmanship": "show"}

_GROUPS = {
    "big predator": ("tyrant", "#a3261a"),
    "small predator": ("raptor", "#b85c00"),
    "small herbivore": ("runner", "#3d7d2c"),
    "big herbivore": ("long-neck", "#0f6480"),
}
_STEPS = {"dig": "dig", "research": "res", "defence": "def"}
_CORNERS = ((-1, -1), (1, 1), (-1, 1), (1, -1))
_SIDES = ((-1, 0), (1, 0))
_HEXAGON = "#dcecf7"
_HEXAGON_RIM = "#4f86ad"
_ABOUT = {
    "dig site": "a test of finance moves one of these dinosaurs to the laboratory's bottom row",
    "laboratory": "a test of research moves a dinosaur from the bottom row to the top row",
    "main street": "a test of finance wins a try for a building or a development",
    "trade zone": "ask a teammate for one of their developments",
    "danger card": "it stays, and bars a win, until a seat passes its test",
}


class WorldArtistBase(Artist):
    @property
    def components(self) -> WorldComponents:
        return self.game.components

    @cached_property
    def pieces(self) -> Names:
        return self.components.names()

    @cached_property
    def saved(self) -> dict[str, Any]:
        """The state by names. The order of the unseen cards in it is hidden from the seats."""
        return self.game.ruleset.export_state(self.state)

    @property
    def last_rolls(self) -> list[dict[str, Any]]:
        """A position holds the rolls of its last step alone."""
        if self.saved["rolls"] or self.last_revealing is None:
            return self.saved["rolls"]
        return self.game.ruleset.export_state(self.last_revealing.record)["rolls"]

    @cached_property
    def last_space(self) -> str:
        """Where the last move was made, if it named no piece. Its marker has left the board by now."""
        if self.last_action not in ("shop", "recage", "use building", "neutralise"):
            return ""
        mover = self.position.moves[-1][0]
        own = (
            self.game.action_name(action) for seat, action in reversed(self.position.moves) if seat == mover
        )
        return next((name.removeprefix("place on ") for name in own if name.startswith("place on ")), "")


def emblem(group: str) -> tuple[Figure, str]:
    """A group's figure and colour."""
    family, colour = _GROUPS[group]
    return beast("", family), colour


def medal(canvas: Canvas, x: float, y: float, name: str, radius: float = 8) -> None:
    canvas.circle(x, y, radius, MEDAL_COLOURS[name], style.blend(MEDAL_COLOURS[name], style.INK, 0.5))
    canvas.text(x, y, name[0].upper(), radius * 1.35, bold=True, anchor="middle")


def dinosaur(
    canvas: Canvas, box: Box, tile: Dinosaur, step: str, escaped: bool = False, tag: str = ""
) -> None:
    """`step` is the test that it faces next. A tag replaces the name of its group."""
    canvas = canvas.within(box, WIDTH, HEIGHT)
    group = tile.group.value
    family, colour = _GROUPS[group]
    fill, ink = (style.BAD, style.WHITE) if escaped else (style.blend(colour, style.PANEL, 0.9), style.INK)
    canvas.box(Box(0, 0, WIDTH, HEIGHT), fill, style.blend(colour, style.PANEL, 0.35), 1.2)
    canvas.text(55, 11, tile.name.value, 12.5, ink, bold=True, anchor="middle", room=102)
    room = Box(22, 20, 66, 34).inset(0 if group.startswith("big") else 3.5)
    canvas.stamp(beast(tile.name.value, family), room, style.WHITE if escaped else colour)
    medal(canvas, 13, 31, tile.medal.value)
    tag = f"ESCAPED: +{tile.escape.value}" if escaped else tag
    canvas.text(55, 61, tag or group, 11, ink, bold=bool(tag), anchor="middle", room=102)
    for cell, (name, short) in zip(Box(3, 69, 104, 14).columns(3), _STEPS.items(), strict=True):
        if name == step:
            canvas.box(cell, style.INK, radius=4)
        shade = style.WHITE if name == step or escaped else style.MUTED
        canvas.text(
            *cell.centre, f"{short} {getattr(tile, name).value}", 10.5, shade, anchor="middle", room=31
        )
    canvas.spot(
        Box(0, 0, WIDTH, HEIGHT),
        f"{tile.name.value}, a {tile.medal.value} {group}. It takes finance {tile.dig.value}+ to dig, "
        f"research {tile.research.value}+, and defence {tile.defence.value}+ to pen. While escaped, it adds "
        f"{tile.escape.value} danger in each round",
    )


def die(canvas: Canvas, x: float, y: float, size: float, face: int) -> None:
    canvas.box(around(x, y, size / 2), style.WHITE, style.INK, 1.2, size / 5)
    pips = [(0, 0)] * (face % 2) + [*_CORNERS, *_SIDES][: face - face % 2]
    for across, down in pips:
        canvas.circle(x + across * size / 4, y + down * size / 4, size / 10.5, style.INK)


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
