"""Self-play PPO on `jpenv.batch`, in one file. One network plays every seat.

Seats move in no fixed order, so each seat of each game is a trajectory of its own: see `advantages`.

    python examples/self_play_ppo.py --updates 30
"""

import numpy as np
import torch
import typer
from torch import nn
from torch.distributions import Categorical

import jpenv
import jpenv_agents

NUM_ENVS = 64
HORIZON = 64
MINIBATCH = 512
EPOCHS = 2
GAMMA = 0.95
LAMBDA = 0.8
CLIP = 0.2
REWARD_SCALE = 0.2


class Network(nn.Module):
    stateless = True
    uses_history = False

    def __init__(self, game: jpenv.Game) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(game.encoder("flat").space.shape[0], 128), nn.LayerNorm(128))
        self.policy = nn.Linear(128, game.num_actions)
        self.value = nn.Linear(128, 1)

    def forward(self, observation: np.ndarray, mask: np.ndarray) -> tuple[Categorical, torch.Tensor]:
        hidden = self.body(torch.as_tensor(observation).float().log1p()).relu()
        logits = self.policy(hidden).masked_fill(torch.as_tensor(mask) == 0, -1e9)
        return Categorical(logits=logits), self.value(hidden).squeeze(-1)

    @torch.no_grad()
    def act(self, view: jpenv.View) -> int:
        return int(self(view.observation, view.action_mask)[0].mode)


def advantages(
    seat: np.ndarray, value: np.ndarray, reward: np.ndarray, terminated: np.ndarray, truncated: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """GAE by seat. Arrays are (steps, games); `reward` is (steps, games, players).

    A decision earns all that its seat gets up to that seat's next decision. Where the rollout or the game
    is cut off before then, it only lends its value to the one before, and is not `usable` itself.
    """
    games = np.arange(seat.shape[1])
    earned, next_value, next_advantage = np.zeros((3, *reward.shape[1:]))
    has_next = np.zeros(reward.shape[1:], bool)
    advantage = np.zeros(seat.shape)
    usable = np.zeros(seat.shape, bool)
    for t in reversed(range(len(seat))):
        ended = terminated[t] | truncated[t]
        mover = (games, seat[t])
        earned[ended] = next_value[ended] = next_advantage[ended] = 0
        has_next[ended] = terminated[t, ended, None]
        earned += reward[t]
        target = earned[mover] + GAMMA * (next_value[mover] + LAMBDA * next_advantage[mover])
        usable[t] = has_next[mover]
        advantage[t] = has_next[mover] * (target - value[t])
        earned[mover] = 0
        next_value[mover] = value[t]
        next_advantage[mover] = advantage[t]
        has_next[mover] = True
    return advantage, usable


@torch.no_grad()
def collect(network: Network, batch: jpenv.Batch) -> list[np.ndarray]:
    decisions = []
    results = []
    step = batch.current()
    for _ in range(HORIZON):
        policy, value = network(step.observation, step.action_mask)
        action = policy.sample()
        seat = step.seat
        decisions.append(
            (step.observation, step.action_mask, action.numpy(), policy.log_prob(action).numpy())
        )
        step = batch.step(action.numpy())
        results.append((seat, value.numpy(), step.reward * REWARD_SCALE, step.terminated, step.truncated))
    seat, value, *rest = map(np.stack, zip(*results, strict=True))
    advantage, usable = advantages(seat, value, *rest)
    columns = (*map(np.stack, zip(*decisions, strict=True)), advantage, advantage + value)
    return [column[usable] for column in columns]


def update(network: Network, optimiser: torch.optim.Optimizer, columns: list[np.ndarray]) -> None:
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(columns[0])).chunk(len(columns[0]) // MINIBATCH + 1):
            observation, mask, action, old, advantage, target = (torch.as_tensor(c)[rows] for c in columns)
            policy, value = network(observation, mask)
            advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
            ratio = (policy.log_prob(action) - old).exp()
            gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
            loss = (0.5 * (value - target) ** 2 - gain - 0.01 * policy.entropy()).mean()
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimiser.step()


def main(updates: int = 30, players: int = 2, games: int = 200, seed: int = 0) -> None:
    torch.manual_seed(seed)
    game = jpenv.game("parts", players=players, components="mini", reward="score")
    batch = jpenv.batch(game, NUM_ENVS)
    network = Network(game)
    batch.reset(seed=seed)
    optimiser = torch.optim.Adam(network.parameters(), lr=1e-3)
    for _ in range(updates):
        update(network, optimiser, collect(network, batch))
    print(jpenv_agents.evaluate(game, [network, "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
