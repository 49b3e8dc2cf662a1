"""Tianshou's DQN on the Gymnasium env, with the mask in the observation, where Tianshou looks for it.

python examples/tianshou_dqn.py --steps 20000
"""

import numpy as np
import torch
import typer
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import jpenv
import jpenv_agents

NUM_ENVS = 8


def with_mask(view: jpenv.View) -> dict[str, np.ndarray]:
    return {"obs": np.log1p(view.observe("flat"), dtype=np.float32), "mask": view.action_mask}


def main(steps: int = 20_000, games: int = 200, seed: int = 0) -> None:
    torch.manual_seed(seed)
    np.random.seed(seed)
    game = jpenv.game("parts", components="mini", reward="score", observation=with_mask)
    envs = DummyVectorEnv([lambda: jpenv.gym_env(game, opponents="random")] * NUM_ENVS)
    envs.seed(seed * NUM_ENVS)
    network = Net(
        state_shape=game.encoder().space["obs"].shape, action_shape=game.num_actions, hidden_sizes=[128]
    )
    policy = DiscreteQLearningPolicy(model=network, action_space=envs.action_space[0], eps_training=0.2)
    optim = AdamOptimizerFactory(lr=1e-3)
    dqn = DQN(policy=policy, optim=optim, gamma=0.9, n_step_return_horizon=3, target_update_freq=100)
    collector = Collector(dqn, envs, VectorReplayBuffer(20_000, NUM_ENVS), exploration_noise=True)
    dqn.run_training(
        OffPolicyTrainerParams(
            training_collector=collector,
            max_epochs=1,
            epoch_num_steps=steps,
            collection_step_num_env_steps=20 * NUM_ENVS,
            update_step_num_gradient_steps_per_sample=0.1,
            show_progress=False,
        )
    )

    def tianshou(view: jpenv.View) -> int:
        return int(policy(Batch(obs=Batch([with_mask(view)]), info=None)).act[0])

    print(jpenv_agents.evaluate(game, [tianshou, "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
