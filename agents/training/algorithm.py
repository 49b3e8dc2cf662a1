"""The base of every training algorithm."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from jpenv.compiled.resources import usable_cores

from .rollouts.buffer import Minibatch, RolloutBuffer
from .rollouts.self_play import RolloutCollector
from .runs.config import TrainConfig
from .runs.run import Run

if TYPE_CHECKING:
    import torch

    from .policies import Evaluation

# More threads than this only slow a small network.
_MOST_THREADS = 4


class Algorithm(ABC):
    """Subclass it and write `update`.

    The trainer calls `update` until the budget is used. It looks after the run folder, checkpoints, resuming,
    the opponent pool and the learning curve.

    Args:
        run: The run to train. A subclass with its own `__init__` passes it on first.

    Attributes:
        Config: A subclass of `TrainConfig` that adds the algorithm's own recipe keys.
        config: The run's recipe, as an instance of that class.
        module: The torch module that is being trained.
        optimizer: What `make_optimizer` returned. Its state is saved and restored.
        progress: The share of the budget that was used before this update, from 0 to 1.
        rng: A NumPy generator that is seeded anew for each update, so that a run repeats.
    """

    Config: ClassVar[type[TrainConfig]] = TrainConfig
    # Whether this update has collected before, so that the weights may have changed since.
    _acted: bool

    def __init__(self, run: Run) -> None:
        from .policies import checked_device, policy_for

        self.run = run
        self.config: Any = run.config
        self.device = checked_device(run.config.device)
        self.threads = threads_for(run.config)
        self.policy = policy_for(run.network, run.config, self.device, self.threads)
        self.module = self.policy.module
        self.progress = run.progress
        self.optimizer = self.make_optimizer()
        self.begin_update()

    @abstractmethod
    def update(self) -> Mapping[str, float] | None:
        """Collects some experience and learns from it. Returns figures by name, which go to TensorBoard."""

    def make_optimizer(self) -> torch.optim.Optimizer:
        """The recipe's `optimizer` at its `learning_rate`, unless a subclass says otherwise."""
        import torch

        from .optimisers import SOAP

        parameters = self.module.parameters()
        rate = self.config.learning_rate
        if self.config.optimizer == "soap":
            return SOAP(parameters, rate)
        fused = self.policy.can_fuse_adam
        return torch.optim.Adam(parameters, rate, (0.9, 0.99), eps=1e-6, foreach=not fused, fused=fused)

    def collect(self, decisions: int | None = None) -> RolloutBuffer:
        """Plays the present policy, by self-play and against the pool, and counts its decisions.

        Args:
            decisions: How many to collect; by default the recipe's `rollout`. The last rollout of a `steps`
                budget is shorter.
        """
        wanted = self.within_budget(decisions or self.config.rollout)
        taught = self.progress < self.config.teacher_share
        capacity = wanted + self.collector.envs
        buffer = RolloutBuffer(capacity, self.run.network.places, self.rng, self.device, taught)
        if self._acted:
            self.policy.snapshot()
        self.policy.begin_rollout()
        self._acted = True
        games = self.collector.collect(self.policy.act, buffer, wanted)
        self.count(buffer.size, games)
        return buffer

    def evaluate(self, batch: Minibatch) -> Evaluation:
        """Runs the network on a minibatch, with gradients.

        Args:
            batch: From `RolloutBuffer.minibatches`.

        Returns:
            `log_prob` of the actions that were played, the policy's `entropy`, and `values`, which has the
            shape of `batch.returns`.
        """
        return self.policy.evaluate(batch)

    def optimize(self, loss: torch.Tensor, max_grad_norm: float | None = 0.5) -> None:
        """Takes one step of the optimiser.

        Args:
            loss: The scalar to lower.
            max_grad_norm: The gradient is scaled down to this norm; None leaves it as it is.
        """
        import torch

        self.optimizer.zero_grad()
        loss.backward()
        if max_grad_norm is not None:
            torch.nn.utils.clip_grad_norm_(self.module.parameters(), max_grad_norm)
        self.optimizer.step()

    def set_learning_rate(self, rate: float) -> None:
        """Sets the optimiser's learning rate.

        Args:
            rate: For the steps from now on.
        """
        for group in self.optimizer.param_groups:
            group["lr"] = rate

    def count(self, decisions: int, games: int = 0) -> None:
        """Counts experience toward the budget. Call it if you gather that yourself, without `collect`.

        Args:
            decisions: How many the learner made.
            games: How many ended.
        """
        self.run.steps += int(decisions)
        self.run.games += int(games)

    def state_dict(self) -> Mapping[str, torch.Tensor]:
        """Tensors to save beside the network and the optimiser, such as those of a target network."""
        return {}

    def load_state_dict(self, state: Mapping[str, torch.Tensor]) -> None:  # noqa: B027
        """Called when a run resumes.

        Args:
            state: What `state_dict` returned at the last save.
        """

    def within_budget(self, decisions: int) -> int:
        """The decisions asked for, or as many as a `steps` budget has left."""
        left = decisions if self.config.steps is None else self.config.steps - self.run.steps
        return max(min(decisions, left), 1)

    def prepare(self) -> None:
        """Builds whatever could refuse the recipe, before the run's folder is made."""
        self.collector  # noqa: B018

    def finish(self) -> None:  # noqa: B027
        """Called after the last `update`, to learn from any experience that has not been used yet."""

    def close(self) -> None:  # noqa: B027
        """Ends whatever `prepare` started."""

    def begin_update(self) -> None:
        """The trainer calls this before each `update`."""
        self.progress = self.run.progress
        self.rng = np.random.default_rng([self.config.seed, self.run.updates])
        self._acted = False

    @cached_property
    def collector(self) -> RolloutCollector:
        """The games that `collect` plays."""
        return RolloutCollector(self.run)


def threads_for(config: TrainConfig) -> int:
    """The recipe's `threads`, or else as many as are worth using here."""
    return config.threads or min(usable_cores(), _MOST_THREADS)
