"""An SB3 model plays as it did in training, or is refused with the cause."""

import copy
import pickle
import warnings

import numpy as np
import pytest
import torch
from gymnasium import wrappers
from sb3_contrib import MaskablePPO
from sb3_contrib.common.wrappers import TimeFeatureWrapper
from stable_baselines3 import DQN
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecExtractDictObs, VecFrameStack, VecNormalize

import jpenv
import jpenv_agents

from ..adapters.cases import short_game

TINY = {"policy_kwargs": {"net_arch": [16]}, "device": "cpu", "seed": 0}
FLOATS = {"dtype": "float32"}
PLANES = {"observation": "planes", "channels_first": True, **FLOATS}


def two_player_game(name="parts"):
    return short_game(name, players=2, capped=name == "world")


def scaled(view):
    return np.log1p(view.observation, dtype=np.float32) - 1


def image(view):
    return view.observe("planes")[..., 1:3].astype(np.uint8) * 2


def parts_of(view):
    return {"start": view.observation[:200].astype(np.float32), "mask": view.action_mask}


def native(wrap=lambda env: env, **options):
    return lambda game: wrap(jpenv.sb3_env(game, 4, seat=0, **options))


def single(wrap, **options):
    return lambda game: make_vec_env(lambda: wrap(jpenv.gym_env(game, seat=0, **options)), 4)


def trained(env, folder, algorithm=MaskablePPO):
    """The model, and the options that load it. Its weights are spread, so its inputs decide its moves."""
    policy = "MultiInputPolicy" if hasattr(env.observation_space, "spaces") else "MlpPolicy"
    settings = {"buffer_size": 64} if algorithm is DQN else {"n_steps": 16, "n_epochs": 1}
    model = algorithm(policy, env, **TINY, **settings).learn(64)
    for weights in model.policy.parameters():
        torch.nn.init.normal_(
            weights, std=0.2 * (weights.ndim > 1), generator=torch.Generator().manual_seed(0)
        )
    model.save(folder / "model.zip")
    normalizer = model.get_vec_normalize_env()
    if normalizer is None or not normalizer.norm_obs:
        return model, {}
    normalizer.training = False
    normalizer.save(folder / "statistics.pkl")
    return model, {"vecnormalize": folder / "statistics.pkl"}


def assert_plays_as_trained(model, agents, steps=50):
    """Plays slot 0 of the model's own env, through the end of a game, and asks the agents too."""
    env = model.get_env()
    seen = env.reset()
    starts = True
    played = set()
    for _ in range(steps):
        masks = np.stack(env.env_method("action_masks"))
        actions = model.predict(seen, action_masks=masks, deterministic=True)[0]
        view = env.get_attr("position", 0)[0].view(seed=0)
        for agent in agents:
            if starts and hasattr(agent, "reset"):
                agent.reset(view)
            assert agent.act(view) == actions[0]
        played.add(actions[0])
        seen, _, dones, _ = env.step(actions)
        starts = dones[0]
    assert len(played) > 5


CASES = {
    "channels first": (native(**PLANES), {}),
    "actions, channels first": (native(observation="actions", channels_first=True), {}),
    "mask": (native(mask_in_observation=True, **PLANES), {}),
    "rewards normalized": (native(lambda env: VecNormalize(env, norm_obs=False)), {}),
    "rewards of a function normalized": (
        native(lambda env: VecNormalize(env, norm_obs=False), observation=scaled),
        {"observation": scaled},
    ),
    "normalized": (native(lambda env: VecNormalize(env, clip_obs=2), **FLOATS), {}),
    "int8 normalized": (native(VecNormalize), {}),
    "function normalized": (native(VecNormalize, observation=scaled), {"observation": scaled}),
    "one key normalized": (
        native(
            lambda env: VecNormalize(env, norm_obs_keys=["observation"]), mask_in_observation=True, **PLANES
        ),
        {},
    ),
    "stacked": (native(lambda env: VecFrameStack(env, 3)), {}),
    "stacked on channels": (native(lambda env: VecFrameStack(env, 2, "first"), **PLANES), {}),
    "stacked with mask": (native(lambda env: VecFrameStack(env, 2), mask_in_observation=True), {}),
    "stacked, then normalized": (native(lambda env: VecNormalize(VecFrameStack(env, 2)), **FLOATS), {}),
    "normalized, then stacked": (native(lambda env: VecFrameStack(VecNormalize(env), 2), **FLOATS), {}),
    "int8 normalized, then stacked": (native(lambda env: VecFrameStack(VecNormalize(env), 2)), {}),
    "transposed": (native(observation=image), {"observation": image}),
    "stacked, then transposed": (
        native(lambda env: VecFrameStack(env, 2), observation=image),
        {"observation": image},
    ),
    "extracted": (
        native(lambda env: VecExtractDictObs(env, "start"), observation=parts_of),
        {"observation": parts_of},
    ),
    "flattened": (single(wrappers.FlattenObservation, **PLANES), {}),
    "cast": (single(lambda env: wrappers.DtypeObservation(env, np.float32)), {}),
}


