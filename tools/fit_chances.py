"""Turns a PPO network's values into chances to win, and keeps its policy.

The values learn by TD(lambda) from the network's own games. They share most of their layers with the policy,
which therefore learns to stay what it was.
"""

from pathlib import Path
from typing import Literal

import numpy as np
import torch
import typer
from scipy.special import softmax

import jpenv_agents
from jpenv_agents import Algorithm, Minibatch, RolloutBuffer, TrainConfig
from jpenv_agents.networks.torch_network import TorchNetwork
from jpenv_agents.training.runs.checkpoints import load_run

# In place of minus infinity, so that 0 times it is 0.
IMPOSSIBLE = -1e9


class FitChancesConfig(TrainConfig):
    values_are_logits = True

    td_lambda: float = 0.8
    policy_weight: float = 4
    dense_weight: Literal[0] = 0
    outcome_weight: Literal[1] = 1


class FitChances(Algorithm):
    """For a module that plays a competitive game, from `start_from`."""

    Config = FitChancesConfig

    def prepare(self) -> None:
        super().prepare()
        game = max(self.config.games(), key=lambda each: each.players)
        self.first = jpenv_agents.load(self.config.start_from, game).network
        self.live = TorchNetwork(self.module, self.first.spec, game)

    def update(self) -> dict[str, float]:
        self.set_learning_rate(self.config.learning_rate * max(1 - self.progress, 0.02))
        buffer = self.collect()
        to_outcomes(buffer)
        terms = []
        for batch in buffer.minibatches(self.config.batch_size, 1, self.config.td_lambda):
            policy_loss, value_loss = self.losses(batch)
            self.optimize(self.config.policy_weight * policy_loss + value_loss)
            terms.append((policy_loss.item(), value_loss.item()))
        return dict(zip(("policy_loss", "value_loss"), np.mean(terms, axis=0), strict=True))

    def losses(self, batch: Minibatch) -> tuple[torch.Tensor, torch.Tensor]:
        """The KL divergence from the first policy, and the cross-entropy of the chances."""
        with torch.autocast("cpu", torch.bfloat16, enabled=self.config.bfloat16):
            with torch.no_grad():
                first_logits, _ = self.first.forward(batch.inputs)
            logits, values = self.live.forward(batch.inputs)
        legal = batch.inputs["action_mask"] != 0
        policy, first_policy = (log_softmax(each, legal) for each in (logits, first_logits))
        divergence = torch.nn.functional.kl_div(policy, first_policy, reduction="batchmean", log_target=True)
        players = batch.seated.sum(dim=1, keepdim=True)
        shares = (batch.returns * (players - 1) + 1) / players * batch.seated
        return divergence, -(shares * log_softmax(values, batch.seated)).sum(dim=1).mean()


def log_softmax(logits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    return logits.float().masked_fill(~allowed, IMPOSSIBLE).log_softmax(dim=1)


def to_outcomes(buffer: RolloutBuffer) -> None:
    """Replaces the logits among its values by the outcomes that they expect, as the returns need."""
    seated = buffer.seated[: buffer.size]
    values = buffer.values[: buffer.size]
    players = seated.sum(axis=1, keepdims=True)
    chances = softmax(np.where(seated, values, IMPOSSIBLE), axis=1)
    values[:] = (chances * players - 1) / (players - 1) * seated


def main(run: Path, out: Path, steps: int = 2_000_000, threads: int | None = None) -> None:
    """Trains on from a run, in the games that it played."""
    kept = (
        "game",
        "options",
        "variants",
        "bfloat16",
        "opponents",
        "self_play",
        "envs",
        "rollout",
        "batch_size",
    )
    config = load_run(run).config
    recipe = {key: getattr(config, key) for key in kept}
    recipe |= {"steps": steps, "threads": threads, "learning_rate": 0.001, "eval_opponents": []}
    jpenv_agents.train(recipe, algorithm=FitChances, start_from=run, out=out)


if __name__ == "__main__":
    typer.run(main)
