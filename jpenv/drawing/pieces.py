"""A scene's spots, gathered into the pieces that a person can point at on the browser table."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from .geometry import Box, Point, around
from .scene import Path, Rectangle, Scene, Text
from .svg import elements, outline, safe

BADGE_RADIUS = 10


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
