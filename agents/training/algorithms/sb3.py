"""Stock MaskablePPO from sb3-contrib, on `jpenv.sb3_env`. Its loss is in `MaskablePPO.train`."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from pydantic import Field, field_validator
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper
from torch import nn
from torch.optim import Optimizer

import jpenv
from jpenv import OpponentPool, OptionError

from ...networks.base import ModuleSpec
from ...networks.sb3_policy import policy_class, with_classes
from ...players.learned import NetworkPlayer
from ..algorithm import Algorithm
from ..rollouts.self_play import Opponents, deal_keys
from ..runs.config import Optimizer as OptimizerName
from ..runs.config import TrainConfig

Schedule = Callable[[float], float]
_SCHEDULED = ("learning_rate", "clip_range", "clip_range_vf")
_PASSED_ON = (
    "batch_size",
    "gamma",
    "gae_lambda",
    "normalize_advantage",
    "ent_coef",
    "vf_coef",
    "max_grad_norm",
    "target_kl",
)


class SB3Config(TrainConfig):
    """MaskablePPO's own keyword arguments, with its own defaults."""

    learning_rate: float | Schedule = 3e-4  # type: ignore[assignment]
    n_steps: int = Field(2048, ge=1, le=10**7)
    batch_size: int = Field(64, ge=2, le=10**6)
    n_epochs: int = Field(10, ge=1, le=100)
    gamma: float = Field(0.99, ge=0, le=1)
    gae_lambda: float = Field(0.95, ge=0, le=1)
    clip_range: float | Schedule = 0.2
    clip_range_vf: float | Schedule | None = None
    normalize_advantage: bool = True
    ent_coef: float = Field(0.0, ge=0)
    vf_coef: float = Field(0.5, ge=0)
    max_grad_norm: float = Field(0.5, gt=0)
    target_kl: float | None = Field(None, gt=0)
    policy_kwargs: dict[str, Any] = Field(default_factory=dict)

    optimizer: OptimizerName = "adam"
    envs: int = Field(8, ge=1, le=100_000)
    # If given, these two of the shared keys take the place of `n_steps` and `n_epochs`.
    rollout: int | None = Field(None, ge=64, le=10**7)  # type: ignore[assignment]
    epochs: int | None = Field(None, ge=1, le=100)  # type: ignore[assignment]

    @field_validator(*_SCHEDULED)
    @classmethod
    def _above_zero(cls, value: Any) -> Any:
        if isinstance(value, float) and value <= 0:
            raise ValueError(f"{value} is not valid; give a number above 0, or a schedule")
        return value

    @field_validator("policy_kwargs")
    @classmethod
    def _name_the_activation(cls, kwargs: dict[str, Any]) -> dict[str, Any]:
        """So that the agent's file can hold it."""
        name = getattr(kwargs.get("activation_fn"), "__name__", "")
        is_torchs = name and getattr(nn, name, None) is kwargs["activation_fn"]
        return {**kwargs, "activation_fn": name} if is_torchs else kwargs

    def default_network(self) -> str:
        return "sb3"

    def unused_keys(self) -> set[str]:
        replaced = {"n_steps": self.rollout, "n_epochs": self.epochs}
        return {"sampled_actions", "network_kwargs", *(key for key in replaced if replaced[key])}

    def module_spec(self) -> ModuleSpec:
        kwargs = {key: value for key, value in self.policy_kwargs.items() if not key.startswith("optimizer_")}
        return ModuleSpec("sb3", kwargs, self.observation)

    def check(self) -> None:
        super().check()
        if self.network not in (None, "sb3"):
            raise OptionError("network: the algorithm sb3 builds its own; shape it with policy_kwargs")
        if len(self.games()) > 1 or self.teacher is not None:
            raise OptionError("the algorithm sb3 takes no variants and no teacher; ppo takes both")
        if self.optimizer != "adam":
            raise OptionError("optimizer: the algorithm sb3 builds its own; name its class in policy_kwargs")
        if isinstance(self.observation, list | tuple):
            raise OptionError("observation: the algorithm sb3 reads one encoder")


