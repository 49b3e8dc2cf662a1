"""The network `mlp`: two hidden layers over any encoder. Importing this loads torch."""

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from jpenv import Game


class MLP(nn.Module):
    """Reads `game.encoder()`, with each input divided by the root of its bound."""

    scale: Tensor

    def __init__(self, game: Game, width: int = 256) -> None:
        super().__init__()
        space = game.encoder().space
        parts = [space[key] for key in sorted(space)] if isinstance(space, spaces.Dict) else [space]
        bounds = np.concatenate([_bounds(part) for part in parts])
        self.register_buffer("scale", torch.tensor(bounds**-0.5, dtype=torch.float32))
        self.trunk = nn.Sequential(
            nn.Linear(len(bounds), width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.policy = nn.Linear(width, game.num_actions)
        self.value = nn.Linear(width, game.players)
        # It starts out playing uniformly.
        nn.init.zeros_(self.policy.weight)
        nn.init.zeros_(self.policy.bias)

    def forward(self, observation: Tensor | dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The logits and the values."""
        parts = (
            [observation[key] for key in sorted(observation)]
            if isinstance(observation, dict)
            else [observation]
        )
        inputs = torch.cat([part[:, None].flatten(1) for part in parts], dim=1)
        hidden = self.trunk(inputs * self.scale)
        return self.policy(hidden), self.value(hidden)


def _bounds(space: spaces.Space) -> np.ndarray:
    """The largest magnitude of each value, or 1 where the space sets no real bound."""
    if not isinstance(space, spaces.Box):
        return np.ones(space.shape or ()).ravel()
    bounds = np.maximum(-space.low.astype(float), space.high).ravel()
    return np.where(bounds < 2**15, np.maximum(bounds, 1), 1)
