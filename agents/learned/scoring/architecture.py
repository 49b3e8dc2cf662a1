"""The layers of the scoring network.

A trunk reads a summary of the position: the `actions` encoder's context columns and the largest value of
each other column over the legal actions; perhaps the `flat` observation too. It gives each seat's value, and
a hint. A small scorer, shared by all actions, turns one action's columns and that hint into a logit.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from jpenv import Game
from jpenv.compiled.vectors import BLOCK

# The encoders that it can read. A recipe that names none gets the first.
ENCODERS = ("actions-v0", "actions-v1")
FLAT = "flat-v0"
# The layers that read the encoders' columns, which `scale` multiplies first.
INPUT_LAYERS = ("trunk_1", "scorer_1")


@dataclass(frozen=True)
class Shape:
    """The sizes that decide every layer."""

    action_columns: int
    context_columns: int
    # Of the trunk, a multiple of 64. The scorer is always 64 wide.
    width: int
    # How many values it gives, for the seats clockwise from the mover. A team has one.
    places: int
    flat_columns: int = 0
    encoder: str = ENCODERS[0]

    @classmethod
    def of(cls, game: Game, width: int, places: int, sees_flat: bool, encoder: str = ENCODERS[0]) -> Shape:
        """The shape that fits a game's encoders."""

        def size(name: str, context: bool) -> int:
            fields = game.encoder(name).fields
            return sum(math.prod(field.shape) for field in fields if field.context == context)

        flat_columns = size(FLAT, False) * sees_flat
        return cls(size(encoder, False), size(encoder, True), width, places, flat_columns, encoder)

    def fits(self, game: Game) -> bool:
        """Whether the game's encoders have these columns."""
        if self.encoder not in game.ruleset.encoders():
            return False
        return self == self.of(game, self.width, self.places, self.flat_columns > 0, self.encoder)

    @property
    def columns(self) -> int:
        """The length of a row of the `actions` encoder."""
        return self.action_columns + self.context_columns

    @property
    def summary_columns(self) -> int:
        """The number of the trunk's inputs."""
        return self.columns + self.flat_columns

    @property
    def layers(self) -> dict[str, tuple[int, int]]:
        """Each linear layer's outputs and inputs, in the order of the forward pass."""
        return {
            "trunk_1": (self.width, self.summary_columns),
            "trunk_2": (self.width, self.width),
            "hint": (BLOCK, self.width),
            "scorer_1": (BLOCK, self.action_columns),
            "scorer_2": (BLOCK, BLOCK),
            "logit": (1, BLOCK),
            "value": (self.places, self.width),
        }

    @property
    def tensors(self) -> dict[str, tuple[int, ...]]:
        """The shape of each weight, by its name in an agent's file."""
        shapes: dict[str, tuple[int, ...]] = {"scale": (self.summary_columns,)}
        for name, (outputs, inputs) in self.layers.items():
            shapes[f"{name}.weight"] = (outputs, inputs)
            shapes[f"{name}.bias"] = (outputs,)
        return shapes
