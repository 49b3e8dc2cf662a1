"""The turns and reflections under which a slab's outline stays the same."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..compiled.jit import Record
from ..core.states import States
from .outline import Outline
from .records import STATE

Indices = NDArray[np.int64]


class SlabSymmetry:
    """Moves every tile and gap to its image.

    Args:
        rules: The rules record.
        outline: The slab's outline.
        tiles: Each tile's image.
    """

    def __init__(self, rules: Record, outline: Outline, tiles: Indices) -> None:
        self._tiles = tiles
        self._gaps = np.array([rules.gap_between[tiles[a], tiles[b]] for a, b in outline.gaps], np.int64)
        self._awards = [int(rules.award_first_half), int(rules.award_second_half)]
        self._actions = np.arange(rules.num_actions)
        for start in (rules.crack, rules.take_back):
            self._actions[start : start + len(self._gaps)] = start + self._gaps
        for start in (rules.buy_tile, rules.peek):
            self._actions[start : start + len(tiles)] = start + tiles

    def __call__(self, states: States) -> tuple[States, Indices]:
        images = states.copy()
        before = states.view(STATE)[:, 0]
        after = images.view(STATE)[:, 0]
        for name in ("slab", "face_down", "first_half", "peeked"):
            after[name] = self._image_of_sets(before[name])
        after["links"][:, self._tiles] = self._image_of_sets(before["links"][:, : len(self._tiles)])
        after["piece"][:, self._tiles] = before["piece"][:, : len(self._tiles)]
        for name in ("crack_cost", "rocks", "chisel"):
            after[name][:, self._gaps] = before[name][:, : len(self._gaps)]

        # The first half is the one with the lowest tile, so the halves may change names.
        lowest_tile = after["slab"] & -after["slab"]
        swapped = (after["first_half"] != 0) & (after["first_half"] & lowest_tile == 0)
        after["first_half"][swapped] ^= after["slab"][swapped]
        actions = np.tile(self._actions, (len(states), 1))
        actions[np.ix_(swapped, self._awards)] = self._awards[::-1]
        return images, actions

    def _image_of_sets(self, sets: Indices) -> Indices:
        members = sets[..., None] >> np.arange(len(self._tiles)) & 1
        return members @ (1 << self._tiles)


def slab_symmetries(rules: Record, outline: Outline) -> list[SlabSymmetry]:
    """All but the identity."""
    _, *others = _tile_images(outline)
    return [SlabSymmetry(rules, outline, tiles) for tiles in others]


def _tile_images(outline: Outline) -> Iterator[Indices]:
    """Of the hexagon's twelve symmetries about the centre, those that fit."""
    for cells in (outline.cells, [(r, q) for q, r in outline.cells]):
        for _ in range(6):
            if all(cell in outline.tile_at for cell in cells):
                yield np.array([outline.tile_at[cell] for cell in cells], np.int64)
            cells = [(-r, q + r) for q, r in cells]
