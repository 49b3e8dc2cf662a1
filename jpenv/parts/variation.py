"""The values that differ between drawn component sets. A change here needs a new version of the pools."""

from functools import partial

import numpy as np

from ..core.variation import Varied
from .components import Components


def variation(components: Components) -> list[Varied]:
    """Any such values make a game that ends, and that every seat can win."""
    kinds = range(len(components.skeletons))
    counts = range(len(components.plant_points.value))
    # The Crowbar always moves one chisel.
    items = [number for number, item in enumerate(components.items) if item.value.effect != "move_chisel"]
    return [
        Varied("points", {f"skeletons.{kind}.points": (kind,) for kind in kinds}, step=1, share=0.6, high=40),
        Varied(
            "plant_points",
            {f"plant_points.{count}": (count + 1,) for count in counts},
            step=1,
            share=0.6,
            high=40,
            repair=partial(np.sort, axis=1),
        ),
        Varied("rock_chance", {"rock_chance": ()}, step=20, low=0, high=100, scale=100),
        Varied("face_up_fossils", {"face_up_fossils": ()}, step=16, high=40),
        Varied("item_amount", {f"items.{item}.amount": (item,) for item in items}, step=2, high=4),
    ]
