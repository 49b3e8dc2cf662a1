"""Clones a player from a dataset of its games: behaviour cloning on the `actions` observation."""

import tempfile
from pathlib import Path

import numpy as np
import torch
import typer
from torch import nn

import jpenv
import jpenv_agents


class Clone(nn.Module):
    """It scores each action from that action's row of the observation."""

    observation = "actions"

    def __init__(self, columns: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(columns, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, observation: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        logits = torch.full(mask.shape, -torch.inf)
        logits[mask] = self.score(torch.asinh(observation[mask].float())).squeeze(1)
        return logits

    @torch.no_grad()
    def act(self, view: jpenv.View) -> int:
        return int(self(torch.tensor(view.observation), torch.tensor(view.action_mask).bool()).argmax())


def clone(path: Path, updates: int) -> Clone:
    with np.load(path) as data:
        observations = torch.from_numpy(data["observation"])
        masks = torch.from_numpy(data["action_mask"]).bool()
        actions = torch.from_numpy(data["action"])
    network = Clone(observations.shape[-1])
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(updates):
        rows = torch.randint(len(actions), (128,))
        loss = nn.functional.cross_entropy(network(observations[rows], masks[rows]), actions[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return network


def main(games: int = 200, updates: int = 1000) -> None:
    torch.manual_seed(0)
    game = jpenv.game("parts", players=2)

    taught = jpenv_agents.evaluate(game, ["heuristic", "heuristic"], games=games, seed=1)
    with tempfile.TemporaryDirectory() as folder:
        taught.save_dataset(Path(folder, "heuristic.npz"), observation="actions")
        network = clone(Path(folder, "heuristic.npz"), updates)

    # Another seed gives deals that are not in the dataset.
    print(jpenv_agents.evaluate(game, {"clone": network, "greedy": "greedy"}, games=games, seed=2))


if __name__ == "__main__":
    typer.run(main)
