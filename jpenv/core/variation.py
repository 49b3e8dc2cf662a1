"""Draws other values for a game's standard components. What a seed gives never changes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiled.jit import Record
from ..files.components import ValuePath, set_value
from .seeds import derived

Values = NDArray[np.int64]

# Held-out sets come from a key of their own, so no seed that a user can give reaches them.
_TRAINING_KEY = 0x7E51
_UNSEEN_KEY = 0x0B5E


class Varied(NamedTuple):
    """The values of one field of the rules record that differ between drawn sets.

    Attributes:
        field: The field's name.
        places: For each value, its path in the component file and its index in the field.
        step: How far a value may move at a spread of 1.
        share: It may move further by this share of itself.
        low: The lowest that a value gets.
        high: The highest that a value gets.
        repair: From the values of many sets, a row for each, to values that make a playable game.
        scale: The values are whole numbers after they are multiplied by this.
    """

    field: str
    places: Mapping[ValuePath, tuple[int, ...]]
    step: float
    share: float = 0.0
    low: int = 1
    high: int = 20
    repair: Callable[[Values], Values] | None = None
    scale: int = 1

    def standard(self, rules: Record) -> Values:
        """The values that a rules record has."""
        found = [np.asarray(rules[self.field])[index] for index in self.places.values()]
        return np.rint(np.multiply(found, self.scale)).astype(np.int64)

    def highest(self, rules: Record) -> Values:
        """The highest values that any set has."""
        standard = self.standard(rules)
        return np.minimum(np.ceil(standard * (1 + self.share) + self.step), self.high).astype(np.int64)


def draw_values(
    variation: Sequence[Varied], rules: Record, seeds: NDArray[np.int64], spread: float, unseen: bool = False
) -> list[Values]:
    """For each `Varied`, its values with a row for each seed."""
    set_keys = derived(np.full(len(seeds), _UNSEEN_KEY if unseen else _TRAINING_KEY), seeds)
    drawn = []
    for number, varied in enumerate(variation):
        standard = varied.standard(rules)
        noise = _uniform(derived(set_keys, np.full(len(seeds), number)), 2 * len(standard))
        offset, rounding = np.split(noise, 2, axis=1)
        reach = spread * (varied.step + varied.share * standard)
        # Rounded at random, so that a small spread still changes some values.
        moves = np.floor(reach * (2 * offset - 1) + rounding).astype(np.int64)
        values = np.clip(standard + moves, varied.low, varied.high)
        drawn.append(varied.repair(values) if varied.repair else values)
    return drawn


def write_records(variation: Sequence[Varied], drawn: Sequence[Values], records: NDArray[Any]) -> None:
    """Puts each set's values into its rules record."""
    for varied, values in zip(variation, drawn, strict=True):
        for index, column in zip(varied.places.values(), values.T, strict=True):
            in_every_record: tuple[Any, ...] = (slice(None), *index)
            records[varied.field][in_every_record] = column / varied.scale


def write_content(variation: Sequence[Varied], drawn: Sequence[Values], content: dict[str, Any]) -> None:
    """Puts the first set's values into the content of a component file."""
    for varied, values in zip(variation, drawn, strict=True):
        for path, value in zip(varied.places, values[0].tolist(), strict=True):
            unscaled = value if varied.scale == 1 else value / varied.scale
            set_value(content, path, unscaled, "assumed", "drawn at random")


def _uniform(keys: NDArray[np.int64], count: int) -> NDArray[np.float64]:
    """`count` numbers from 0 up to 1 for each key."""
    bits = derived(np.repeat(keys, count), np.tile(np.arange(count), len(keys)))
    return (bits >> 10).reshape(len(keys), count) / 2.0**53
