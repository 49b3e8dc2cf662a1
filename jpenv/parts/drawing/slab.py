"""The slab with its tiles, rocks and chisels, and what every section of the picture reads from a position."""

import math
from functools import cached_property
from typing import NamedTuple

from ...compiled.primitives import has, members_of
from ...core.events import counted
from ...drawing import style
from ...drawing.artist import Artist
from ...drawing.artwork import BONES, FERN, beast, part_of
from ...drawing.scene import Box, Canvas, Figure, Point, Points, around, bounds, curve, hexagon, turned
from ..components import Components, Skeleton
from ..knowledge import hidden_tiles
from ..terms import BONE_PILE, NOBODY, PLANT, Phase

# A tile is drawn in a box of this size.
WIDTH = 70
HEIGHT = 80
STONE = "#a3957e"

_SPECIES = ("#7a4fa3", "#1f6f9e", "#a86400", "#b3301c", "#0f7470", "#a23a73", "#4a55a8", "#6b6b14")
_UNKNOWN_SPECIES = ("winged", "raptor", "horned", "tyrant", "long-neck", "plated", "armoured", "runner")
_ROCK = curve("-8,2! -6,-4 -1,-8! 5,-5 8,0! 6,6! 0,7 -5,7!")
_CHISEL = ((-21, -4.5), (13, -4.5), (23, -1), (23, 1), (13, 4.5), (-21, 4.5))
_AMBER = curve("0,-10! 5,-3 8,3 5,9 -5,9 -8,3 -5,-3")
SAND = "#eadfc8"
_CELL = 46
_GAP = ((-18, 0), (-13, -6.5), (13, -6.5), (18, 0), (13, 6.5), (-13, 6.5))
_LARGEST = 1.5


class Face(NamedTuple):
    """What a tile shows: a figure, of which `part` stands out."""

    label: str
    colour: str
    figure: Figure
    part: Figure

    @property
    def initials(self) -> str:
        name, _, number = self.label.rpartition(" ")
        return (
            name[:2] + number.partition("/")[0]
            if "/" in number
            else self.label[: 5 if self.label.islower() else 3]
        )


def whole(components: Components, kind: int) -> Face:
    name = components.skeleton_names[kind]
    figure = beast(name, _UNKNOWN_SPECIES[kind])
    alike = [other for other in components.skeleton_names if other[:5] == name[:5]]
    return Face(name[:5].strip() if len(alike) == 1 else name, _SPECIES[kind], figure, figure)


def faces(components: Components) -> list[Face]:
    """By piece."""
    found = [Face("wild", "#4d463c", BONES, BONES), Face("plant", "#3d7d2c", FERN, FERN)]
    for kind, skeleton in enumerate(components.skeletons):
        found += _parts(whole(components, kind), skeleton)
    return found


def _parts(face: Face, skeleton: Skeleton) -> list[Face]:
    parts = skeleton.parts.value
    if parts == 1:
        return [face]
    # A long name is cut here, because the number after it must survive.
    label = face.label if len(face.label) <= 6 else f"{face.label[:2]}…{face.label[-2:]}"
    return [
        face._replace(label=f"{label} {part + 1}/{parts}", part=part_of(face.figure, part, parts))
        for part in range(parts)
    ]


def draw_tile(canvas: Canvas, box: Box, face: Face | None, top: object = "", face_down: bool = False) -> None:
    """Without a face, its back. A face that is known though it lies down keeps the back's rim."""
    canvas = canvas.within(box, WIDTH, HEIGHT)
    _blank(canvas, face, face_down)
    if face is None:
        canvas.text(35, 42, "?", 26, style.blend(STONE, style.INK, 0.5), bold=True, anchor="middle")
    else:
        _figure(canvas, Box(8, 22, 54, 28).inset(3 * face_down), face)
        ink = style.blend(face.colour, style.INK, 0.45)
        canvas.text(35, 57 - 2 * face_down, face.label, 11, ink, bold=True, anchor="middle", room=50)
    canvas.text(35, 14 + 3 * (face is None or face_down), top, 14, style.INK, anchor="middle")


def tile_in_large_print(canvas: Canvas, box: Box, face: Face | None, top: object, face_down: bool) -> None:
    """For a slab that is drawn small. A label such as "Tyran 2/4" becomes "Ty2"."""
    canvas = canvas.within(box, WIDTH, HEIGHT)
    _blank(canvas, face, face_down)
    canvas.text(35, 22, top, 19, style.INK, anchor="middle")
    if face is None:
        canvas.text(35, 48, "?", 26, style.blend(STONE, style.INK, 0.5), bold=True, anchor="middle")
    else:
        ink = style.blend(face.colour, style.INK, 0.3)
        canvas.text(35, 44, face.initials, 20, ink, bold=True, anchor="middle", room=52)
        canvas.stamp(face.figure, Box(20, 54, 30, 17), face.colour)


