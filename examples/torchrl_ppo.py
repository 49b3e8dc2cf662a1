"""TorchRL's PPO on the Gymnasium vector env, whose infos bring the mask.

python examples/torchrl_ppo.py --steps 40000
"""

import gymnasium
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


class Log1p(nn.Module):
    def forward(self, counts: torch.Tensor) -> torch.Tensor:
        return counts.log1p()


class Logits(nn.Sequential):
    def forward(self, features: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return super().forward(features), mask.bool()


def layers(outputs: int) -> list[nn.Module]:
    size = GAME.encoder().space.shape[0]
    return [Log1p(), nn.Linear(size, 64), nn.LayerNorm(64), nn.ReLU(), nn.Linear(64, outputs)]


def main(steps: int = 40_000, games: int = 200, seed: int = 0) -> None:
    torch.manual_seed(seed)
    # TorchRL refuses next-step autoreset, and plays one unmasked action when it wraps an env.
    settings = {"autoreset_mode": "SameStep", "on_illegal": "random"}
    envs = gymnasium.make_vec("jpenv/JurassicParts-v0", NUM_ENVS, game=GAME, **settings)
    # TorchRL fills unused final observations with zeros, and then holds them to the space's bounds.
    envs.observation_space.low[:] = 0
    env = GymWrapper(envs, categorical_action_encoding=True)
    env.set_seed(seed)
    logits = Logits(*layers(GAME.num_actions))
    actor = ProbabilisticActor(
        TensorDictModule(logits, in_keys=["observation", "action_mask"], out_keys=["logits", "legal"]),
        in_keys={"logits": "logits", "mask": "legal"},
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = ValueOperator(nn.Sequential(*layers(1)), in_keys=["observation"])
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
        values, legal = logits(torch.as_tensor(view.observation).float(), torch.as_tensor(view.action_mask))
        return int(values.masked_fill(~legal, -torch.inf).argmax())

    print(jpenv_agents.evaluate(GAME, [torchrl, "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
