"""A network for the bare state of Jurassic Parts. It uses public names alone, so copy it to try a change.

Each side of a tile has units of its own, which it exchanges with the side that it touches. So knowledge of a
cut travels along the gaps. All tiles share their weights, and so do a tile's six sides.
"""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

import jpenv

SIDES = 6
# A tile's units lie in slots of equal size: one for each side, and two for its centre.
SLOTS = SIDES + 2
# The units of a piece, and of a tile's summary.
NARROW = 32
# The tiles of a batch are filled up to a multiple of this, since torch compiles each new size of product.
_ROW_STEP = 1024
_MOST_PLAYERS = 4


class TileLinear(nn.Linear):
    """A layer that treats all sides alike. Each size is a pair: units on each side, and in the centre."""

    turns: Tensor

    def __init__(self, inputs: tuple[int, int], outputs: tuple[int, int], gain: float) -> None:
        super().__init__(SIDES * inputs[0] + inputs[1], sum(outputs))
        nn.init.normal_(self.weight, std=gain * self.in_features**-0.5)
        nn.init.zeros_(self.bias)
        self.outputs = outputs
        sides, centre = torch.arange(self.in_features).split([SIDES * inputs[0], inputs[1]])
        turns = [torch.cat([sides.roll(side * inputs[0]), centre]) for side in range(SIDES)]
        self.register_buffer("turns", torch.cat(turns), persistent=False)

    def forward(self, units: Tensor) -> Tensor:
        turned = self.weight.index_select(1, self.turns).view(-1, SIDES, self.in_features)
        sides, centre = turned.split(self.outputs)
        side_bias, centre_bias = self.bias.split(self.outputs)
        weight = torch.cat([sides.transpose(0, 1).flatten(0, 1), centre.mean(dim=1)])
        return nn.functional.linear(units, weight, torch.cat([side_bias.repeat(SIDES), centre_bias]))


