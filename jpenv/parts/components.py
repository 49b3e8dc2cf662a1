"""A component set: its schema, the names of its actions, and the values that drawn sets vary.

`options.py` judges whether a set can be played. A change to what varies needs a new version of the pools.
"""

from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, model_validator

from ..core.ruleset import ActionKind
from ..core.variation import Varied
from ..files.components import ComponentSet, Sourced
from ..files.schema import Name, Schema, whole_number
from .outline import Outline, full_rings
from .terms import FIRST_PART, MAX_ITEMS, MAX_KINDS, MAX_PIECES, MAX_SEATS, MAX_TILES

SETS = Path(__file__).parent / "sets"

Points = Annotated[int, whole_number(0, 100)]
Tiles = Annotated[int, whole_number(0, MAX_TILES)]
Coordinate = Annotated[int, whole_number(-MAX_TILES, MAX_TILES)]


class Skeleton(Schema):
    name: Sourced[Name]
    parts: Sourced[Annotated[int, whole_number(1, MAX_PIECES - FIRST_PART)]]
    points: Sourced[Points]
    copies: Sourced[Annotated[int, whole_number(1, MAX_TILES)]]

    @property
    def part_names(self) -> list[str]:
        name = self.name.value
        parts = self.parts.value
        return [name] if parts == 1 else [f"{name} {number}" for number in range(1, parts + 1)]


class SeatBonus(Schema):
    sharp: Annotated[int, whole_number(0, 3)] = 0
    amber: Annotated[int, whole_number(0, 10)] = 0


class Item(Schema):
    name: Name
    effect: Literal["save", "discount", "sharpen", "ignore_rocks", "peek", "extra_sale", "move_chisel"]
    amount: Annotated[int, whole_number(1, 4)] = 1

    @model_validator(mode="after")
    def _moves_one_chisel(self) -> "Item":
        if self.effect == "move_chisel" and self.amount != 1:
            raise ValueError(f"amount: move_chisel moves one chisel; give 1, not {self.amount}")
        return self


class Components(ComponentSet):
    skeletons: Annotated[tuple[Skeleton, ...], Field(min_length=1, max_length=MAX_KINDS)]
    plants: Sourced[Tiles]
    plant_points: Sourced[Annotated[tuple[Points, ...], Field(max_length=MAX_TILES)]]
    bone_piles: Sourced[Annotated[int, whole_number(1, 8)]]
    rings: Sourced[Annotated[int, whole_number(0, 3)]]
    extra_cells: Sourced[tuple[tuple[Coordinate, Coordinate], ...]]
    face_up_fossils: Sourced[Tiles]
    rock_chance: Sourced[Annotated[float, Field(ge=0, le=1)]]
    chisels: Sourced[Annotated[int, whole_number(3, 30)]]
    amber: Sourced[Annotated[int, whole_number(0, 60)]]
    seat_bonuses: Annotated[tuple[Sourced[SeatBonus], ...], Field(min_length=2, max_length=MAX_SEATS)]
    items: Annotated[tuple[Sourced[Item], ...], Field(max_length=MAX_ITEMS)] = ()

    @cached_property
    def outline(self) -> Outline:
        return Outline([*full_rings(self.rings.value), *self.extra_cells.value])

    @cached_property
    def piece_names(self) -> list[str]:
        return ["bone pile", "plant", *(name for kind in self.skeletons for name in kind.part_names)]

    @cached_property
    def piece_copies(self) -> list[int]:
        parts = [kind.copies.value for kind in self.skeletons for _ in range(kind.parts.value)]
        return [self.bone_piles.value, self.plants.value, *parts]

    @cached_property
    def skeleton_names(self) -> list[str]:
        return [kind.name.value for kind in self.skeletons]

    @cached_property
    def item_names(self) -> list[str]:
        return [item.value.name for item in self.items]


def action_kinds(components: Components) -> tuple[ActionKind, ...]:
    gaps = components.outline.gap_names
    tiles = range(len(components.outline.cells))
    pieces = components.piece_names
    return (
        _each("crack", "gap", gaps, "Puts a chisel in the gap, dulling one more for each rock."),
        _each("take back", "gap", gaps, "Takes one's own chisel out of the gap, to sharpen or to move it."),
        _each("buy tile", "tile", tiles, "Buys a tile from the slab."),
        _each("peek at tile", "tile", tiles, "Looks at a face-down tile, after playing a card."),
        _each("pick", "piece", pieces, "Takes a tile from those being shared out."),
        _each("buy", "piece", pieces, "Buys a tile from the Field Leader."),
        _each("sell", "piece", pieces, "Sells a loose tile to the Field Leader."),
        _each("complete", "skeleton", components.skeleton_names, "Fills the missing parts with bone piles."),
        _each("play", "item", components.item_names, "Plays an item card."),
        _single("buy ignore rocks", "The next two chisels of this turn ignore rocks."),
        _single("buy sharpening", "Sharpens two chisels."),
        _single("award first half", "Of two equal halves, shares out the one with the lowest tile number."),
        _single("award second half", "Shares out the other half."),
        _single("end turn", "Passes the turn."),
    )


def _each(verb: str, noun: str, objects: Iterable[object], meaning: str) -> ActionKind:
    return ActionKind(f"{verb} <{noun}>", meaning, tuple(f"{verb} {each}" for each in objects))


def _single(name: str, meaning: str) -> ActionKind:
    return ActionKind(name, meaning, (name,))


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
