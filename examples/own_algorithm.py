"""Advantage actor-critic (A2C), as an algorithm of your own.

jpenv train parts --components mini --algorithm examples/own_algorithm.py:A2C --set entropy_weight=0.02
"""

from torch.nn.functional import mse_loss

import jpenv_agents


class A2C(jpenv_agents.Algorithm):
    class Config(jpenv_agents.TrainConfig):
        rollout: int = 1024
        entropy_weight: float = 0.01

    def update(self) -> dict[str, float]:
        config = self.config
        buffer = self.collect()
        figures = {}
        # One step on the whole rollout keeps it on-policy.
        for batch in buffer.minibatches(buffer.size, config.gamma, config.gae_lambda):
            log_prob, entropy, values = self.evaluate(batch)
            advantage = batch.advantage / (batch.advantage.std() + 1e-8)
            policy_loss = -(advantage * log_prob).mean()
            value_loss = mse_loss(values, batch.returns)
            self.optimize(policy_loss + value_loss - config.entropy_weight * entropy.mean())
            figures = {"policy_loss": policy_loss.item(), "value_loss": value_loss.item()}
        return figures