class Exchange(torch.autograd.Function):
    """Swaps each slot with its partner. A swap undoes itself, so its gradient is the same quick gather."""

    @staticmethod
    def forward(context: Any, units: Tensor, partners: Tensor) -> Tensor:
        context.partners = partners
        return units.reshape(-1, units.shape[1] // SLOTS).index_select(0, partners).view_as(units)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return Exchange.forward(context, gradient, context.partners), None


class SlabNet(nn.Module):
    """Reads `rows`, and works only on the tiles that are left.

    Args:
        game: A game of Jurassic Parts.
        channels: The units in each of a tile's slots.
        blocks: How many times the tiles exchange their sides.
        width: The units that describe the position as a whole.
    """

    observation = "rows-v0"
    steps: Tensor
    opposite: Tensor
    same_skeleton: Tensor
    tile_actions: Tensor
    other_actions: Tensor

    def __init__(self, game: jpenv.Game, channels: int = 8, blocks: int = 4, width: int = 128) -> None:
        super().__init__()
        self.encoder = cast(Any, game.encoder("rows-v0"))
        self.players = game.players
        tiles, pieces, table = self.encoder.tables.values()
        neighbours = self.encoder.neighbours
        steps = np.where(neighbours < 0, 0, neighbours - np.arange(len(neighbours))[:, None])
        # A place without an action adds to one spare logit.
        self.logits = game.num_actions + 1
        constants = {
            "steps": np.pad(steps, ((0, 0), (0, SLOTS - SIDES))),
            "opposite": (np.arange(SLOTS) + SIDES // 2) % SIDES,
            "same_skeleton": self.encoder.same_skeleton.astype(np.float32),
            "tile_actions": tiles.actions % self.logits,
            "other_actions": np.append(pieces.actions, table.actions) % self.logits,
        }
        for name, values in constants.items():
            self.register_buffer(name, torch.tensor(values), persistent=False)

        self.first_side = tiles.slices["sides"].start
        units = (channels, (SLOTS - SIDES) * channels)
        self.context = nn.Linear(table.shape[1], width)
        self.piece_in = nn.Linear(pieces.shape[1], NARROW)
        self.piece_context = nn.Linear(width, NARROW)
        self.piece_mix = nn.Linear(2 * NARROW, NARROW)
        self.unknown_piece = nn.Linear(width, NARROW)
        side_columns = (tiles.shape[1] - self.first_side) // SIDES
        self.tile_in = TileLinear((side_columns, self.first_side - 2 + NARROW), units, 1)
        self.send = nn.ModuleList(TileLinear(units, units, 1.4) for _ in range(blocks))
        self.receive = nn.ModuleList(TileLinear(units, units, blocks**-0.5) for _ in range(blocks))
        self.summary = TileLinear(units, (0, NARROW), 2)
        self.trunk = nn.Linear(width + 3 * NARROW, width)
        self.tile_hint = nn.Linear(width, units[1])
        self.tile_scorer = TileLinear((channels, 2 * units[1]), units, 1.4)
        self.tile_logits = TileLinear(units, (2, 2), 0.05)
        self.piece_hint = nn.Linear(width, NARROW)
        self.piece_scorer = nn.Linear(NARROW, NARROW)
        self.piece_logits = nn.Linear(NARROW, pieces.actions.shape[1])
        self.table_logits = nn.Linear(width, table.actions.size)
        # A value for every seat that there can be, so that the weights fit any number of players.
        self.value = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, _MOST_PLAYERS))

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and the values clockwise from the mover."""
        tiles, pieces, table = self.encoder.split(observation).values()
        context = self.context(table[:, 0].log1p()).relu_()
        pieces = (self.piece_in(2 * pieces.log1p()) + self.piece_context(context)[:, None]).relu_()
        pieces = self.piece_mix(torch.cat([pieces, self.same_skeleton @ pieces / 2], dim=2)).relu_()

        position, tile, partners = self.link(tiles[:, :, 0] > 0)
        facts = tiles[position, tile]
        known = torch.cat([self.unknown_piece(context)[:, None].relu_(), pieces], dim=1).float()
        shown = known.flatten(0, 1).index_select(0, position * known.shape[1] + facts[:, 1].long())
        units = self.tile_in(
            torch.cat([facts[:, self.first_side :], facts[:, 2 : self.first_side], shown], 1)
        )
        for send, receive in zip(self.send, self.receive, strict=True):
            units = receive(Exchange.apply(send(units).relu_(), partners)).add_(units)
        units = units.relu()

        summary = self.summary(units).float().relu_() * facts[:, :1]
        zeros = summary.new_zeros(observation.shape[0], summary.shape[1])
        owners = position[:, None].expand_as(summary)
        pooled = [zeros.scatter_add(0, owners, summary) / 8, zeros.scatter_reduce(0, owners, summary, "amax")]
        trunk = self.trunk(torch.cat([context, *pooled, pieces.sum(dim=1) / 4], dim=1)).relu_()

        hint = self.tile_hint(trunk).float().index_select(0, position).to(units.dtype)
        on_tiles = self.tile_logits(self.tile_scorer(torch.cat([units, hint], dim=1)).relu_()).float()
        on_pieces = self.piece_logits((self.piece_scorer(pieces) + self.piece_hint(trunk)[:, None]).relu_())
        others = torch.cat([on_pieces.flatten(1), self.table_logits(trunk)], dim=1).float()
        logits = others.new_zeros(others.shape[0], self.logits)
        logits = logits.scatter_add(1, self.other_actions.expand_as(others), others)
        places = position[:, None] * self.logits + self.tile_actions.index_select(0, tile)
        logits = logits.flatten().scatter_add(0, places.flatten(), on_tiles.flatten()).view_as(logits)
        return logits[:, :-1], self.value(trunk)[:, : self.players]

    def link(self, present: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The tiles to work on, as positions and numbers, and each slot's partner. That may be itself."""
        size = present.shape[1]
        present = present.flatten()
        kept = present | ((~present).cumsum(0) <= _ROW_STEP - present.sum() % _ROW_STEP)
        ids = kept.nonzero()[:, 0]
        steps = self.steps.index_select(0, ids % size)
        beyond = ids[:, None] + steps
        touches = (steps != 0) & present[beyond] & present[ids, None]
        own = torch.arange(steps.numel(), device=ids.device).view_as(steps)
        partners = torch.where(touches, (kept.cumsum(0) - 1)[beyond] * SLOTS + self.opposite, own)
        return ids // size, ids % size, partners.flatten()
