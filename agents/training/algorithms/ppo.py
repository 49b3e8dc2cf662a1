"""Proximal policy optimisation (PPO) with the clipped objective, by self-play.

This file uses public names alone. To try a change, copy it and train with `--algorithm my_ppo.py:PPO`.
"""

import torch
from pydantic import Field

from jpenv_agents import Algorithm, Minibatch, TrainConfig

# The learning rate falls in a straight line to this share of its first value.
FINAL_SHARE = 0.05
IMITATION_LEARNING_RATE = 0.003


class PPOConfig(TrainConfig):
    """The recipe keys that PPO adds to the shared ones."""

    clip_range: float = Field(0.2, gt=0, le=10)
    entropy_weight: float = Field(0.02, ge=0, le=100)
    final_entropy_share: float = Field(0.05, ge=0, le=1)
    value_weight: float = Field(1.0, ge=0, le=100)
    weight_decay: float = Field(0.0, ge=0, le=1)


class PPO(Algorithm):
    """Proximal policy optimisation. While a teacher decides, the network learns to imitate it instead.

    Args:
        run: The run to train.
    """

    Config = PPOConfig
    config: PPOConfig

    def update(self) -> dict[str, float]:
        config = self.config
        buffer = self.collect()
        first_rate = IMITATION_LEARNING_RATE if buffer.taught else config.learning_rate
        learning_rate = first_rate * self.annealing(buffer.taught, FINAL_SHARE)
        entropy_weight = config.entropy_weight * self.annealing(buffer.taught, config.final_entropy_share)
        self.set_learning_rate(learning_rate)

        logged: dict[str, list[float]] = {}
        # Each decision's advantage comes from GAE, along its own seat's rewards and values.
        for batch in buffer.minibatches(config.batch_size, config.gamma, config.gae_lambda, config.epochs):
            terms = self.imitation_loss(batch) if buffer.taught else self.ppo_loss(batch, entropy_weight)
            self.optimize(terms["loss"], max_grad_norm=0.5)
            if config.weight_decay:
                self.shrink_weights(learning_rate * config.weight_decay)
            for name, value in terms.items():
                logged.setdefault(name, []).append(value.item())
        return {name: sum(values) / len(values) for name, values in logged.items()}

    def ppo_loss(self, batch: Minibatch, entropy_weight: float) -> dict[str, torch.Tensor]:
        """The loss, with its terms and two diagnostics.

        Args:
            batch: Some decisions of the rollout.
            entropy_weight: The entropy bonus, as far as it has fallen.
        """
        clip_range = self.config.clip_range
        log_prob, entropy, values = self.evaluate(batch)
        advantage = (batch.advantage - batch.advantage.mean()) / (batch.advantage.std() + 1e-8)

        # The clipped surrogate objective: a policy gains nothing by moving far from the one that played.
        log_ratio = log_prob - batch.log_prob
        ratio = log_ratio.exp()
        unclipped = advantage * ratio
        clipped = advantage * ratio.clamp(1 - clip_range, 1 + clip_range)
        policy_loss = -torch.min(unclipped, clipped).mean()

        value_loss = torch.nn.functional.mse_loss(values, batch.returns)
        entropy_loss = -entropy.mean()
        loss = policy_loss + entropy_weight * entropy_loss + self.config.value_weight * value_loss

        with torch.no_grad():
            approx_kl = (ratio - 1 - log_ratio).mean()
            clip_fraction = ((ratio - 1).abs() > clip_range).float().mean()
        return {
            "loss": loss,
            "policy_gradient_loss": policy_loss,
            "value_loss": value_loss,
            "entropy_loss": entropy_loss,
            "approx_kl": approx_kl,
            "clip_fraction": clip_fraction,
        }

    def imitation_loss(self, batch: Minibatch) -> dict[str, torch.Tensor]:
        """Behaviour cloning: the negative log-likelihood of the teacher's actions."""
        log_prob, _, values = self.evaluate(batch)
        policy_loss = -log_prob.mean()
        value_loss = torch.nn.functional.mse_loss(values, batch.returns)
        loss = policy_loss + self.config.value_weight * value_loss
        return {"loss": loss, "imitation_loss": policy_loss, "value_loss": value_loss}

    @torch.no_grad()
    def shrink_weights(self, share: float) -> None:
        """Decoupled weight decay, as in AdamW. It spares the biases."""
        for parameter in self.module.parameters():
            if parameter.ndim > 1 and parameter.requires_grad:
                parameter.mul_(1 - share)

    def annealing(self, taught: bool, final_share: float) -> float:
        """Falls from 1 to `final_share` over the teacher's part of the budget, and again over the rest."""
        start, end = (0, self.config.teacher_share) if taught else (self.config.teacher_share, 1)
        left = (end - self.progress) / (end - start)
        return final_share + (1 - final_share) * left
