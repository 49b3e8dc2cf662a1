"""What the artist and all the sections of its picture read from a position."""

from functools import cached_property

from ...drawing.artist import Artist
from ..components import Components
from .tiles import Face, faces


class PartsArtistBase(Artist):
    @property
    def components(self) -> Components:
        return self.game.components

    @cached_property
    def faces(self) -> list[Face]:
        return faces(self.components)

    @property
    def last_move_was_on_slab(self) -> bool:
        return bool(self.position.moves) and self.position.moves[-1][1] < self.rules.pick
