"""Temporal-difference learning of a value function, TD(lambda), as in TD-Gammon.

The network tells the chance to win a position. There is no policy: the learner plays the action whose
outcomes have the best mean value. Its targets are lambda-returns with the luck left out, so that what the
dice happened to show adds little noise to what an action was worth.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from jpenv import OptionError

from ...networks.lookahead import Lookahead, Values, log_odds
from ..algorithm import Algorithm
from ..rollouts.afterstates import (
    AfterstateCollector,
    Trajectories,
    ValueBatch,
    afterstate_collectors,
    value_minibatches,
)
from ..rollouts.buffer import Indices
from ..rollouts.self_play import SeatedGames
from ..runs.config import AgentSources, Optimizer, Share, TrainConfig

# The learning rate falls in a straight line to this share of its first value.
FINAL_SHARE = 0.01


class TDConfig(TrainConfig):
    """The recipe keys that TD adds to the shared ones, and its own defaults for some of those."""

    plays_by_value = True

    td_lambda: Share = 0.9
    difference_weight: float = Field(4.0, ge=0, le=1000)
    exploration: Share = 0.03
    temperature: float = Field(0.1, gt=0, le=1000)
    teacher_exploration: Share = 0.0
    outcomes: int = Field(32, ge=2, le=4096)

    envs: int = Field(256, ge=1, le=100_000)
    rollout: int = Field(8192, ge=64, le=10**7)
    batch_size: int = Field(2048, ge=16, le=10**6)
    optimizer: Optimizer = "soap"
    learning_rate: float = Field(0.0015, gt=0, le=1)
    opponents: AgentSources = ()
    self_play: Share = 1.0
    past_versions: Share = 0.0
    # The values are chances to win, so there is no reward to shape and nothing to discount.
    dense_weight: Literal[0] = 0
    outcome_weight: Literal[1] = 1
    gamma: Literal[1] = 1

    def check_teacher(self) -> None:
        if not self.teacher_exploration:
            super().check_teacher()
        elif self.teacher is None:
            raise OptionError("teacher_exploration needs a teacher; give one, or set it to 0")


class TD(Algorithm):
    """The threads play a rollout, and meanwhile one of them learns from the rollout before."""

    Config = TDConfig
    config: TDConfig
    last_rollout: Sequence[Trajectories] = ()

    def update(self) -> dict[str, float]:
        self.set_learning_rate(self.config.learning_rate * max(1 - self.progress, FINAL_SHARE))
        torch.set_num_threads(1)
        with ThreadPoolExecutor(self.threads) as pool:
            learning = pool.submit(self.learn, self.last_rollout)
            # A user's agent need not be safe on other threads.
            mapping = map if self.collectors[0].runs_user_code else pool.map
            self.last_rollout = list(mapping(self.play, self.collectors))
        for trajectories in self.last_rollout:
            self.count(trajectories.decisions, trajectories.games)
        return learning.result()

    def finish(self) -> None:
        self.learn(self.last_rollout)

    def play(self, collector: AfterstateCollector) -> Trajectories:
        """One batch of games plays its part of the rollout, with the weights that the last update left."""
        envs = collector.envs * len(self.collectors)
        steps = math.ceil(self.within_budget(self.config.rollout) / envs)
        lookahead = Lookahead(self.run.network, collector.game, self.config.outcomes)
        return collector.collect(lookahead, self.choose, steps)

    def choose(self, games: SeatedGames, rows: Indices, action_values: Values) -> tuple[Indices, Indices]:
        """The actions to play, and those whose values are the targets: as in Q-learning, the best."""
        config = self.config
        targets = action_values.argmax(axis=1)
        actions = targets.copy()
        for_teaching, for_exploring = games.rng.random((2, len(rows)))

        # Boltzmann exploration, by the Gumbel-max trick.
        exploring = for_exploring < config.exploration
        values = action_values[exploring]
        noisy = log_odds(values) / config.temperature + games.rng.gumbel(size=values.shape)
        actions[exploring] = np.where(values >= 0, noisy, -np.inf).argmax(axis=1)

        # At first the values are those of the teacher's play. Later its moves only lead to other positions.
        taught = for_teaching < (1 - self.progress / config.teacher_share if config.teacher_share else 0)
        asked = taught | (for_exploring > 1 - config.teacher_exploration * (1 - self.progress))
        if asked.any():
            actions[asked] = games.teachers_actions(rows[asked])
            targets[taught] = actions[taught]
        return actions, targets

    def lambda_returns(self, trajectories: Trajectories) -> Values:
        """G(t) = E[V(t+1)] + lambda * (G(t+1) - V(t+1)).

        The usual return has the V(t+1) that came about in place of its mean. The two differ by the luck.
        """
        returns = np.where(trajectories.complete[..., None], trajectories.expected, trajectories.values)
        for now in reversed(range(returns.shape[1] - 1)):
            later_error = returns[:, now + 1] - trajectories.values[:, now + 1]
            returns[:, now] += self.config.td_lambda * trajectories.continues[:, now, None] * later_error
        return returns

    def learn(self, rollout: Sequence[Trajectories]) -> dict[str, float]:
        """Fits the network to a rollout's returns."""
        config = self.config
        returns = [self.lambda_returns(each) for each in rollout]
        logged: dict[str, list[float]] = {}
        for batch in value_minibatches(rollout, returns, config.batch_size, config.epochs, self.rng):
            loss, figures = self.td_loss(batch)
            self.optimize(loss, max_grad_norm=None)
            for name, value in figures.items():
                logged.setdefault(name, []).append(value.item())
        return {name: sum(values) / len(values) for name, values in logged.items()}

    def td_loss(self, batch: ValueBatch) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss, and figures to log."""
        returns = torch.as_tensor(batch.returns, device=self.device)
        is_next = torch.as_tensor(batch.is_next, device=self.device)
        logits = self.policy.value_logits(batch.inputs)[:, : returns.shape[1]]
        errors = (logits.detach().sigmoid() - returns).nan_to_num()

        # This has the gradient of the cross-entropy. A return may lie outside 0 to 1, and is not clipped,
        # which would bias the values.
        value_loss = (errors * logits).mean()
        # Choices hang on small differences between like positions, which share most of their error. So the
        # error in each step's change of value counts extra, as in Baird's residual gradient.
        step_errors = errors.diff(dim=0) * is_next[:, None]
        difference_loss = (step_errors * logits.diff(dim=0)).sum() / logits.numel()
        loss = value_loss + self.config.difference_weight * difference_loss

        return loss, {
            "value_error": errors.square().mean().sqrt(),
            "step_error": (step_errors.square().sum() / logits.numel()).sqrt(),
            "mean_return": returns[:, 0].mean(),
        }

    def prepare(self) -> None:
        self.collectors  # noqa: B018

    @cached_property
    def collectors(self) -> list[AfterstateCollector]:
        """The batches of games that the threads share."""
        return afterstate_collectors(self.run)
