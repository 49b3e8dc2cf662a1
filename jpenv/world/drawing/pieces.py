"""Dinosaur tiles, medals and dice."""

from ...drawing import style
from ...drawing.artwork import beast
from ...drawing.geometry import Box, around
from ...drawing.scene import Canvas, Figure
from ..components import Dinosaur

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
