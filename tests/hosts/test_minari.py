"""A Minari dataset gives back the env that it was recorded on."""

import sys

import gymnasium
import numpy as np
import pytest

import jpenv

from ..adapters.cases import short_game

if sys.version_info < (3, 11):
    pytest.skip("the test extra has Minari only from Python 3.11", allow_module_level=True)

import minari

BUILDERS = {
    "game": lambda: jpenv.gym_env(short_game("parts", True, observation="planes"), dtype=np.float32),
    "make": lambda: gymnasium.make("jpenv/JurassicWorld-v0", game=short_game("world"), max_episode_steps=5),
    "pool": lambda: jpenv.gym_env(
        short_game("parts", True),
        opponents=jpenv.OpponentPool(["random", "greedy"]),
        mask_in_observation=True,
    ),
    "text": lambda: jpenv.gym_env(short_game("parts", True), observation="text"),
}


@pytest.mark.parametrize("build", BUILDERS)
@pytest.mark.filterwarnings("ignore:.*is set to None")
def test_the_recovered_env_repeats_a_recorded_episode(build, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    recorder = minari.DataCollector(BUILDERS[build](), record_infos=True)
    info = recorder.reset(seed=7)[1]
    over = False
    while not over:
        *_, terminated, truncated, info = recorder.step(int(info["action_mask"].argmax()))
        over = terminated or truncated
    recorder.create_dataset("games-v0")
    recorder.close()

    dataset = minari.load_dataset("games-v0")
    episode = dataset[0]
    env = dataset.recover_environment()
    assert env.observation_space == dataset.observation_space
    env.reset(seed=7)
    seen, rewards, _, truncations, _ = zip(*map(env.step, episode.actions), strict=True)
    if isinstance(episode.observations, dict):
        assert np.array_equal([each["observation"] for each in seen], episode.observations["observation"][1:])
    else:
        assert np.array_equal(seen, episode.observations[1:])
    assert np.array_equal(rewards, episode.rewards) and np.array_equal(truncations, episode.truncations)
