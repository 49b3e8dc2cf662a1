"""A network with a memory: it scores the legal actions, and attends to the moves so far.

jpenv train parts --hands concealed --network examples/networks/recall.py:Recall
"""

import torch
from torch import Tensor, nn

import jpenv

QUERIES = 4
KEY = 16


class Recall(nn.Module):
    observation = ("actions-v1", "history")
    packed_actions = True

    def __init__(self, game: jpenv.Game, width: int = 32) -> None:
        super().__init__()
        encoder = game.encoder()
        self.num_actions = game.num_actions
        # The columns from here on describe the position, and are the same in each of its rows.
        self.own = min(encoder.slices[field.name].start for field in encoder.fields if field.context)
        self.context = nn.Sequential(nn.Linear(encoder.space.shape[1] - self.own, 128), nn.ReLU())
        self.moves = nn.Embedding(1 + game.players * game.num_actions, KEY)
        self.queries = nn.Linear(128, QUERIES * KEY)
        self.trunk = nn.Sequential(nn.Linear(128 + QUERIES * KEY, 128), nn.ReLU())
        self.hint = nn.Linear(128, width)
        self.embed = nn.Linear(self.own, width)
        self.policy = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        self.value = nn.Linear(128, game.players)

    def forward(self, actions: jpenv.PackedActions, history: Tensor) -> tuple[Tensor, Tensor]:
        # A game that is over has no rows.
        first_rows = actions.offsets[:-1].clamp(max=actions.rows.shape[0] - 1)
        context = self.context(actions.rows[first_rows, self.own :] / 8)
        hidden = self.trunk(torch.cat([context, self.recall(context, history)], dim=1))
        hints = self.hint(hidden).index_select(0, actions.parents)
        logits = self.policy(self.embed(actions.rows[:, : self.own] / 4) + hints)
        return logits[:, 0], self.value(hidden)

    def recall(self, context: Tensor, history: Tensor) -> Tensor:
        """Each position asks a few questions of its own past moves."""
        played, seat, action = history.long().unbind(2)
        moves = self.moves(played + seat * self.num_actions + action)
        queries = self.queries(context).view(-1, QUERIES, KEY)
        attention = (queries @ moves.transpose(1, 2) / KEY**0.5).softmax(dim=2)
        return (attention @ moves).flatten(1)