class SB3(Algorithm):
    """The learner has one seat, and in self-play the others get its latest snapshot.

    In a cooperative game without partners, it plays every seat.
    """

    Config = SB3Config
    config: SB3Config

    def make_optimizer(self) -> Optimizer:
        """Builds the model, which has an optimiser of its own."""
        run = self.run
        config = self.config
        game = config.games()[0]
        self.latest = NetworkPlayer(game, run.network, sample=True)
        self.opponents = Opponents(run, game)
        shares = self.opponents.shares()
        pool = OpponentPool([self.latest, *self.opponents.agents], [max(1 - sum(shares), 0), *shares])
        env = jpenv.sb3_env(
            game,
            config.envs,
            opponents=None if game.cooperative and not any(shares) else pool,
            observation=config.observation or "flat",
            seed=deal_keys(run, 1)[0],
            threads=self.threads,
            dtype=None,
        )
        self.env = _TrainingReward(env, config.dense_weight, config.outcome_weight)
        self.model = MaskablePPO(
            policy_class(env.observation_space),
            self.env,
            n_steps=math.ceil(config.rollout / config.envs) if config.rollout else config.n_steps,
            n_epochs=config.epochs or config.n_epochs,
            policy_kwargs=with_classes(config.policy_kwargs),
            device=self.device,
            **{key: getattr(config, key) for key in _PASSED_ON},
            **{key: self._over_the_run(getattr(config, key)) for key in _SCHEDULED},
        )
        self.model.set_logger(Logger(None, []))
        # From here on, the trainer saves and snapshots the policy that SB3 trains.
        self.model.policy.load_state_dict(self.module.get_submodule("policy").state_dict())
        self.module.policy = self.model.policy
        return self.model.policy.optimizer

    def prepare(self) -> None:
        """Nothing to do: the env is built already, and needs no collector."""

    def update(self) -> dict[str, float]:
        self.latest.network = self.run.network
        self.opponents.refresh()
        envs = self.env.num_envs
        steps = math.ceil(self.within_budget(self.model.n_steps * envs) / envs)
        # A minibatch of one would have no deviation to normalise by.
        steps += steps * envs % self.config.batch_size == 1
        self.model.n_steps = self.model.rollout_buffer.buffer_size = steps
        decisions = steps * envs
        games_before = self.env.games
        with _numpy_seeded(int(self.rng.integers(2**32))):
            self.model.learn(decisions, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
        self.count(decisions, self.env.games - games_before)
        logged = self.model.logger.name_to_value
        return {name.removeprefix("train/"): float(value) for name, value in logged.items()}

    def _over_the_run(self, value: Any) -> Any:
        """SB3 would run a schedule to its end in each call of `learn`."""
        return (lambda _: value(1 - self.progress)) if callable(value) else value


class _TrainingReward(VecEnvWrapper):
    """Mixes the dense reward and the outcome as the recipe says, and counts the games."""

    def __init__(self, env: VecEnv, dense_weight: float, outcome_weight: float) -> None:
        super().__init__(env)
        self.dense_weight = dense_weight
        self.outcome_weight = outcome_weight
        self.games = 0

    def reset(self) -> Any:
        return self.venv.reset()

    def step_wait(self) -> Any:
        observations, dense, done, infos = self.venv.step_wait()
        outcomes = np.array([info["outcome"] for info in infos], np.float32)
        self.games += int(done.sum())
        return observations, self.dense_weight * dense + self.outcome_weight * outcomes, done, infos


@contextmanager
def _numpy_seeded(seed: int) -> Iterator[None]:
    """SB3 shuffles with NumPy's global generator, which the caller gets back as it was."""
    state = np.random.get_state()
    np.random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(state)
