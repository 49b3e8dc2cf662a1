"""The options of Jurassic Parts, and whether a component set can be played."""

import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, SkipValidation

from ..errors import ComponentError, OptionError
from ..files.components import load_components
from ..files.schema import Schema, require_distinct, validate, whole_number
from .components import SETS, Components, action_kinds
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


class Options(Schema):
    # The component set decides what is valid.
    players: SkipValidation[int] = Field(default=2, description="Seats at the table.")
    components: Any = Field(default="standard", description="A built-in component set, or a YAML file.")
    items: Annotated[int, whole_number(0, 2)] = Field(
        default=0, description="Item cards for each player, 0 to 2."
    )
    hands: Literal["open", "concealed"] = Field(
        default="open", description="Whether hands are open or concealed."
    )
    max_turns: Annotated[int, whole_number(1, 1_000_000)] = Field(
        default=500, description="Truncate a game after this many turns."
    )
    wilds: Literal["parts", "any"] = Field(
        default="parts",
        description="What a bone pile may stand for: the missing parts of a begun skeleton, or any piece.",
    )


def read_options(given: Mapping[str, Any]) -> tuple[Options, Components]:
    options = validate(Options, given, "parts", OptionError)
    components, portable = playable_components(options.components)
    try:
        players = whole_number(2, len(components.seat_bonuses)).func(options.players)  # type: ignore[call-arg]
    except ValueError as fault:
        raise OptionError(f"parts: players: {fault} with the {components.name!r} components") from None
    if players * options.items > len(components.items):
        raise OptionError(
            f"parts: items: {components.name!r} has {len(components.items)} cards, so {players} players "
            f"can have at most {len(components.items) // players} each"
        )
    return options.model_copy(update={"players": players, "components": portable}), components
