"""The value network in torch."""

import torch
from torch import Tensor, nn

from jpenv.compiled.vectors import BLOCK

from .network import ValueNetwork
from .sparse import sparse_product


class ValueModule(nn.Module):
    """Its `state_dict` has the names and the values of the network's `weights`."""

    scale: Tensor

    def __init__(self, network: ValueNetwork) -> None:
        super().__init__()
        weights = {name: torch.tensor(values) for name, values in network.weights.items()}
        self.register_buffer("scale", weights["scale"])
        self.hidden_1 = nn.ParameterDict({part: weights[f"hidden_1.{part}"] for part in ("weight", "bias")})
        # Initialising these would draw on torch's global generator.
        self.hidden_2 = nn.utils.skip_init(nn.Linear, network.width, BLOCK)
        self.value = nn.utils.skip_init(nn.Linear, BLOCK, network.places)
        self.load_state_dict(weights)

    def forward(self, observation: Tensor) -> Tensor:
        """The logits of the chances to win."""
        inputs = observation.flatten(1)
        if inputs.dtype == torch.int8 and inputs.is_cpu:
            product = sparse_product(inputs, self.scale, self.hidden_1["weight"])
        else:
            product = (inputs * self.scale) @ self.hidden_1["weight"]
        # The activations of `forward.py`. The Huber loss has the rounded ReLU's shape, and is quick.
        first = (product + self.hidden_1["bias"]).relu_()
        first = nn.functional.huber_loss(first, first.new_zeros(()).expand_as(first), reduction="none")
        second = self.hidden_2(first)
        return self.value(0.5 * (second + (second * second + 1).sqrt()))
