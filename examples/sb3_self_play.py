"""MaskablePPO with a convolutional network on the planes, under VecNormalize, against a pool of itself.

python examples/sb3_self_play.py --steps 30000
"""

from pathlib import Path

import gymnasium
import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

import jpenv
import jpenv_agents

GAME = jpenv.game("parts", components="mini", reward="score", observation="planes")
GENERATIONS = 4


class SlabNet(BaseFeaturesExtractor):
    """SB3's own NatureCNN has kernels that are larger than the slab."""

    def __init__(self, space: gymnasium.spaces.Box, filters: int = 16) -> None:
        channels, rows, columns = space.shape
        super().__init__(space, features_dim=filters * rows * columns)
        self.layers = nn.Sequential(
            nn.Conv2d(channels, filters, kernel_size=1),
            nn.ReLU(),
            nn.Conv2d(filters, filters, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.Flatten(),
        )

    def forward(self, planes: torch.Tensor) -> torch.Tensor:
        return self.layers(planes)


def main(steps: int = 30_000, games: int = 200, out: Path = Path("sb3_self_play")) -> None:
    # In the default int8, SB3 would store most normalised values as 0.
    env = VecNormalize(jpenv.sb3_env(GAME, num_envs=16, channels_first=True), gamma=0.9)
    settings = {"n_steps": 32, "n_epochs": 4, "gamma": 0.9, "seed": 0, "device": "cpu"}
    model = MaskablePPO("CnnPolicy", env, policy_kwargs={"features_extractor_class": SlabNet}, **settings)

    latest = jpenv_agents.load(model, GAME, deterministic=False)
    earlier = ["random"]
    for _ in range(GENERATIONS):
        # Half of the games are against the live model.
        weights = [len(earlier)] + [1] * len(earlier)
        env.set_attr("opponents", jpenv.OpponentPool([latest, *earlier], weights))
        model.learn(steps // GENERATIONS, reset_num_timesteps=False)
        earlier.append(jpenv_agents.load(model, GAME, deterministic=False, snapshot=True))

    out.mkdir(parents=True, exist_ok=True)
    model.save(out / "model.zip")
    env.save(out / "vecnormalize.pkl")
    agent = jpenv_agents.load(
        out / "model.zip", GAME, allow_pickle=True, vecnormalize=out / "vecnormalize.pkl"
    )
    print(jpenv_agents.evaluate(GAME, [agent, "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
