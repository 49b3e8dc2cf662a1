"""A convolutional network on the `planes` observation of Jurassic Parts.

jpenv train parts --components mini --network examples/networks/convolution.py:Convolution
"""

import torch
from torch import Tensor, nn

import jpenv


class Convolution(nn.Module):
    """Each cell gives the logits for cracking its three gaps. The mean over cells gives all the others."""

    observation = "planes"

    def __init__(self, game: jpenv.Game, channels: int = 32) -> None:
        super().__init__()
        planes = game.encoder()
        self.trunk = nn.Sequential(
            nn.Conv2d(planes.space.shape[-1], channels, 1),
            nn.ReLU(),
            nn.Conv2d(channels, channels, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(channels, channels, 3, padding=1),
            nn.ReLU(),
        )
        self.cracks = nn.Conv2d(channels, 3, 1)
        # The first action ids crack the gaps, in the order of `gap_cells`.
        self.register_buffer("gap_cells", torch.tensor(planes.gap_cells.T.copy()))
        self.other_actions = nn.Linear(channels, game.num_actions - len(planes.gap_cells))
        self.value = nn.Linear(channels, game.players)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        features = self.trunk(torch.asinh(observation).permute(0, 3, 1, 2))
        rows, columns, directions = self.gap_cells
        crack_logits = self.cracks(features)[:, directions, rows, columns]
        pooled = features.mean(dim=(2, 3))
        return torch.cat([crack_logits, self.other_actions(pooled)], dim=1), self.value(pooled)
