"""Training with SB3: its logs, its wrappers, and opponents that change."""

import warnings
from collections import Counter

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.logger import KVWriter, Logger
from stable_baselines3.common.vec_env import VecFrameStack, VecMonitor, VecNormalize

import jpenv
import jpenv_agents

from ..adapters.cases import both_games, short_game
from ..adapters.test_settings import counted

TINY = {"policy_kwargs": {"net_arch": [8]}, "device": "cpu", "seed": 0, "n_steps": 32, "n_epochs": 1}
KINDS = {
    "sb3_env": lambda game, **options: jpenv.sb3_env(game, 2, seed=0, **options),
    "gym_env": lambda game, **options: make_vec_env(lambda: jpenv.gym_env(game, **options), 2, seed=0),
}
both_kinds = pytest.mark.parametrize("build", KINDS.values(), ids=KINDS)


def play(env, steps):
    for _ in range(steps):
        env.step(np.argmax(env.env_method("action_masks"), axis=1))


class Recorder(KVWriter, BaseCallback):
    """Keeps what was logged, and every step."""

    def __init__(self):
        super().__init__()
        self.logged = {}
        self.steps = []

    def write(self, key_values, key_excluded, step=0):
        self.logged |= key_values

    def _on_step(self):
        self.steps.append({key: self.locals[key] for key in ("obs_tensor", "dones", "infos")})
        return True

    def _on_rollout_end(self):
        self.stored = self.model.rollout_buffer.observations.copy()


@both_kinds
@both_games
def test_the_logs_hold_the_true_reward_length_and_success_rate(build, name):
    game = short_game(name, reward="outcome", players=2)
    recorder = Recorder()
    model = MaskablePPO("MlpPolicy", build(game), **{**TINY, "n_steps": 256})
    model.set_logger(Logger(None, [recorder]))
    model.learn(512, recorder)
    outcomes = [
        step["infos"][row]["outcome"] for step in recorder.steps for row in step["dones"].nonzero()[0]
    ]
    last_endings = [np.flatnonzero([step["dones"][row] for step in recorder.steps])[-1] for row in (0, 1)]
    assert name == "world" or {-1, 1} <= set(outcomes)
    assert recorder.logged["rollout/ep_rew_mean"] == pytest.approx(np.mean(outcomes))
    assert recorder.logged["rollout/ep_len_mean"] == pytest.approx((sum(last_endings) + 2) / len(outcomes))
    assert recorder.logged["rollout/success_rate"] == pytest.approx(np.mean(np.equal(outcomes, 1)))


@both_kinds
def test_vecnormalize_refuses_int8_and_stores_float32_whole(build):
    game = short_game("parts")
    with pytest.raises(jpenv.OptionError, match="int8.*leave out dtype"):
        VecNormalize(build(game, dtype="int8")).reset()
    with pytest.raises(jpenv.OptionError, match=r"norm_obs_keys=\['observation'\]"):
        VecNormalize(build(game, dtype="float32", mask_in_observation=True)).reset()
    recorder = Recorder()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        VecNormalize(build(game, dtype="int8"), norm_obs=False).reset()
        VecNormalize(build(game, dtype="int8"), training=False).reset()
        env = VecNormalize(VecMonitor(jpenv.sb3_env(game, 2)))
        MaskablePPO("MlpPolicy", env, **TINY).learn(64, recorder)
    assert np.array_equal(recorder.stored, [step["obs_tensor"] for step in recorder.steps])
    assert (recorder.stored % 1).any()


@both_kinds
@pytest.mark.parametrize(
    "swap",
    [
        lambda env, agent, **where: env.set_attr("opponents", agent, **where),
        lambda env, agent, **where: env.env_method("set_opponents", agent, **where),
    ],
)
def test_opponents_can_be_swapped_for_some_slots_or_all(build, swap):
    moves = Counter()
    old, new = counted(moves, "old"), counted(moves, "new")
    env = VecNormalize(build(short_game("parts", capped=True), opponents=old), norm_obs=False)
    env.reset()
    for where, playing in (({"indices": [1]}, [old, new]), ({}, [new, new])):
        swap(env, new, **where)
        assert env.get_attr("opponents") == playing
        play(env, 15)
        moves.clear()
        play(env, 15)
        assert set(moves) == ({"old", "new"} if where else {"new"})


