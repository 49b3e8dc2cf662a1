"""RLlib, Tianshou and TorchRL, which `make test-examples` installs."""

import subprocess
import sys

import gymnasium
import pytest

import jpenv

from ..adapters.cases import both_games, short_game
from .reports import EXAMPLES, lowest_win_rate

pytestmark = pytest.mark.examples_env


@pytest.mark.parametrize(
    ("command", "at_least"),
    [
        ("rllib_self_play.py", 0.6),
        ("torchrl_ppo.py --steps 12000 --games 100", 0.5),
        ("tianshou_dqn.py --steps 6000 --games 200", 0.5),
    ],
)
def test_the_example_ends_clearly_above_random(tmp_path, command, at_least):
    script, *arguments = command.split()
    done = subprocess.run(
        [sys.executable, EXAMPLES / script, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    print(done.stdout)
    assert lowest_win_rate(done.stdout) > at_least


@both_games
def test_tianshou_collects_whole_games_from_the_pettingzoo_env(name):
    from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
    from tianshou.algorithm.random import MARLRandomDiscreteMaskedOffPolicyAlgorithm as Random
    from tianshou.data import Collector, ReplayBuffer
    from tianshou.env import DummyVectorEnv, PettingZooEnv

    env = PettingZooEnv(jpenv.env(short_game(name, reward="outcome")))
    team = MultiAgentOffPolicyAlgorithm(algorithms=[Random(env.action_space) for _ in env.agents], env=env)
    collector = Collector(team, DummyVectorEnv([lambda: env]), ReplayBuffer(5000))
    collector.reset(gym_reset_kwargs={"seed": 0})
    returns = collector.collect(n_episode=2).returns
    assert returns.shape == (2, 3) and returns.any()


@both_games
@pytest.mark.parametrize("build", [jpenv.env, jpenv.parallel_env])
def test_torchrl_rolls_out_the_pettingzoo_envs(name, build):
    from torchrl.envs import PettingZooWrapper
    from torchrl.envs.utils import check_env_specs

    inner = build(short_game(name, capped=True))
    env = PettingZooWrapper(inner, use_mask=True, return_state=True, seed=0)

    def first_legal(tensordict):
        return tensordict.set(("player", "action"), tensordict["player", "action_mask"].byte().argmax(-1))

    # In a Parallel env TorchRL's own random policy fails on the empty masks of the seats that wait.
    if not env.parallel:
        check_env_specs(env)
    rollout = env.rollout(500, first_legal if env.parallel else None)
    assert rollout["next", "truncated"][-1] and len(rollout) == len(inner.position.history)


@both_games
def test_torchrl_gets_the_masks_of_the_vector_env_across_autoresets(name):
    from torchrl.envs import GymWrapper

    settings = {"autoreset_mode": "SameStep", "on_illegal": "random", "max_episode_steps": 5}
    envs = gymnasium.make_vec(f"jpenv/Jurassic{name.title()}-v0", 3, dtype="float32", **settings)
    envs.observation_space.low[:] = 0
    env = GymWrapper(envs, categorical_action_encoding=True)

    def last_legal(tensordict):
        return tensordict.set("action", tensordict["action_mask"].cumsum(-1).argmax(-1))

    rollout = env.rollout(22, last_legal, break_when_any_done=False)
    assert rollout["next", "truncated"].sum() == 12
    assert not rollout["next", "illegal_action"].any()
