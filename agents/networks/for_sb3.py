"""A module with logits and values as a policy of MaskablePPO. Importing this loads torch."""

from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from jpenv import Game, OptionError

from .base import ModuleSpec
from .inputs import ACTION_MASK
from .torch_network import TorchNetwork


class _Outputs(nn.Module):
    """SB3's features are here the logits, and then the mover's value."""

    def __init__(self, module: nn.Module, actions: int) -> None:
        super().__init__()
        self.module = module
        self.features_dim = actions + 1

    def forward(self, observation: Tensor) -> Tensor:
        logits, values = self.module(observation)
        return torch.cat([logits, values[:, :1]], dim=1)


def sb3_policy(game: Game, network: Any, **network_kwargs: Any) -> type[MaskableActorCriticPolicy]:
    """A policy class for MaskablePPO, whose logits and value are those of one module.

    Args:
        game: The env's game, with the observation that the module reads.
        network: "slab", "park", or your own module or its class. Its `forward` takes the observation alone.
        **network_kwargs: For the module's constructor.
    """

    class Policy(MaskableActorCriticPolicy):
        def make_features_extractor(self) -> Any:
            built = TorchNetwork.build(
                ModuleSpec(network, network_kwargs), game, int(torch.randint(2**31, ()))
            )
            offered = {"observation": self.observation_space.shape, ACTION_MASK: (game.num_actions,)}
            if built.inputs.shapes(game) != offered or built.takes_mask or built.inputs.packed:
                raise OptionError(
                    f"{built.name} reads {' and '.join(built.inputs.labels(game))}; give the env that "
                    "observation, and a module whose forward takes this one array alone"
                )
            return _Outputs(built.module, game.num_actions)

        def _build(self, lr_schedule: Any) -> None:
            self.net_arch = []
            self.ortho_init = False
            super()._build(lr_schedule)
            # A negative pad cuts columns off.
            self.action_net = nn.ZeroPad1d((0, -1))
            self.value_net = nn.ZeroPad1d((-game.num_actions, 0))  # type: ignore[assignment]

    return Policy