def test_an_assignment_to_a_wrapper_of_sb3_env_takes_effect_too():
    moves = Counter()
    env = VecMonitor(jpenv.sb3_env(short_game("parts", capped=True), 2))
    env.reset()
    env.opponents = counted(moves, "new")
    play(env, 30)
    assert moves["new"]


def test_get_attr_answers_for_each_slot():
    env = jpenv.sb3_env(short_game("parts"), 3, seed=0)
    seen = env.reset()
    assert np.array_equal([position.observe() for position in env.get_attr("position")], seen)
    assert np.array_equal(env.get_attr("action_masks", -1)[0](), env.action_masks()[2])
    assert env.has_attr("action_masks") and not env.has_attr("nothing")
    with pytest.raises(AttributeError, match="DummyVecEnv"):
        env.env_method("reset")
    with pytest.raises(jpenv.OptionError, match="share it"):
        env.set_attr("on_illegal", "random", indices=0)


@both_kinds
@pytest.mark.parametrize("part", [lambda model: model, lambda model: model.policy], ids=["model", "policy"])
def test_the_live_model_plays_with_its_weights_of_the_moment(build, part):
    game = short_game("parts", players=2, observation="planes")
    env = build(game, seat=1, dtype="float32", channels_first=True)
    model = MaskablePPO("MlpPolicy", env, **TINY)
    env.set_attr("opponents", part(model))
    model.learn(128)
    openings = set()
    for seed in range(4):
        torch.nn.init.normal_(
            model.policy.action_net.bias, std=9, generator=torch.Generator().manual_seed(seed)
        )
        env.seed(seed)
        env.reset()
        start = game.start(seed) if hasattr(env, "envs") else game.deal(*origin(env))
        planes = np.moveaxis(start.observe(), -1, 0)
        opening = int(model.predict(planes, action_masks=start.action_mask(), deterministic=True)[0])
        assert jpenv_agents.load(part(model), game).act(start.view()) == opening
        # The seat plays on until the learner decides, and must arrive where the env is.
        while start.seat == 0:
            planes = np.moveaxis(start.observe(), -1, 0)
            start.apply(int(model.predict(planes, action_masks=start.action_mask(), deterministic=True)[0]))
        assert start.key() == env.get_attr("position")[0].key()
        openings.add(opening)
    assert len(openings) > 1


@pytest.mark.parametrize("frames", [1, 2])
def test_a_snapshot_keeps_its_weights_and_statistics_while_the_model_learns(frames):
    def moves(agent):
        played = []
        for seed in range(20):
            view = game.start(seed).view(seed=0)
            getattr(agent, "reset", id)(view)
            played.append(agent.act(view))
        return played

    game = short_game("parts")
    env = VecNormalize(VecFrameStack(jpenv.sb3_env(game, 2, dtype="float32"), frames))
    model = MaskablePPO("MlpPolicy", env, learning_rate=0.1, **TINY).learn(64)
    snapshot = jpenv_agents.load(model, game, snapshot=True)
    live = jpenv_agents.load(model, game)
    before = moves(live)
    env.set_attr("opponents", jpenv.OpponentPool([live, snapshot]))
    model.learn(128)
    assert moves(snapshot) == before != moves(live)
    with pytest.raises(jpenv.OptionError, match="unknown option 'sample'"):
        jpenv_agents.load(model, game, sample=True)


def origin(env):
    key, episode = env.get_attr("position")[0].origin
    return np.array([key]), episode


def test_a_bare_policy_under_vecnormalize_is_refused_and_the_model_is_not():
    env = VecNormalize(jpenv.sb3_env(short_game("parts"), 2, dtype="float32"))
    model = MaskablePPO("MlpPolicy", env, **TINY)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        env.set_attr("opponents", jpenv.OpponentPool([model, "random"]))
        model.learn(64)
    env.set_attr("opponents", model.policy)
    with pytest.raises(jpenv.OptionError, match="give its model"):
        play(env, 100)
    with pytest.raises(jpenv.OptionError, match="no agent"):
        env.set_attr("opponents", env)
