"""TorchRL's PPO on the Gymnasium vector env, with the mask in the observation.

python examples/torchrl_ppo.py --steps 40000
"""

import gymnasium
import numpy as np
import torch
import typer
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import jpenv
import jpenv_agents

GAME = jpenv.game("parts", components="mini", reward="score")
NUM_ENVS = 32
FRAMES = 1024
MINIBATCH = 256


def with_mask(view: jpenv.View) -> dict[str, np.ndarray]:
    return {"features": np.log1p(view.observe("flat"), dtype=np.float32), "mask": view.action_mask}


class Logits(nn.Sequential):
    def forward(self, features: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return super().forward(features), mask.bool()


def layers(outputs: int) -> list[nn.Module]:
    return [nn.Linear(GAME.encoder().space.shape[0], 64), nn.LayerNorm(64), nn.ReLU(), nn.Linear(64, outputs)]


def main(steps: int = 40_000, games: int = 200, seed: int = 0) -> None:
    torch.manual_seed(seed)
    # TorchRL refuses next-step autoreset, and plays one unmasked action when it wraps an env.
    settings = {"autoreset_mode": "SameStep", "on_illegal": "random"}
    envs = gymnasium.make_vec(
        "jpenv/JurassicParts-v0", NUM_ENVS, game=GAME, observation=with_mask, **settings
    )
    env = GymWrapper(envs, categorical_action_encoding=True)
    env.set_seed(seed)
    logits = Logits(*layers(GAME.num_actions))
    actor = ProbabilisticActor(
        TensorDictModule(logits, in_keys=["features", "mask"], out_keys=["logits", "legal"]),
        in_keys={"logits": "logits", "mask": "legal"},
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = ValueOperator(nn.Sequential(*layers(1)), in_keys=["features"])
    estimate = GAE(gamma=0.95, lmbda=0.8, value_network=critic)
    loss = ClipPPOLoss(actor, critic, normalize_advantage=True)
    optimiser = torch.optim.Adam(loss.parameters(), lr=1e-3)
    collector = Collector(env, actor, frames_per_batch=FRAMES, total_frames=-(-steps // FRAMES) * FRAMES)
    for rollout in collector:
        with torch.no_grad():
            frames = estimate(rollout).reshape(-1)
        for rows in torch.cat([torch.randperm(FRAMES) for _ in range(3)]).split(MINIBATCH):
            parts = loss(frames[rows])
            optimiser.zero_grad()
            (parts["loss_objective"] + parts["loss_critic"] + parts["loss_entropy"]).backward()
            optimiser.step()
    collector.shutdown()

    def torchrl(view: jpenv.View) -> int:
        values, legal = logits(*map(torch.as_tensor, with_mask(view).values()))
        return int(values.masked_fill(~legal, -torch.inf).argmax())

    print(jpenv_agents.evaluate(GAME, [torchrl, "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
