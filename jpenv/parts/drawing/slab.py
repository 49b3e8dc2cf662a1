"""The slab, with its tiles, rocks and chisels."""

import math

from ...compiled.sets import has, members_of
from ...core.phrases import counted
from ...drawing import style
from ...drawing.geometry import Box, Point, Points, around, bounds, hexagon, turned
from ...drawing.scene import Canvas
from ..knowledge import hidden_tiles
from ..terms import NOBODY, Phase
from . import tiles
from .base import PartsArtistBase

SAND = "#eadfc8"
_CELL = 46
_GAP = ((-18, 0), (-13, -6.5), (13, -6.5), (18, 0), (13, 6.5), (-13, 6.5))
_LARGEST = 1.5


class Slab:
    """`for_fingers` writes larger, and offers a gap's moves on its two tiles, as a gap is hard to tap."""

    def __init__(self, artist: PartsArtistBase, canvas: Canvas, box: Box, for_fingers: bool = False) -> None:
        self.for_fingers = for_fingers
        self.artist = artist
        self.state = artist.state
        self.outline = artist.components.outline
        cells = [(math.sqrt(3) * _CELL * (q + r / 2), 1.5 * _CELL * r) for q, r in self.outline.cells]
        extent = bounds(cells).inset(-_CELL)
        extent = extent.inset(
            min(extent.width - box.width / _LARGEST, 0) / 2, min(extent.height - box.height / _LARGEST, 0) / 2
        )
        self.centres = [(x - extent.x, y - extent.y) for x, y in cells]
        self.canvas = canvas.within(box, extent.width, extent.height)
        # The gap or tile that the last move named.
        self.touched = artist.last_action.rpartition(" ")[2] if artist.last_move_was_on_slab else ""

    def draw(self) -> None:
        canvas = self.canvas
        present = members_of(self.state.slab)
        for tile, centre in enumerate(self.centres):
            if tile not in present:
                canvas.polygon(hexagon(*centre, 38), None, style.blend(SAND, style.INK, 0.09), 1.5)
        for tile in present:
            canvas.polygon(hexagon(*self.centres[tile], _CELL + 0.5), self._bed(tile))
        if self.touched.isdigit():
            canvas.polygon(hexagon(*self.centres[int(self.touched)], _CELL), style.LAST_MOVE, style.INK)
        for tile in present:
            self._tile(tile)
        for gap in range(len(self.outline.gaps)):
            self._gap(gap)

    def _half(self, tile: int) -> str:
        return "first" if has(self.state.first_half, tile) else "second"

    def _bed(self, tile: int) -> str:
        if self.state.phase == Phase.CHOOSE_HALF and self._half(tile) == "first":
            return "#5f5646"
        return "#cbbc9d"

    def _tile(self, tile: int) -> None:
        artist = self.artist
        state = self.state
        canvas = self.canvas
        x, y = self.centres[tile]
        piece = None if has(hidden_tiles(state, artist.viewer), tile) else state.piece[tile]
        face = None if piece is None else artist.faces[piece]
        down = has(state.face_down, tile)
        choosing = state.phase == Phase.CHOOSE_HALF
        number = ("1st" if has(state.first_half, tile) else "2nd") if choosing else tile
        draw = tiles.tile_in_large_print if self.for_fingers else tiles.tile
        draw(canvas, around(x, y, 40), face, number, down)
        name = "face down" if piece is None else artist.about(piece) + ". It lies face down" * down
        outline = self._outline(tile)
        canvas.spot(outline, f"Tile {tile}: {name}")
        canvas.offer(outline, f"buy tile {tile}", f"peek at tile {tile}")
        if choosing:
            canvas.offer(outline, f"award {self._half(tile)} half")

    def _outline(self, tile: int) -> Points:
        return hexagon(*self.centres[tile], _CELL - 1 if self.for_fingers else 38)

    def _middle(self, gap: int) -> tuple[Point, float]:
        """With the angle along the gap."""
        (x0, y0), (x1, y1) = (self.centres[tile] for tile in self.outline.gaps[gap])
        return ((x0 + x1) / 2, (y0 + y1) / 2), math.atan2(y1 - y0, x1 - x0) + math.pi / 2

    def _gap(self, gap: int) -> None:
        state = self.state
        canvas = self.canvas
        name = self.outline.gap_names[gap]
        (x, y), angle = self._middle(gap)
        if name == self.touched:
            glow = tuple((along * 1.45, across * 1.2) for along, across in _GAP)
            canvas.polygon(turned(glow, x, y, angle), style.LAST_MOVE, style.INK)
        if not all(has(state.slab, tile) for tile in self.outline.gaps[gap]):
            return
        owner = int(state.chisel[gap])
        rocks = state.rocks[gap]
        place = turned(_GAP, x, y, angle)
        # Under a chisel they move aside, for they count again if it is taken back.
        apart = 12 if owner != NOBODY else 8 * (rocks - 1)
        for number, centre in enumerate(turned(((-apart, 0), (apart, 0))[:rocks], x, y, angle)):
            tiles.rock(canvas, *centre, gap + 2 * number, 1.25 if self.for_fingers else 1)
        if owner != NOBODY:
            tiles.chisel(canvas, x, y, angle, style.SEATS[owner][0])
            self.artist.token(canvas, x, y, owner, 13.5 if self.for_fingers else 8)
        action = f"crack {name}" if owner == NOBODY else f"take back {name}"
        if self.for_fingers:
            for tile in self.outline.gaps[gap]:
                canvas.offer(self._outline(tile), action)
        else:
            filling = "" if owner == NOBODY else f"a chisel of seat {owner}, and "
            canvas.spot(place, f"Gap {name}: {filling}{counted(rocks, 'rock') if rocks else 'no rock'}")
            canvas.offer(place, action)