@pytest.mark.parametrize("case", CASES)
def test_a_zip_and_a_live_model_play_as_in_training(case, tmp_path):
    build, options = CASES[case]
    game = two_player_game()
    model, statistics = trained(build(game), tmp_path)
    if statistics:
        with pytest.raises(jpenv.FileError, match="under VecNormalize.*vecnormalize="):
            jpenv_agents.load(tmp_path / "model.zip", game, allow_pickle=True, **options)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        zipped = jpenv_agents.load(tmp_path / "model.zip", game, allow_pickle=True, **options, **statistics)
        live = jpenv_agents.load(model, game)
    assert_plays_as_trained(model, [zipped, live, pickle.loads(pickle.dumps(zipped))])


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (single(lambda env: wrappers.RescaleObservation(env, 0, 1), **FLOATS), "RescaleObservation"),
        (single(lambda env: wrappers.RescaleObservation(env, 0, 1)), "RescaleObservation"),
        (single(wrappers.NormalizeObservation), "NormalizeObservation"),
        (single(lambda env: wrappers.FrameStackObservation(env, 2)), "FrameStackObservation"),
        (single(TimeFeatureWrapper, **FLOATS), "TimeFeatureWrapper"),
        (native(observation=scaled), "another encoder.*observation="),
    ],
)
def test_a_zip_whose_observations_cannot_be_repeated_is_refused(build, cause, tmp_path):
    game = two_player_game()
    trained(build(game), tmp_path)
    with pytest.raises(jpenv.FileError, match=cause):
        jpenv_agents.load(tmp_path / "model.zip", game, allow_pickle=True)


def test_a_model_whose_inputs_are_in_doubt_is_refused(tmp_path):
    game = two_player_game()
    path = tmp_path / "model.zip"
    trained(single(wrappers.NormalizeObservation, observation=scaled)(game), tmp_path)
    with pytest.raises(jpenv.FileError, match="NormalizeObservation"):
        jpenv_agents.load(path, game, allow_pickle=True, observation=scaled)
    trained(native(observation=lambda view: view.observation[::-1])(game), tmp_path)
    with pytest.raises(jpenv.FileError, match="function of the view"):
        jpenv_agents.load(path, game, allow_pickle=True)
    trained(native(VecNormalize, **FLOATS)(game), tmp_path)
    # Loading with an env drops the last observations.
    MaskablePPO.load(path, native(**FLOATS)(game)).save(path)
    with pytest.raises(jpenv.FileError, match="trained under VecNormalize"):
        jpenv_agents.load(path, game, allow_pickle=True)


@pytest.mark.parametrize("observation", ["flat", scaled])
def test_a_dqn_is_refused_only_if_it_was_normalized(observation, tmp_path):
    game = two_player_game()
    options = {"observation": observation, "on_illegal": "random", **FLOATS}
    loading = {"allow_pickle": True, "observation": observation}
    trained(native(**options)(game), tmp_path, DQN)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        jpenv_agents.load(tmp_path / "model.zip", game, **loading)
    statistics = trained(native(VecNormalize, **options)(game), tmp_path, DQN)[1]
    with pytest.raises(jpenv.FileError, match="under VecNormalize"):
        jpenv_agents.load(tmp_path / "model.zip", game, **loading)
    view = game.start(0).view()
    assert (
        jpenv_agents.load(tmp_path / "model.zip", game, **loading, **statistics).act(view)
        in view.legal_actions
    )


