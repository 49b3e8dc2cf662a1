"""The network in torch, as MaskablePPO's update calls it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from ..learned.network import Network


class Observations(NamedTuple):
    summaries: Tensor
    # The played action's columns first, then those of a sample of the others.
    rows: Tensor
    offsets: Tensor
    # Which of the values belong to a seat in that game.
    seated: Tensor


class ScoringPolicy(nn.Module):
    scale: Tensor
    imitating = False

    def __init__(self, network: Network, device: torch.device, learning_rate: float) -> None:
        super().__init__()
        self.shape = network.shape
        self.tensors = {name: torch.tensor(values, device=device) for name, values in network.weights.items()}
        self.scale = self.tensors.pop("scale")
        for name in self.tensors:
            self.tensors[name] = nn.Parameter(self.tensors[name])
        self.registered = nn.ParameterList(self.tensors.values())
        self.optimizer = torch.optim.Adam(
            self.parameters(), learning_rate, betas=(0.9, 0.99), eps=1e-6, foreach=True
        )

    def network(self) -> Network:
        tensors = {"scale": self.scale, **self.tensors}
        return Network(
            self.shape, {name: each.detach().cpu().numpy().copy() for name, each in tensors.items()}
        )

    def forward(self, summaries: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The logits and the values."""
        trunk = self._layer("trunk_2", self._scaled_layer("trunk_1", summaries).relu_()).relu_()
        hinted = self._scaled_layer("scorer_1", rows) + self._layer("hint", trunk)[:, None]
        scored = self._layer("scorer_2", hinted.relu_().flatten(0, 1)).relu_()
        return self._layer("logit", scored).view(len(rows), -1), self._layer("value", trunk)

    def evaluate_actions(
        self, observations: Observations, actions: Tensor, action_masks: None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self(observations.summaries, observations.rows)
        weighted = logits + observations.offsets
        log_chances = logits - weighted.logsumexp(dim=1, keepdim=True)
        entropy = -(weighted.softmax(dim=1) * log_chances).sum(dim=1)
        played = log_chances[:, 0]
        # A ratio that stays at 1 turns PPO's objective into the likelihood of the teacher's actions.
        return values * observations.seated, played - played.detach() if self.imitating else played, entropy

    def set_training_mode(self, mode: bool) -> None:
        self.train(mode)

    def _layer(self, name: str, inputs: Tensor) -> Tensor:
        return linear(inputs, self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"])

    def _scaled_layer(self, name: str, columns: Tensor) -> Tensor:
        """The weights are far fewer than the inputs, so it scales those."""
        weight = self.tensors[f"{name}.weight"] * self.scale[: columns.shape[-1]]
        return linear(columns.float(), weight, self.tensors[f"{name}.bias"])
