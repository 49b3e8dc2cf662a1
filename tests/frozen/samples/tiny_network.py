"""The network of the sample sweep. It is a sample too, so it stays as it is."""

from torch import nn


class Tiny(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.hidden = nn.Linear(48, 8)
        self.policy = nn.Linear(8, game.num_actions)
        self.value = nn.Linear(8, game.players)

    def forward(self, observation):
        hidden = self.hidden(observation[:, ::16][:, :48]).tanh()
        return self.policy(hidden), self.value(hidden)
