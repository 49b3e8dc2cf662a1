"""A network that scores only the legal actions, from their packed rows. It suits both games.

jpenv train parts --network examples/networks/packed.py:PackedScorer
"""

import torch
from torch import Tensor, nn

import jpenv


class PackedScorer(nn.Module):
    observation = "actions"
    packed_actions = True

    def __init__(self, game: jpenv.Game, width: int = 64) -> None:
        super().__init__()
        _, columns = game.encoder().space.shape
        self.embed = nn.Sequential(nn.Linear(columns, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.policy = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))
        self.value = nn.Linear(width, game.players)

    def forward(self, actions: jpenv.PackedActions) -> tuple[Tensor, Tensor]:
        rows = self.embed(torch.asinh(actions.rows))
        # A position is summed up by the mean of its rows.
        sizes = actions.offsets[1:] - actions.offsets[:-1]
        sums = rows.new_zeros(sizes.shape[0], rows.shape[1])
        sums = sums.scatter_add(0, actions.parents[:, None].expand_as(rows), rows)
        positions = sums / sizes.clamp(min=1)[:, None]
        logits = self.policy(torch.cat([rows, positions[actions.parents]], dim=1))
        return logits[:, 0], self.value(positions)
