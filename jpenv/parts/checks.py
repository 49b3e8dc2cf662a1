"""Whether a component set can be played."""

import os
from functools import lru_cache
from typing import Any

from ..errors import ComponentError
from ..files.components import load_components
from ..files.schema import require_distinct
from .actions import action_kinds
from .components import SETS, Components
from .outline import CENTRE, reach
from .terms import FIRST_PART, MAX_PEEKS, MAX_PIECES, MAX_TILES


def playable_components(source: Any) -> tuple[Components, Any]:
    """The set that the `components` option names, and that option as plain data."""
    components, plain = load_components(Components, "parts", SETS, source)
    try:
        check_playable(components)
    except ValueError as fault:
        origin = source if isinstance(source, str | os.PathLike) else "components"
        raise ComponentError(f"{origin}: {fault}") from None
    return components, plain


@lru_cache(maxsize=16)
def check_playable(components: Components) -> None:
    """Raises ValueError otherwise."""
    _check_tiles(components)
    _check_outline(components)
    require_distinct("skeleton", components.skeleton_names)
    require_distinct("piece", components.piece_names)
    require_distinct("item", components.item_names)
    require_distinct("action", [name for kind in action_kinds(components) for name in kind.names])
    bonus = sum(seat.value.amber for seat in components.seat_bonuses)
    if bonus > components.amber.value:
        raise ValueError(f"amber: the seat bonuses need at least {bonus}, not {components.amber.value}")
    peeks = sum(item.value.amount for item in components.items if item.value.effect == "peek")
    if peeks > MAX_PEEKS:
        raise ValueError(f"items: the cards allow {peeks} peeks in all; the most is {MAX_PEEKS}")


def _check_tiles(components: Components) -> None:
    tiles = sum(components.piece_copies)
    parts = len(components.piece_names) - FIRST_PART
    fossils = tiles - components.bone_piles.value
    if parts > MAX_PIECES - FIRST_PART:
        raise ValueError(f"skeletons: they have {parts} parts; the most is {MAX_PIECES - FIRST_PART}")
    if not 3 <= tiles <= MAX_TILES:
        raise ValueError(f"skeletons, plants and bone piles make {tiles} tiles; give 3 to {MAX_TILES}")
    if components.face_up_fossils.value > fossils:
        raise ValueError(f"face_up_fossils: there are only {fossils} fossils; give 0 to {fossils}")
    if len(components.plant_points.value) < components.plants.value:
        raise ValueError(f"plant_points: give a score for each count from 1 to {components.plants.value}")


def _check_outline(components: Components) -> None:
    outline = components.outline
    tiles = sum(components.piece_copies)
    for tile, cell in enumerate(outline.cells):
        if outline.tile_at[cell] != tile:
            raise ValueError(f"extra_cells: {list(cell)} is there twice, or lies in the rings; keep one")
    if len(outline.cells) != tiles:
        raise ValueError(
            f"rings and extra_cells make {len(outline.cells)} cells for {tiles} tiles; give one for each"
        )
    apart = set(range(tiles)) - reach(outline.tile_at[CENTRE], outline.neighbours)
    if apart:
        raise ValueError(f"extra_cells: {list(outline.cells[min(apart)])} must touch the rest of the slab")
