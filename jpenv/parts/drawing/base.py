"""What the artist and all the sections of its picture read from a position."""

from functools import cached_property

from ...core.phrases import counted
from ...drawing.artist import Artist
from ..components import Components
from ..terms import BONE_PILE, PLANT
from .tiles import Face, faces


class PartsArtistBase(Artist):
    @property
    def components(self) -> Components:
        return self.game.components

    @cached_property
    def faces(self) -> list[Face]:
        return faces(self.components)

    def about(self, piece: int) -> str:
        """A piece's name, and what it is good for."""
        components = self.components
        name = components.piece_names[piece]
        if piece == BONE_PILE:
            return f"{name}, which can stand for a missing {'piece' if self.rules.any_wild else 'part'}"
        if piece == PLANT:
            points = components.plant_points.value[: min(self.rules.most_plants, 5)]
            return f"{name}; holding 1, 2, 3 and so on scores {', '.join(map(str, points))} and so on"
        skeleton = components.skeletons[self.rules.kind_of[piece]]
        worth = f"{counted(skeleton.points.value, 'point')} and 1 amber"
        if skeleton.parts.value == 1:
            return f"{name}, a whole skeleton, for {worth}"
        return f"{name}, worth 1 point alone; all {skeleton.parts.value} parts give {worth}"

    @property
    def last_move_was_on_slab(self) -> bool:
        return bool(self.position.moves) and self.position.moves[-1][1] < self.rules.pick
