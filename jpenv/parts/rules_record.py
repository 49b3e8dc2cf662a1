"""Turns components and options into the rules record."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiled.primitives import set_of
from ..core.ruleset import ActionKind
from .components import Components
from .options import Options
from .outline import CENTRE, DIRECTIONS, Outline
from .records import ACTION_STARTS, RULES
from .terms import FIRST_PART, Effect


def rules_data(components: Components, options: Options, kinds: Sequence[ActionKind]) -> NDArray[np.uint8]:
    *starts, num_actions = accumulate((len(kind.names) for kind in kinds), initial=0)
    values = {
        "players": options.players,
        "num_actions": num_actions,
        "items_each": options.items,
        "concealed": options.hands == "concealed",
        "max_turns": options.max_turns,
        "any_wild": options.wilds == "any",
        "most_plants": _most_plants(components, options),
        **dict(zip(ACTION_STARTS, starts, strict=True)),
        **_component_tables(components),
        **_outline_tables(components.outline),
    }
    table = np.zeros(1, RULES)
    for name, value in values.items():
        corner: tuple[Any, ...] = (0, *map(slice, np.shape(value)))
        table[name][corner] = value
    return table.view(np.uint8)


def _most_plants(components: Components, options: Options) -> int:
    stand_ins = components.bone_piles.value if options.wilds == "any" else 0
    return min(components.plants.value + stand_ins, len(components.plant_points.value))


def _component_tables(components: Components) -> dict[str, Any]:
    sizes = [kind.parts.value for kind in components.skeletons]
    return {
        "seats": len(components.seat_bonuses),
        "kinds": len(sizes),
        "pieces": len(components.piece_names),
        "items": len(components.items),
        "chisels": components.chisels.value,
        "amber": components.amber.value,
        "face_up_fossils": components.face_up_fossils.value,
        "rock_chance": components.rock_chance.value,
        "bonus_sharp": [bonus.value.sharp for bonus in components.seat_bonuses],
        "bonus_amber": [bonus.value.amber for bonus in components.seat_bonuses],
        "copies": components.piece_copies,
        "kind_of": [0] * FIRST_PART + [kind for kind, size in enumerate(sizes) for _ in range(size)],
        "first_part": list(accumulate(sizes[:-1], initial=FIRST_PART)),
        "parts": sizes,
        "points": [kind.points.value for kind in components.skeletons],
        "plant_points": [0, *components.plant_points.value],
        "item_effect": [Effect[item.value.effect.upper()] for item in components.items],
        "item_amount": [item.value.amount for item in components.items],
    }


def _outline_tables(outline: Outline) -> dict[str, Any]:
    between = np.zeros((len(outline.cells),) * 2, np.uint8)
    for gap, (a, b) in enumerate(outline.gaps):
        between[a, b] = between[b, a] = gap
    cells = np.array(outline.cells)
    steps = [tuple(cells[b] - cells[a]) for a, b in outline.gaps]
    return {
        "tiles": len(outline.cells),
        "gaps": len(outline.gaps),
        "centre": outline.tile_at[CENTRE],
        "neighbours": [set_of(others) for others in outline.neighbours],
        "gap_tiles": outline.gaps,
        "gap_between": between,
        "corners": np.max(outline.gap_corners) + 1,
        "gap_corners": outline.gap_corners,
        "tile_cells": (cells - cells.min(axis=0))[:, ::-1],
        "gap_direction": [DIRECTIONS.index(step) for step in steps],
    }