def _blank(canvas: Canvas, face: Face | None, face_down: bool) -> None:
    outline = hexagon(35, 40, 40)
    if face is None or face_down:
        canvas.polygon(outline, STONE, style.blend(STONE, style.INK, 0.4))
        canvas.polygon(hexagon(35, 40, 33), style.blend(STONE, style.WHITE, 0.14 if face is None else 0.7))
    else:
        canvas.polygon(
            outline, style.blend(face.colour, style.PANEL, 0.88), style.blend(face.colour, STONE, 0.6)
        )


def _figure(canvas: Canvas, box: Box, face: Face) -> None:
    if face.part is not face.figure:
        canvas.stamp(face.figure, box, style.blend(face.colour, style.PANEL, 0.66))
    canvas.stamp(face.part, box, face.colour)


def skeleton(canvas: Canvas, box: Box, face: Face, points: int) -> None:
    """A completed one."""
    canvas = canvas.within(box, WIDTH, HEIGHT)
    canvas.box(Box(0, 3, 70, 74), face.colour, radius=8)
    canvas.stamp(face.figure, Box(6, 13, 58, 34), style.PANEL)
    canvas.text(35, 56, face.label, 11, style.WHITE, bold=True, anchor="middle", room=62)
    canvas.text(35, 68, f"{points} pt", 11, style.WHITE, anchor="middle")


def rock(canvas: Canvas, x: float, y: float, angle: float = 0, scale: float = 1) -> None:
    canvas = canvas.within(around(x, y, 8 * scale), 16, 16)
    canvas.polygon(turned(_ROCK, 8, 8, angle), "#56555a", style.PANEL, 1.2)
    canvas.polygon(turned(((-4, -1), (-1, -5), (3, -3), (0, 0)), 8, 8, angle), "#96959c")


def chisel(canvas: Canvas, x: float, y: float, angle: float, colour: str) -> None:
    canvas.polygon(turned(_CHISEL, x, y, angle), colour, style.blend(colour, style.INK, 0.6))


def small_chisel(canvas: Canvas, x: float, y: float, colour: str, sharp: bool) -> None:
    small = tuple((along * 0.5, across * 0.7) for along, across in _CHISEL)
    if sharp:
        canvas.polygon(turned(small, x, y, math.radians(-60)), colour, style.blend(colour, style.INK, 0.6))
    else:
        canvas.polygon(turned(small[:2] + small[4:], x, y, math.radians(-60)), style.PANEL, colour, 1.4)


def amber(canvas: Canvas, x: float, y: float) -> None:
    canvas.polygon(turned(_AMBER, x, y, 0), "#f5a623", "#9a5b00")
    canvas.circle(x - 2, y + 2, 1.8, "#ffe6ad")


class PartsArtistBase(Artist):
    @property
    def components(self) -> Components:
        return self.game.components

    @cached_property
    def faces(self) -> list[Face]:
        return faces(self.components)

    def about(self, piece: int) -> str:
        """A piece's name, and what it is good for."""
        components = self.components
        name = components.piece_names[piece]
        if piece == BONE_PILE:
            return f"{name}, which can stand for a missing {'piece' if self.rules.any_wild else 'part'}"
        if piece == PLANT:
            points = components.plant_points.value[: min(self.rules.most_plants, 5)]
            return f"{name}; holding 1, 2, 3 and so on scores {', '.join(map(str, points))} and so on"
        skeleton = components.skeletons[self.rules.kind_of[piece]]
        worth = f"{counted(skeleton.points.value, 'point')} and 1 amber"
        if skeleton.parts.value == 1:
            return f"{name}, a whole skeleton, for {worth}"
        return f"{name}, worth 1 point alone; all {skeleton.parts.value} parts give {worth}"

    @property
    def last_move_was_on_slab(self) -> bool:
        return bool(self.position.moves) and self.position.moves[-1][1] < self.rules.pick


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
        draw = tile_in_large_print if self.for_fingers else draw_tile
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
            rock(canvas, *centre, gap + 2 * number, 1.25 if self.for_fingers else 1)
        if owner != NOBODY:
            chisel(canvas, x, y, angle, style.SEATS[owner][0])
            self.artist.token(canvas, x, y, owner, 13.5 if self.for_fingers else 8)
        actions = (f"crack {name}", f"take back {name}")
        if self.for_fingers:
            for tile in self.outline.gaps[gap]:
                canvas.offer(self._outline(tile), *actions)
        else:
            filling = "" if owner == NOBODY else f"a chisel of seat {owner}, and "
            canvas.spot(place, f"Gap {name}: {filling}{counted(rocks, 'rock') if rocks else 'no rock'}")
            canvas.offer(place, *actions)
