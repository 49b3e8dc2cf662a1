"""A graph network on the slab of Jurassic Parts, whose nodes are the tiles and whose edges are the gaps.

jpenv train parts --components mini --network examples/networks/graph.py:GraphNetwork
"""

import torch
from torch import Tensor, nn

import jpenv


class GraphNetwork(nn.Module):
    """Each tile takes in the mean of its neighbours. A gap's two tiles give the logit for cracking it."""

    observation = "planes"

    def __init__(self, game: jpenv.Game, width: int = 32, layers: int = 2) -> None:
        super().__init__()
        planes = game.encoder()
        adjacency = torch.tensor(planes.tile_adjacency, dtype=torch.float32)
        self.register_buffer("neighbours", adjacency / adjacency.sum(dim=1, keepdim=True))
        self.register_buffer("tile_cells", torch.tensor(planes.tile_cells.T.copy()))
        self.register_buffer("gap_tiles", torch.tensor(planes.gap_tiles.T.copy()))
        self.register_buffer("gap_directions", torch.tensor(planes.gap_cells[:, 2].copy()))
        self.embed = nn.Linear(planes.space.shape[-1], width)
        self.layers = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(layers))
        self.direction = nn.Embedding(3, width)
        self.edge = nn.Linear(2 * width, width)
        self.crack = nn.Linear(width, 1)
        # The first action ids crack the gaps, in the order of `gap_tiles`.
        self.other_actions = nn.Linear(width, game.num_actions - len(planes.gap_tiles))
        self.value = nn.Linear(width, game.players)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        rows, columns = self.tile_cells
        nodes = self.embed(torch.asinh(observation[:, rows, columns])).relu()
        for layer in self.layers:
            messages = self.neighbours @ nodes
            nodes = nodes + layer(torch.cat([nodes, messages], dim=2)).relu()
        first, second = self.gap_tiles
        edges = self.edge(torch.cat([nodes[:, first], nodes[:, second]], dim=2))
        crack_logits = self.crack((edges + self.direction(self.gap_directions)).relu())[:, :, 0]
        pooled = nodes.mean(dim=1)
        return torch.cat([crack_logits, self.other_actions(pooled)], dim=1), self.value(pooled)
