"""RLlib's multi-agent PPO with masks, on the PettingZoo env. One policy plays every seat.

python examples/rllib_self_play.py
python examples/rllib_self_play.py --address auto --env-runners 32      # on a cluster
"""

import ray
import torch
import typer
from local_ray import local_ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune.registry import register_env
from torch import nn

import jpenv
import jpenv_agents

GAME = jpenv.game("parts", components="mini", reward="score")


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self) -> None:
        size = self.observation_space["observation"].shape[0]
        self.policy, self.value = (
            nn.Sequential(nn.Linear(size, 64), nn.LayerNorm(64), nn.ReLU(), nn.Linear(64, outputs))
            for outputs in (int(self.action_space.n), 1)
        )

    def _forward(self, batch: dict, **kwargs: object) -> dict:
        logits = self.policy(batch[Columns.OBS]["observation"].log1p())
        return {Columns.ACTION_DIST_INPUTS: logits.masked_fill(batch[Columns.OBS]["action_mask"] == 0, -1e9)}

    def compute_values(self, batch: dict, embeddings: object = None) -> torch.Tensor:
        return self.value(batch[Columns.OBS]["observation"].log1p()).squeeze(-1)


def train(iterations: int, env_runners: int, seed: int) -> MaskedModule:
    # RLlib's check of an env plays unmasked actions. The policy never does.
    register_env("jpenv", lambda config: PettingZooEnv(jpenv.env(GAME, on_illegal="random")))
    algorithm = (
        PPOConfig()
        .environment("jpenv")
        .env_runners(num_env_runners=env_runners, num_envs_per_env_runner=16, batch_mode="complete_episodes")
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
        .training(train_batch_size_per_learner=2000, minibatch_size=256, num_epochs=3, lr=1e-3)
        .training(gamma=0.95, lambda_=0.8, vf_clip_param=100.0, use_kl_loss=False)
        .debugging(seed=seed)
        .build_algo()
    )
    for _ in range(iterations):
        steps = algorithm.train()["env_runners"]["num_env_steps_sampled_lifetime"]
        print(f"{steps:.0f} steps")
    module = algorithm.get_module("shared")
    algorithm.stop()
    return module


def main(
    iterations: int = 12, env_runners: int = 1, address: str = "", games: int = 400, seed: int = 0
) -> None:
    with ray.init(address) if address else local_ray(cpus=env_runners + 1):
        module = train(iterations, env_runners, seed)

    def rllib(view: jpenv.View) -> int:
        seen = {
            "observation": torch.as_tensor(view.observation, dtype=torch.float32),
            "action_mask": torch.as_tensor(view.action_mask),
        }
        return int(module.forward_inference({Columns.OBS: seen})[Columns.ACTION_DIST_INPUTS].argmax())

    print(jpenv_agents.evaluate(GAME, [rllib, "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
