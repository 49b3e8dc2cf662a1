"""The schema of a Jurassic Parts component file."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, model_validator

from ..files.components import ComponentSet, Sourced
from ..files.schema import Name, Schema, require_distinct, whole_number
from .actions import action_kinds
from .outline import CENTRE, Outline, full_rings, reach
from .records import FIRST_PART, MAX_ITEMS, MAX_KINDS, MAX_PEEKS, MAX_PIECES, MAX_SEATS, MAX_TILES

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

    @model_validator(mode="after")
    def _is_playable(self) -> "Components":
        self._check_tiles()
        self._check_outline()
        require_distinct("skeleton", self.skeleton_names)
        require_distinct("piece", self.piece_names)
        require_distinct("item", self.item_names)
        require_distinct("action", [name for kind in action_kinds(self) for name in kind.names])
        bonus = sum(seat.value.amber for seat in self.seat_bonuses)
        if bonus > self.amber.value:
            raise ValueError(f"amber: the seat bonuses need at least {bonus}, not {self.amber.value}")
        peeks = sum(item.value.amount for item in self.items if item.value.effect == "peek")
        if peeks > MAX_PEEKS:
            raise ValueError(f"items: the cards allow {peeks} peeks in all; the most is {MAX_PEEKS}")
        return self

    def _check_tiles(self) -> None:
        tiles = sum(self.piece_copies)
        parts = len(self.piece_names) - FIRST_PART
        fossils = tiles - self.bone_piles.value
        if parts > MAX_PIECES - FIRST_PART:
            raise ValueError(f"skeletons: they have {parts} parts; the most is {MAX_PIECES - FIRST_PART}")
        if not 3 <= tiles <= MAX_TILES:
            raise ValueError(f"skeletons, plants and bone piles make {tiles} tiles; give 3 to {MAX_TILES}")
        if self.face_up_fossils.value > fossils:
            raise ValueError(f"face_up_fossils: there are only {fossils} fossils; give 0 to {fossils}")
        if len(self.plant_points.value) < self.plants.value:
            raise ValueError(f"plant_points: give a score for each count from 1 to {self.plants.value}")

    def _check_outline(self) -> None:
        outline = self.outline
        tiles = sum(self.piece_copies)
        for tile, cell in enumerate(outline.cells):
            if outline.tile_at[cell] != tile:
                raise ValueError(f"extra_cells: {list(cell)} is there twice, or lies in the rings; keep one")
        if len(outline.cells) != tiles:
            raise ValueError(
                f"rings and extra_cells make {len(outline.cells)} cells for {tiles} tiles; give one for each"
            )
        apart = set(range(tiles)) - reach(outline.tile_at[CENTRE], outline.neighbours)
        if apart:
            raise ValueError(
                f"extra_cells: {list(outline.cells[min(apart)])} must touch the rest of the slab"
            )
