"""Deep Q-learning by self-play, with a target network, as an algorithm of your own.

jpenv train parts --components mini --algorithm examples/dqn.py:DQN

A module's logits stand for Q-values over a temperature, so the trainer's softmax is Boltzmann exploration.
"""

import copy
from typing import Any

import torch
from torch.nn.functional import smooth_l1_loss

import jpenv_agents


class DQN(jpenv_agents.Algorithm):
    class Config(jpenv_agents.TrainConfig):
        network: Any = "mlp"
        learning_rate: float = 0.002
        gamma: float = 0.97
        epochs: int = 2
        temperature: float = 0.02

    def q_values(self, module: torch.nn.Module, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        logits, _ = module(inputs["observation"].float())
        return (logits * self.config.temperature).masked_fill(inputs["action_mask"] == 0, -torch.inf)

    def update(self) -> dict[str, float]:
        config = self.config
        target = copy.deepcopy(self.module).requires_grad_(False)
        figures = {}
        for batch in self.collect().minibatches(config.batch_size, epochs=config.epochs, transitions=True):
            best_next = self.q_values(target, batch.next_inputs).amax(dim=1)
            wanted = batch.reward + config.gamma * best_next * ~batch.terminated
            found = self.q_values(self.module, batch.inputs).gather(1, batch.action[:, None])[:, 0]
            loss = smooth_l1_loss(found, wanted)
            self.optimize(loss)
            figures = {"loss": loss.item()}
        return figures
