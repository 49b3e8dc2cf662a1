import copy
import pickle
import random

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

import jpenv
import jpenv_agents

from .cases import (
    assert_same,
    both_games,
    every_count,
    illegal,
    legal_in_each,
    midgame,
    positions,
    scribble,
    short_game,
)

TINY = {"policy_kwargs": {"net_arch": [8]}, "device": "cpu", "seed": 0}


def with_mask(view):
    return {"start": view.observe("flat")[:9], "mask": view.action_mask}


def plain(observations):
    return dict(observations) if isinstance(observations, dict) else observations


@every_count
@pytest.mark.filterwarnings("error")
def test_sb3s_checker_passes(name, options):
    check_env(jpenv.gym_env(name, on_illegal="random", **options))


@both_games
@pytest.mark.parametrize(
    ("capped", "options"),
    [
        (False, {}),
        (True, {}),
        (True, {"max_episode_steps": 3, "dtype": "float32", "mask_in_observation": True}),
    ],
)
def test_it_matches_sb3s_own_vec_env(name, capped, options):
    game = short_game(name, capped)
    rng = np.random.default_rng(0)
    options = {"on_illegal": "random", **options}
    ours = jpenv.sb3_env(game, 3, seed=[5, 6, 7], **options)
    theirs = DummyVecEnv([lambda: Monitor(jpenv.gym_env(game, **options))] * 3)
    assert ours.observation_space == theirs.observation_space
    theirs.seed(5)
    assert_same(ours.reset(), plain(theirs.reset()))
    endings = []
    while len(endings) < 4:
        masks = get_action_masks(ours)
        assert masks.any(axis=1).all()
        assert_same(masks, get_action_masks(theirs))
        actions = np.where(rng.random(3) < 0.1, 0, legal_in_each(masks, rng))
        returned = ours.step(actions)
        expected = theirs.step(actions)
        for row in np.flatnonzero(expected[2]):
            endings.append(expected[3][row]["TimeLimit.truncated"])
            # SB3's own leaves the ended game's mask beside the new game's observation.
            expected[3][row] |= {key: theirs.reset_infos[row][key] for key in ("action_mask", "seat")}
            del expected[3][row]["episode"]["t"]
        assert_same(returned, (plain(expected[0]), *expected[1:]))
        assert_same(ours.reset_infos, theirs.reset_infos)
        assert_same(np.stack([info["action_mask"] for info in returned[3]]), ours.action_masks())
        scribble(returned)
    assert set(endings) == {capped}


@both_games
def test_a_refused_step_changes_nothing_and_a_copy_plays_on_alike(name):
    env = jpenv.sb3_env(short_game(name, capped=True), 2, seed=0)
    rng = np.random.default_rng(0)
    env.reset()
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    with pytest.raises(jpenv.IllegalActionError, match="slot 1"):
        env.step(np.array([env.action_masks()[0].argmax(), illegal(env.action_masks()[1])]))
    assert_same(twins[0].action_masks(), env.action_masks())
    for each in (env, *twins):
        each.seed(1)
        each.reset()
    kept = []
    expected = []
    for _ in range(30):
        actions = legal_in_each(env.action_masks(), rng)
        kept.append(env.step(actions))
        expected.append(copy.deepcopy(twins[0].step(actions)))
        assert_same(twins[1].step(actions), kept[-1])
    assert_same(kept, expected)


def test_nearby_seeds_share_no_game_and_options_set_a_position():
    game = short_game("parts")
    start = midgame(game)
    envs = [jpenv.sb3_env(game, 4, seat=start.seat, seed=seed, render_mode="ansi") for seed in (0, 1)]
    assert len(np.unique(np.concatenate([env.reset() for env in envs]), axis=0)) == 8
    envs[0].set_options([{}, {"position": start}, {}, {}])
    assert [np.array_equal(row, start.observe()) for row in envs[0].reset()] == [False, True, False, False]
    assert start.render(start.seat) in envs[0].render()


@pytest.mark.parametrize(
    ("name", "observation", "policy"),
    [
        ("parts", "flat", "MlpPolicy"),
        ("world", "flat", "MlpPolicy"),
        ("parts", with_mask, "MultiInputPolicy"),
    ],
)
def test_maskable_ppo_trains_and_evaluates_without_an_illegal_action(name, observation, policy):
    env = VecMonitor(jpenv.sb3_env(short_game(name, capped=True, observation=observation), 8))
    assert is_masking_supported(env)
    model = MaskablePPO(policy, env, n_steps=32, n_epochs=1, **TINY).learn(256)
    assert model.ep_info_buffer
    assert len(evaluate_policy(model, env, n_eval_episodes=8, return_episode_rewards=True)[0]) == 8


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    model = MaskablePPO("MlpPolicy", jpenv.sb3_env(short_game("parts")), **TINY)
    path = tmp_path_factory.mktemp("sb3") / "model.zip"
    model.save(path)
    return model, path


@pytest.mark.parametrize("query", ["", "?allow_pickle=false", "?allow_pickle=no"])
def test_a_zip_is_not_even_read_without_the_flag(tmp_path, query):
    (tmp_path / "model.zip").write_text("no zip")
    with pytest.raises(jpenv.FileError, match="can run any code.*allow_pickle=true"):
        jpenv_agents.load(f"{tmp_path / 'model.zip'}{query}", "parts")


def test_a_zip_plays_as_sb3_would_and_leaves_the_global_generators_alone(saved):
    def generators():
        return random.getstate(), np.random.get_state(), torch.get_rng_state().numpy()

    model, path = saved
    game = short_game("parts")
    random.random(), np.random.random(), torch.rand(1)
    before = generators()
    best = jpenv_agents.load(f"{path}?allow_pickle=true", game)
    sampling = jpenv_agents.load(path, game, allow_pickle=True, deterministic=False)
    for position in positions(game):
        if not position.done:
            mask = position.action_mask()
            assert best.act(position.view()) == model.predict(position.observe(), None, None, True, mask)[0]
    drawn = [sampling.act(game.start(0).view(seed=seed % 10)) for seed in range(20)]
    assert drawn[:10] == drawn[10:] and len(set(drawn)) > 3
    assert_same(generators(), before)


@pytest.mark.parametrize(("algorithm", "options"), [(PPO, {}), (DQN, {"buffer_size": 1})])
def test_a_model_trained_without_masks_plays_legal_moves(tmp_path, algorithm, options):
    game = short_game("world", capped=True)
    algorithm("MlpPolicy", jpenv.sb3_env(game), **TINY, **options).save(tmp_path / "model.zip")
    agent = jpenv_agents.load(tmp_path / "model.zip", game, allow_pickle=True)
    position = game.start(0)
    while not position.done:
        position.apply(agent.act(position.view()))
    assert position.truncated


def test_a_zip_that_cannot_play_says_why(saved, tmp_path):
    game = short_game("parts")
    (tmp_path / "broken.zip").write_bytes(saved[1].read_bytes()[:500])
    lstm = {"policy_kwargs": {"lstm_hidden_size": 2}, "device": "cpu"}
    RecurrentPPO("MlpLstmPolicy", jpenv.sb3_env(game), **lstm).save(tmp_path / "recurrent.zip")
    for path, played, cause in (
        (saved[1], "parts", "shape"),
        (saved[1], "world", "shape"),
        (tmp_path / "broken.zip", game, "cannot be read"),
        (tmp_path / "recurrent.zip", game, "cannot play"),
    ):
        with pytest.raises(jpenv.FileError, match=cause):
            jpenv_agents.load(path, played, allow_pickle=True)
