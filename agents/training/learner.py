"""sb3-contrib's MaskablePPO, updating on the arena's experience instead of a VecEnv's."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples
from stable_baselines3.common.logger import Logger

from jpenv import OptionError

from ..learned.network import Network
from .config import TrainConfig
from .experience import Experience
from .policy import Observations, ScoringPolicy

# The learning rate and the entropy bonus fall in a straight line to this share of their first values.
_FINAL_SHARE = 0.05
_TAUGHT_RATE = 0.003


class Minibatches:
    """What MaskablePPO reads of a rollout buffer."""

    def __init__(
        self, experience: Experience, config: TrainConfig, device: torch.device, rng: np.random.Generator
    ) -> None:
        usable, advantages, self.returns = experience.finish(config.gamma, config.gae_lambda)
        self.values = np.take_along_axis(experience.values[usable], experience.seats[usable], axis=1)
        self.device = device
        self.rng = rng
        observed = (experience.summaries, experience.rows, experience.offsets, experience.seated)
        log_chances = experience.log_chances[usable]
        if experience.taught:
            log_chances = np.zeros_like(log_chances)
            advantages = np.ones_like(advantages)
        estimates = (self.values, log_chances, advantages, self.returns)
        self.arrays = [*(each[usable] for each in observed), *(each.astype(np.float32) for each in estimates)]

    def get(self, batch_size: int) -> Iterator[MaskableRolloutBufferSamples]:
        order = self.rng.permutation(len(self.returns))
        for chosen in np.array_split(order, max(round(len(order) / batch_size), 1)):
            *observed, values, log_chances, advantages, returns = (
                torch.from_numpy(each.take(chosen, axis=0)).to(self.device) for each in self.arrays
            )
            played = torch.zeros(len(chosen), device=self.device)
            samples: Any = (
                Observations(*observed),
                played,
                values,
                log_chances,
                advantages,
                returns.flatten(),
                None,
            )
            yield MaskableRolloutBufferSamples(*samples)


class Learner(MaskablePPO):
    """The actions that it sees are legal ones only, so the masks are implied."""

    policy: Any
    rollout_buffer: Any
    action_space: Any

    def __init__(self, config: TrainConfig, network: Network, logger: Logger) -> None:
        super().__init__(
            ScoringPolicy,  # type: ignore[arg-type]
            None,  # type: ignore[arg-type]
            learning_rate=lambda left: (
                _faded(left) * (_TAUGHT_RATE if self.policy.imitating else config.learning_rate)
            ),
            batch_size=config.batch_size,
            n_epochs=config.epochs,
            vf_coef=config.value_weight,
            _init_setup_model=False,
        )
        self.config = config
        self.device = checked_device(config.device)
        self.action_space = None
        self.clip_range = lambda left: config.clip_range
        self.policy = ScoringPolicy(network, self.device, config.learning_rate)
        self._setup_lr_schedule()
        self.set_logger(logger)

    def update(self, experience: Experience, progress: float, rng: np.random.Generator) -> Network:
        taught = experience.taught
        share = self.config.teacher_share
        start, end = (0, share) if taught else (share, 1)
        self._current_progress_remaining = left = (end - progress) / (end - start)
        self.policy.imitating = taught
        self.normalize_advantage = not taught
        self.ent_coef = 0 if taught else self.config.entropy_weight * _faded(left)
        self.rollout_buffer = Minibatches(experience, self.config, self.device, rng)
        if len(self.rollout_buffer.returns) > 1:
            self.train()
        return self.policy.network()

    def optimiser_state(self) -> dict[str, NDArray[np.float32]]:
        return {
            f"{name}.{part}": value.detach().cpu().numpy().copy()
            for name, tensor in self.policy.tensors.items()
            for part, value in self.policy.optimizer.state.get(tensor, {}).items()
        }

    def restore_optimiser(self, saved: dict[str, NDArray[np.float32]]) -> None:
        state = self.policy.optimizer.state_dict()
        state["state"] = {
            index: {
                key.rpartition(".")[2]: torch.tensor(saved[key])
                for key in saved
                if key.startswith(f"{name}.")
            }
            for index, name in enumerate(self.policy.tensors)
        }
        self.policy.optimizer.load_state_dict(state)


def _faded(left: float) -> float:
    return _FINAL_SHARE + (1 - _FINAL_SHARE) * left


def checked_device(name: str) -> torch.device:
    """SB3 would fall back to the CPU without a word."""
    try:
        device = torch.device(("cuda" if torch.cuda.is_available() else "cpu") if name == "auto" else name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as fault:
        cause = str(fault).splitlines()[0][:200]
        raise OptionError(f"device: {name!r} cannot be used here ({cause}); give cpu or auto") from None
    return device
