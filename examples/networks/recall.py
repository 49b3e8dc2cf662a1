"""A network with a memory: it scores the legal actions, and attends to the moves so far.

jpenv train parts --hands concealed --network examples/networks/recall.py:Recall
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

import jpenv

QUERIES = 4
KEY = 16


class Recall(nn.Module):
    observation = ("actions-v1", "history")
    packed_actions = True

    def __init__(self, game: jpenv.Game, width: int = 64) -> None:
        super().__init__()
        _, columns = game.encoder().space.shape
        self.num_actions = game.num_actions
        self.embed = nn.Sequential(nn.Linear(columns, width), nn.ReLU())
        self.moves = nn.Embedding(1 + game.players * game.num_actions, KEY)
        self.queries = nn.Linear(width, QUERIES * KEY)
        self.trunk = nn.Sequential(nn.Linear(width + QUERIES * KEY, width), nn.ReLU())
        self.hint = nn.Linear(width, width)
        self.policy = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        self.value = nn.Linear(width, game.players)

    def forward(self, actions: jpenv.PackedActions, history: Tensor) -> tuple[Tensor, Tensor]:
        rows = self.embed(torch.asinh(actions.rows))
        positions = rows.new_zeros(history.shape[0], rows.shape[1])
        positions = positions.scatter_reduce(0, actions.parents[:, None].expand_as(rows), rows, "amax")
        hidden = self.trunk(torch.cat([positions, self.recall(positions, history)], dim=1))
        logits = self.policy(rows + self.hint(hidden)[actions.parents])
        return logits[:, 0], self.value(hidden)

    def recall(self, positions: Tensor, history: Tensor) -> Tensor:
        """Each position asks a few questions of its own past moves."""
        played, seat, action = history.long().unbind(2)
        moves = self.moves(played + seat * self.num_actions + action)[:, None]
        queries = self.queries(positions).view(-1, 1, QUERIES, KEY)
        return scaled_dot_product_attention(queries, moves, moves).flatten(1)
