"""Writes a scene as SVG. All text is escaped here, and nothing else in a scene comes from a user."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape

from .geometry import Points
from .lettering import CAPITAL
from .scene import Figure, Path, Rectangle, Scene, Shape, Spot, Stamp

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"


def elements(scene: Scene, overlay: Iterable[str] | None = None) -> Iterator[str]:
    """The document in pieces. `overlay` takes the place of the spots' tooltips."""
    size = f'width="{scene.width}" height="{scene.height}" viewBox="0 0 {scene.width} {scene.height}"'
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} style="max-width:100%;height:auto" '
        f'font-family="{_FONTS}" stroke-linejoin="round" stroke-linecap="round" '
        f'text-rendering="geometricPrecision" aria-label="{safe(scene.title)}">'
    )
    figures = dict.fromkeys(shape.figure for shape in scene.shapes if isinstance(shape, Stamp))
    yield from map(_definition, figures)
    yield from map(_element, scene.shapes)
    yield from (_spot(spot) for spot in scene.spots if spot.action is None) if overlay is None else overlay
    yield "</svg>"


def safe(text: str) -> str:
    # XML has no way to write a control character.
    return escape("".join(each if each.isprintable() else " " for each in text))


def _number(value: float) -> str:
    return f"{round(value, 1) + 0:g}"


def _points(points: Points) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


@lru_cache(maxsize=256)
def _definition(figure: Figure) -> str:
    outlines = "".join(f'<polygon points="{_points(each)}"/>' for each in figure.outlines)
    return f'<defs><g id="jpenv-{figure.name}">{outlines}</g></defs>'


def outline(shape: Path | Rectangle) -> tuple[str, str]:
    """Its tag, and the attributes that place it."""
    if isinstance(shape, Path):
        return "polygon" if shape.closed else "polyline", f'points="{_points(shape.points)}"'
    x, y, width, height = map(_number, shape.box)
    return "rect", f'x="{x}" y="{y}" width="{width}" height="{height}" rx="{_number(shape.radius)}"'


@lru_cache(maxsize=8192)
def _element(shape: Shape) -> str:
    if isinstance(shape, Path | Rectangle):
        tag, place = outline(shape)
        stroke = f' stroke="{shape.stroke}" stroke-width="{_number(shape.weight)}"' if shape.stroke else ""
        return f'<{tag} {place} fill="{shape.fill or "none"}"{stroke}/>'
    if isinstance(shape, Stamp):
        place = f"translate({_number(shape.x)} {_number(shape.y)}) scale({shape.scale:.3f})"
        return f'<use href="#jpenv-{shape.figure.name}" transform="{place}" fill="{shape.colour}"/>'
    baseline = shape.y + shape.size * CAPITAL / 2
    weight = ' font-weight="bold"' if shape.bold else ""
    # With its length fixed, a line fits in whichever font the viewer has.
    place = f'x="{_number(shape.x)}" textLength="{_number(shape.width)}" lengthAdjust="spacingAndGlyphs"'
    letters = f'font-size="{_number(shape.size)}" fill="{shape.colour}"{weight}'
    return f'<text {place} y="{_number(baseline)}" {letters}>{safe(shape.text)}</text>'


@lru_cache(maxsize=2048)
def _spot(spot: Spot) -> str:
    tag, place = outline(spot.shape)
    return f'<{tag} {place} fill="none" pointer-events="all"><title>{safe(spot.text)}</title></{tag}>'
