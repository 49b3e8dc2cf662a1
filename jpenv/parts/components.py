"""The schema of a component file. `checks.py` judges whether the set as a whole can be played."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, model_validator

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
