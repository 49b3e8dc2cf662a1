"""SuperSuit's observation wrappers on the PettingZoo envs."""

import platform
import sys

import numpy as np
import pytest

import jpenv

from ..adapters.cases import replayed_return, short_game

if sys.version_info >= (3, 13) or platform.machine() == "aarch64":
    pytest.skip("the test extra has no SuperSuit for this platform", allow_module_level=True)

import supersuit

WRAPPERS = {
    "agent_indicator": supersuit.agent_indicator_v0,
    "delay": lambda env: supersuit.delay_observations_v0(env, 1),
    "dtype": lambda env: supersuit.dtype_v0(env, np.float64),
    "flatten": supersuit.flatten_v0,
    "frame_stack": lambda env: supersuit.frame_stack_v1(env, 2),
    "max": lambda env: supersuit.max_observation_v0(env, 2),
    "normalize": supersuit.normalize_obs_v0,
    "pad": supersuit.pad_observations_v0,
    "reshape": lambda env: supersuit.reshape_v0(env, (25, env.observation_space("player_0").shape[-1])),
}
PLAIN = {"dtype": "float32", "mask_in_observation": False}
GAME = {"name": "parts", "observation": "planes"}


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_whole_game_in_turns_keeps_its_masks_and_rewards(wrapper):
    inner = jpenv.env(short_game(**GAME), **PLAIN)
    env = WRAPPERS[wrapper](inner)
    env.reset(seed=0)
    returns = dict.fromkeys(env.possible_agents, 0.0)
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, info = env.last()
        returns[agent] += reward
        assert seen.shape == env.observation_space(agent).shape
        env.step(None if terminated or truncated else int(info["action_mask"].argmax()))
    assert inner.position.terminated
    assert list(returns.values()) == pytest.approx(replayed_return(inner.game, 0, inner.position))


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_whole_game_in_parallel_keeps_its_masks_and_rewards(wrapper):
    inner = jpenv.parallel_env(short_game(**GAME), **PLAIN)
    env = WRAPPERS[wrapper](inner)
    infos = env.reset(seed=0)[1]
    returns = np.zeros(3)
    while env.agents:
        actions = {agent: int(infos[agent]["action_mask"].argmax()) for agent in env.agents}
        seen, rewards, _, _, infos = env.step(actions)
        returns += [rewards[agent] for agent in env.possible_agents]
        assert seen["player_0"].shape == env.observation_space("player_0").shape
    assert inner.position.terminated
    assert returns == pytest.approx(replayed_return(inner.game, 0, inner.position))


def test_normalizing_keeps_the_fractions():
    inner = jpenv.env(short_game("world"), **PLAIN)
    env = supersuit.normalize_obs_v0(inner)
    env.reset(seed=0)
    space = inner.game.encoder().space
    assert env.last()[0] == pytest.approx((inner.position.observe() - space.low) / (space.high - space.low))
