"""A Stable-Baselines3 policy as a module with logits and values. Importing this loads torch."""

from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import (
    MaskableActorCriticPolicy,
    MaskableMultiInputActorCriticPolicy,
)
from torch import Tensor, nn

from jpenv import Game, OptionError
from jpenv.errors import unknown


class SB3Policy(nn.Module):
    """Wraps `policy`, or else builds MaskablePPO's own policy for `game.encoder()` from `policy_kwargs`.

    `preprocess(observation, action_mask)` stands for the wrappers that `policy` was trained under.
    """

    def __init__(self, game: Game, policy: Any = None, preprocess: Any = None, **policy_kwargs: Any) -> None:
        super().__init__()
        if policy is None:
            space = game.encoder().space
            try:
                policy = policy_class(space)(
                    space, spaces.Discrete(game.num_actions), no_learning, **with_classes(policy_kwargs)
                )
            except (TypeError, AssertionError) as fault:
                raise OptionError(f"policy_kwargs: {fault}") from None
        self.policy = policy
        self.preprocess = preprocess

    def forward(self, observation: Any, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        """The logits and the mover's value. A DQN's logits are its Q-values."""
        policy = self.policy
        if self.preprocess is not None:
            observation = self.preprocess(observation, action_mask)
        if hasattr(policy, "q_net"):
            q_values = policy.q_net(observation)
            return q_values, q_values.masked_fill(~action_mask, -torch.inf).amax(dim=1, keepdim=True)
        features = policy.extract_features(observation)
        for_policy, for_value = features if isinstance(features, tuple) else (features, features)
        logits = policy.action_net(policy.mlp_extractor.forward_actor(for_policy))
        return logits, policy.value_net(policy.mlp_extractor.forward_critic(for_value))


def policy_class(space: spaces.Space[Any]) -> type[MaskableActorCriticPolicy]:
    """What MaskablePPO calls "MlpPolicy", or for a dict of arrays "MultiInputPolicy"."""
    return (
        MaskableMultiInputActorCriticPolicy if isinstance(space, spaces.Dict) else MaskableActorCriticPolicy
    )


def with_classes(policy_kwargs: dict[str, Any]) -> dict[str, Any]:
    """A file gives `activation_fn` as the name of a class in `torch.nn`."""
    name = policy_kwargs.get("activation_fn")
    if not isinstance(name, str):
        return policy_kwargs
    if name not in nn.modules.activation.__all__:
        raise OptionError(f"policy_kwargs: {unknown('activation_fn', name, nn.modules.activation.__all__)}")
    return {**policy_kwargs, "activation_fn": getattr(nn, name)}


def no_learning(progress: float) -> float:
    """The learning rate of a policy that only plays."""
    return 0.0
