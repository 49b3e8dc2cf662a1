"""An MLP on the `flat` observation, which suits any game.

jpenv train parts --components mini --network examples/networks/mlp.py:MLP
"""

import torch
from torch import Tensor, nn

import jpenv


class MLP(nn.Module):
    observation = "flat"

    def __init__(self, game: jpenv.Game, width: int = 256) -> None:
        super().__init__()
        (inputs,) = game.encoder().space.shape
        self.trunk = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.policy = nn.Linear(width, game.num_actions)
        self.value = nn.Linear(width, game.players)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        # Most inputs are flags. This keeps the few large counts from drowning them.
        hidden = self.trunk(torch.asinh(observation))
        return self.policy(hidden), self.value(hidden)