def test_wrong_statistics_are_refused(tmp_path):
    game = two_player_game()
    path = tmp_path / "model.zip"
    of_planes = trained(native(VecNormalize, **PLANES)(game), tmp_path)[0].get_vec_normalize_env()
    trained(native(VecNormalize, **FLOATS)(game), tmp_path)
    for given, cause in ((of_planes, "another model"), (path, "cannot be read"), (True, "not valid")):
        with pytest.raises(jpenv.InputError, match=cause):
            jpenv_agents.load(path, game, allow_pickle=True, vecnormalize=given)
    jpenv_agents.load(f"{path}?allow_pickle=true&vecnormalize=false", game)
    trained(native()(game), tmp_path)
    with pytest.raises(jpenv.FileError, match="not trained under VecNormalize"):
        jpenv_agents.load(path, game, allow_pickle=True, vecnormalize=tmp_path / "statistics.pkl")


def test_a_frame_stack_is_kept_for_each_seat_and_game(tmp_path):
    game = two_player_game()
    env = native(lambda env: VecNormalize(VecFrameStack(env, 3)), **FLOATS)(game)
    model, statistics = trained(env, tmp_path)
    name = f"{tmp_path / 'model.zip'}?allow_pickle=true&vecnormalize={statistics['vecnormalize']}"
    result = jpenv_agents.evaluate(game, {"zip": name, "live": model}, games=4, seed=0, workers=1)
    assert not result.forfeits
    agent = jpenv_agents.load(name, game)
    for number in range(4):
        replay = result.replay(number)
        seated = [copy.deepcopy(agent) for _ in range(2)]
        for position, action in zip(replay.positions(), replay.actions, strict=False):
            assert seated[position.seat].act(position.view()) == game.check_action(action)
    with pytest.raises(jpenv.OptionError, match="VecFrameStack.*one view"):
        agent.act_batch([game.start(0).view()] * 2)
    with pytest.raises(jpenv.OptionError, match="VecFrameStack"):
        jpenv_agents.export(name, game, tmp_path / "agent.onnx")


def test_a_zip_is_found_by_the_name_that_it_was_saved_under(tmp_path):
    game = two_player_game()
    model = trained(native()(game), tmp_path)[0]
    assert_plays_as_trained(model, [jpenv_agents.load(str(tmp_path / "model"), game, allow_pickle=True)])


def test_a_teams_frame_stack_plays_only_if_it_was_of_one_seat(tmp_path):
    game = two_player_game("world")
    model = trained(native(lambda env: VecFrameStack(env, 2))(game), tmp_path)[0]
    with pytest.raises(jpenv.FileError, match="seat='all'.*one_seat=true"):
        jpenv_agents.load(tmp_path / "model.zip", game, allow_pickle=True)
    agent = jpenv_agents.load(tmp_path / "model.zip", game, allow_pickle=True, one_seat=True)
    assert_plays_as_trained(model, [agent, jpenv_agents.load(model, game)])


def test_predict_and_export_keep_the_wrappers_and_start_from_refuses_them(tmp_path):
    game = two_player_game()
    model, statistics = trained(CASES["one key normalized"][0](game), tmp_path)
    name = f"{tmp_path / 'model.zip'}?allow_pickle=true&vecnormalize={statistics['vecnormalize']}"
    exported = jpenv_agents.load(jpenv_agents.export(name, game, tmp_path / "agent.onnx"), game)
    agent = jpenv_agents.load(name, game)
    assert_plays_as_trained(
        model, [exported, agent.network_player, jpenv_agents.load(model, game).network_player]
    )
    trained(native(VecNormalize, **FLOATS)(game), tmp_path)
    with pytest.raises(jpenv.OptionError, match="start_from.*wrappers"):
        settings = {"policy_kwargs": TINY["policy_kwargs"], "network": "sb3", "out": tmp_path / "run"}
        jpenv_agents.train(
            "parts", options=game.options, algorithm="sb3", start_from=name, steps=64, **settings
        )
