"""A network for the bare state of Jurassic World. It uses public names alone, so copy it to try a change.

The rows of a table share their weights, so what it learns about one building holds for all. A trunk reads the
sum of each table, and gives each row a hint, from which that row scores its own actions.
"""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

import jpenv

# Each input is divided by the root of its bound, up to this one.
_LARGEST_BOUND = 20


class RowEmbedding(nn.Linear):
    """One layer for all rows. Each has its own bias, for what the columns omit, such as a condition."""

    def __init__(self, shape: tuple[int, int], channels: int) -> None:
        rows, columns = shape
        super().__init__(columns, channels, bias=False)
        self.row_bias = nn.Parameter(0.1 * torch.randn(rows, channels))

    def forward(self, rows: Tensor) -> Tensor:
        units = super().forward(rows.contiguous())
        return (units + self.row_bias.to(units.dtype)).relu_()


class RowScorer(nn.Module):
    """Gives the logits of a table's actions, row after row."""

    def __init__(self, width: int, channels: int, actions: int) -> None:
        super().__init__()
        self.hint = nn.Linear(width, channels)
        self.first = nn.Linear(channels, channels, bias=False)
        self.second = nn.Linear(channels, channels)
        self.logits = nn.Linear(channels, actions)

    def forward(self, units: Tensor, trunk: Tensor) -> Tensor:
        units = (self.first(units) + self.hint(trunk)[:, None]).relu_()
        return self.logits(self.second(units).relu_()).flatten(1)


class ParkNet(nn.Module):
    """Reads `rows`.

    Args:
        game: A game of Jurassic World.
        channels: The units of each row.
        width: The units that describe the position as a whole.
    """

    observation = "rows-v0"
    scale: Tensor
    actions: Tensor

    def __init__(self, game: jpenv.Game, channels: int = 32, width: int = 256) -> None:
        super().__init__()
        self.encoder = cast(Any, game.encoder("rows-v0"))
        self.players = game.players
        tables = dict(self.encoder.tables)
        table = tables.pop("table")
        acting = {name: rows.actions for name, rows in tables.items() if rows.actions.size}
        scale = self.encoder.space.high.clip(1, _LARGEST_BOUND).astype(np.float32) ** -0.5
        # The cap on the rounds is no part of the game, and differs between training and play.
        scale[table.slices["rounds_left"]] = 0
        self.register_buffer("scale", torch.tensor(scale))
        # A place without an action adds to one spare logit.
        self.logits = game.num_actions + 1
        self.register_buffer("actions", torch.tensor(self.encoder.actions % self.logits), persistent=False)

        self.embeddings = nn.ModuleDict({name: RowEmbedding(tables[name].shape, channels) for name in tables})
        inputs = self.encoder.slices["seats"].stop + channels * len(tables)
        self.trunk = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.scorers = nn.ModuleDict(
            {name: RowScorer(width, channels, acting[name].shape[1]) for name in acting}
        )
        self.table_logits = nn.Linear(width, table.actions.size)
        self.value = nn.Linear(width, 1)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and the team's value for each seat."""
        tables = self.encoder.split(observation * self.scale)
        units = {name: embed(tables[name]) for name, embed in self.embeddings.items()}
        sums = [each.sum(dim=1) / 2 for each in units.values()]
        trunk = self.trunk(torch.cat([tables["table"][:, 0], tables["seats"].flatten(1), *sums], dim=1))
        on_rows = [score(units[name], trunk) for name, score in self.scorers.items()]
        scores = torch.cat([self.table_logits(trunk), *on_rows], dim=1).float()
        logits = scores.new_zeros(scores.shape[0], self.logits)
        logits = logits.scatter_add(1, self.actions.expand_as(scores), scores)
        return logits[:, :-1], self.value(trunk).expand(-1, self.players)
