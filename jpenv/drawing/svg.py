"""Writes a scene as SVG, whole or in the pieces that a person can point at.

All text is escaped here, and nothing else in a scene comes from a user.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape

from .geometry import Box, Point, Points, around
from .scene import CAPITAL, Figure, Path, Rectangle, Scene, Shape, Spot, Stamp, Text

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
BADGE_RADIUS = 10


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


@dataclass
class Piece:
    """`actions` are all that could ever be played on it."""

    shape: Path | Rectangle
    text: str = ""
    actions: list[str] = field(default_factory=list)


def pieces_of(scene: Scene) -> list[Piece]:
    """One for each place that has spots. The smaller come later, so that they lie on top."""
    by_place: dict[tuple[float, ...], Piece] = {}
    for spot in scene.spots:
        # The nudge keeps two ways to compute one place from rounding apart.
        place = tuple(round(each + 0.001, 1) for each in spot.shape.box)
        piece = by_place.setdefault(place, Piece(spot.shape))
        if spot.action is None:
            piece.text = spot.text
        else:
            piece.actions.append(spot.action)
    return sorted(by_place.values(), key=lambda piece: -round(piece.shape.box.width * piece.shape.box.height))


def table_picture(scene: Scene, pieces: Sequence[Piece], legal: Collection[str]) -> str:
    """The SVG, with an outline for each piece. Those with a legal action have the class `move`."""
    return "".join(elements(scene, _outlines(scene, pieces, legal)))


def _outlines(scene: Scene, pieces: Sequence[Piece], legal: Collection[str]) -> Iterator[str]:
    # The mask has a hole for each text, so that no outline covers one.
    holes = "".join(
        f"M{box.x:.1f} {box.y:.1f}h{box.width:.1f}v{box.height:.1f}H{box.x:.1f}z" for box in _texts(scene)
    )
    yield f'<mask id="no-text"><rect width="100%" height="100%" fill="#fff"/><path d="{holes}"/></mask>'
    yield '<g mask="url(#no-text)">'
    for number, piece in enumerate(pieces):
        tag, place = outline(piece.shape)
        moves = [action for action in piece.actions if action in legal]
        action = f' data-action="{safe(moves[0])}"' if len(moves) == 1 else ""
        yield f'<{tag} {place} class="piece{" move" * bool(moves)}" data-piece="{number}"{action}/>'
    yield "</g>"


def badge_places(scene: Scene, pieces: Sequence[Piece], actions: Sequence[str]) -> list[Point | None]:
    """For each action that has a piece, a place on that piece that covers no text and no other badge."""
    taken = _texts(scene)
    whole = Box(0, 0, scene.width, scene.height)
    places: list[Point | None] = []
    for action in actions:
        shapes = [piece.shape for piece in pieces if action in piece.actions]
        boxes = [around(x, y, BADGE_RADIUS) for x, y in _candidates(shapes)]
        best = min(filter(whole.holds, boxes), key=lambda box: sum(map(box.meets, taken)), default=None)
        places.append(best and best.centre)
        taken += [best] if best else []
    return places


def _candidates(shapes: Sequence[Path | Rectangle]) -> Iterator[Point]:
    """The best come first."""
    if not shapes:
        return
    box = shapes[0].box
    if len(shapes) == 2:
        (x0, y0), (x1, y1) = (shape.box.centre for shape in shapes)
        yield (x0 + x1) / 2, (y0 + y1) / 2
    if max(box.width, box.height) < 6 * BADGE_RADIUS:
        yield box.centre
    if isinstance(shapes[0], Path):
        yield from shapes[0].points
    for edge in (box, box.inset(-BADGE_RADIUS / 2), box.inset(BADGE_RADIUS / 2)):
        for share in (0, 1, 0.5, 0.25, 0.75):
            x = edge.x + share * edge.width
            y = edge.y + share * edge.height
            yield from ((x, edge.y), (x, edge.bottom), (edge.x, y), (edge.right, y))


def _texts(scene: Scene) -> list[Box]:
    return [shape.box for shape in scene.shapes if isinstance(shape, Text)]
