"""The scoring network in torch."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from .forward import FLAT, INPUT_LAYERS
from .network import ScoringNetwork


class ScoringModule(nn.Module):
    """Its `state_dict` has the names and the values of the network's `weights`."""

    scale: Tensor

    def __init__(self, network: ScoringNetwork) -> None:
        super().__init__()
        self.shape = network.shape
        self.observation = (self.shape.encoder, FLAT) if self.shape.flat_columns else (self.shape.encoder,)
        self.register_buffer("scale", torch.empty(self.shape.summary_columns))
        for name, (outputs, inputs) in self.shape.layers.items():
            # Initialising it would draw on torch's global generator.
            self.add_module(name, nn.utils.skip_init(nn.Linear, inputs, outputs))
        self.load_state_dict({name: torch.tensor(values) for name, values in network.weights.items()})

    def forward(self, actions: Tensor, *flat: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of all actions, and the values."""
        legal_rows = actions.masked_fill(action_mask[:, :, None] == 0, torch.iinfo(torch.int8).min)
        summaries = torch.cat([legal_rows.amax(dim=1), *flat], dim=1)
        return self.score(summaries, actions[:, :, : self.shape.action_columns])

    def score(self, summaries: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
        """A logit for each of `rows`, which may be those of just a few actions, and the values."""
        trunk = self._layer("trunk_1", summaries).relu_()
        trunk = self._layer("trunk_2", trunk).relu_()
        scorer = self._layer("scorer_1", rows) + self._layer("hint", trunk)[:, None]
        scorer = self._layer("scorer_2", scorer.relu_().flatten(0, 1)).relu_()
        logits = self._layer("logit", scorer).view(-1, rows.shape[1])
        return logits, self._layer("value", trunk)

    def _layer(self, name: str, inputs: Tensor) -> Tensor:
        layer = getattr(self, name)
        weight: Tensor = layer.weight
        if name in INPUT_LAYERS:
            # The weights are far fewer than the inputs, so it scales those.
            weight = weight * self.scale[: weight.shape[1]]
        return linear(inputs.float(), weight, layer.bias)
