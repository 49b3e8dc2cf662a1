"""Fossil tiles, rocks, chisels and amber."""

import math
from typing import NamedTuple

from ...drawing import style
from ...drawing.artwork import BONES, FERN, beast, part_of
from ...drawing.geometry import Box, around, curve, hexagon, turned
from ...drawing.scene import Canvas, Figure
from ..components import Components, Skeleton

# A tile is drawn in a box of this size.
WIDTH = 70
HEIGHT = 80
STONE = "#a3957e"

_SPECIES = ("#7a4fa3", "#1f6f9e", "#a86400", "#b3301c", "#0f7470", "#a23a73", "#4a55a8", "#6b6b14")
_UNKNOWN_SPECIES = ("winged", "raptor", "horned", "tyrant", "long-neck", "plated", "armoured", "runner")
_ROCK = curve("-8,2! -6,-4 -1,-8! 5,-5 8,0! 6,6! 0,7 -5,7!")
_CHISEL = ((-21, -4.5), (13, -4.5), (23, -1), (23, 1), (13, 4.5), (-21, 4.5))
_AMBER = curve("0,-10! 5,-3 8,3 5,9 -5,9 -8,3 -5,-3")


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


def tile(canvas: Canvas, box: Box, face: Face | None, top: object = "", face_down: bool = False) -> None:
    """Without a face, its back. A face that is known though it lies down keeps the back's rim."""
    canvas = canvas.within(box, WIDTH, HEIGHT)
    _blank(canvas, face, face_down)
    if face is None:
        canvas.text(35, 42, "?", 26, style.blend(STONE, style.INK, 0.5), bold=True, anchor="middle")
    else:
        _figure(canvas, Box(8, 19, 54, 31).inset(3 * face_down), face)
        ink = style.blend(face.colour, style.INK, 0.45)
        canvas.text(35, 57 - 2 * face_down, face.label, 11, ink, bold=True, anchor="middle", room=50)
    canvas.text(35, 13 + 2 * (face is None or face_down), top, 9.5, "#51493d", anchor="middle")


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
