"""`dtype`, `channels_first` and `mask_in_observation`, and every encoder under every vector env."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.wrappers import RescaleObservation, vector
from pettingzoo.test import api_test, parallel_api_test

import jpenv

from .cases import assert_same, legal_in_each, scribble, short_game

PARTS = "jpenv/JurassicParts-v0"
FLOAT_PLANES = {"dtype": "float32", "channels_first": True}


def as_float_planes(planes):
    return np.moveaxis(planes, -1, -3).astype(np.float32)


def mixed(view):
    return {"words": f"seat {view.seat} may {view.legal_actions}", "grid": view.observe("planes")[:2, :3, :4]}


def as_tuple(view):
    return len(view.legal_actions), view.observation[:5].copy(), f"{view.legal_actions[:3]}"


TUPLE = jpenv.FunctionEncoder(
    as_tuple,
    spaces.Tuple(
        [spaces.Discrete(999), spaces.Box(0, 127, (5,), np.int8), spaces.Text(40, charset="[], 0123456789")]
    ),
)


@pytest.mark.parametrize("with_mask", [False, True])
def test_the_pettingzoo_envs_give_the_same_values_in_the_new_form(with_mask):
    game = short_game("parts", capped=True, observation="planes")
    form = {**FLOAT_PLANES, "mask_in_observation": with_mask}
    turns = jpenv.env(game, **form)
    parallel = jpenv.parallel_env(game, **form)
    turns.reset(seed=0)
    seen, infos = parallel.reset(seed=0)
    while parallel.agents:
        turns = pickle.loads(pickle.dumps(turns))
        position = turns.position
        for seat, agent in enumerate(turns.possible_agents):
            planes = as_float_planes(position.observe(seat))
            mask = position.action_mask(seat)
            expected = {"observation": planes, "action_mask": mask} if with_mask else planes
            assert_same([turns.observe(agent), seen[agent]], [expected, expected])
            assert_same(infos[agent]["action_mask"], mask)
            assert expected in turns.observation_space(agent)
        last = turns.last()
        assert_same(last[0], seen[turns.agent_selection])
        scribble(last[0])
        assert_same(last[4]["action_mask"], position.action_mask())
        assert_same(parallel.state(), position.state().astype(np.float32))
        assert parallel.state() in parallel.state_space
        seen, *_, infos = parallel.step({turns.agent_selection: position.legal_actions()[0]})
        turns.step(position.legal_actions()[0])


@pytest.mark.filterwarnings("ignore")
def test_pettingzoos_checkers_pass_on_a_plain_box():
    game = short_game("world", capped=True)
    api_test(jpenv.env(game, dtype="float32", mask_in_observation=False), num_cycles=30)
    parallel_api_test(jpenv.parallel_env(game, mask_in_observation=False, on_illegal="random"), 30)


def test_the_gymnasium_env_gives_the_same_values_in_the_new_form():
    env = jpenv.gym_env(short_game("parts", observation="planes"), mask_in_observation=True, **FLOAT_PLANES)
    seen, info = env.reset(seed=0)
    for _ in range(5):
        planes = as_float_planes(env.position.observe())
        assert_same(seen, {"observation": planes, "action_mask": info["action_mask"]})
        assert seen in env.observation_space and seen["observation"].flags.c_contiguous
        assert not np.shares_memory(seen["action_mask"], info["action_mask"])
        seen, *_, info = env.step(info["action_mask"].argmax())
    assert_same(env.observation_space["observation"].high, as_float_planes(env.game.encoder().space.high))


@pytest.mark.parametrize("build", [jpenv.env, jpenv.parallel_env, jpenv.gym_env])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dtype": "floaty"}, "dtype: 'floaty' is not valid"),
        ({"dtype": bool}, "dtype: .* is not valid"),
        ({"dtype": "uint8", "observation": "actions"}, "uint8 cannot hold"),
        ({"dtype": "int8", "observation": lambda view: [0.5]}, "int8 cannot hold"),
        ({"dtype": "int16", "observation": "text"}, "no arrays"),
        ({"channels_first": True}, "flat-v0 has no channels.*'planes'"),
        ({"mask_in_observation": "no"}, "True or False"),
    ],
)
def test_a_form_that_cannot_work_is_refused(build, options, cause):
    with pytest.raises(jpenv.OptionError, match=cause):
        build(short_game("parts"), **options)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *[("parts", {"observation": each}) for each in ("flat", "actions", "planes", "text", TUPLE)],
        *[("world", {"observation": each}) for each in ("flat", "actions", "text")],
        ("parts", {"observation": "planes", "mask_in_observation": True, **FLOAT_PLANES}),
        ("parts", {"observation": "text", "mask_in_observation": True}),
        ("parts", {"observation": mixed, **FLOAT_PLANES}),
        ("parts", {"observation": TUPLE, "dtype": "float64"}),
        ("parts", {"observation": lambda view: len(view.legal_actions) / 2}),
    ],
)
def test_every_vector_env_gives_the_same_observations(name, options):
    def make(mode, **vector_kwargs):
        settings = {"game": short_game(name), "max_episode_steps": 3, **options}
        return gymnasium.make_vec(PARTS, 2, mode, vector_kwargs, **settings)

    reference = make("sync")
    others = [make("vector_entry_point"), make("async"), make("async", shared_memory=False)]
    rng = np.random.default_rng(0)
    try:
        expected = [reference.reset(seed=[1, 2])]
        found = [[each.reset(seed=[1, 2])] for each in others]
        for _ in range(5):
            actions = legal_in_each(expected[-1][-1]["action_mask"], rng)
            expected.append(reference.step(actions))
            for envs, steps in zip(others, found, strict=True):
                steps.append(envs.step(actions))
    finally:
        for envs in others:
            envs.close()
    for envs, steps in zip(others, found, strict=True):
        assert envs.observation_space == reference.observation_space
        assert_same(steps, expected)


def test_text_in_shared_memory_is_live_without_copies():
    settings = {"game": short_game("parts"), "observation": "text"}
    envs = gymnasium.make_vec(PARTS, 2, "async", {"copy": False}, **settings)
    texts = tuple(envs.reset(seed=[1, 2])[0])
    envs.close()
    assert texts == gymnasium.make_vec(PARTS, 2, **settings).reset(seed=[1, 2])[0]


@pytest.mark.parametrize(
    "rescaled",
    [
        lambda **options: RescaleObservation(gymnasium.make(PARTS, **options), 0, 1),
        lambda **options: vector.RescaleObservation(gymnasium.make_vec(PARTS, 2, **options), 0, 1),
    ],
)
def test_rescaling_keeps_the_fractions_by_default(rescaled):
    seen = rescaled(components="mini").reset(seed=0)[0]
    assert ((seen > 0) & (seen < 1)).any()


def test_envs_give_float32_and_the_rest_stays_int8():
    game = short_game("parts")
    turns = jpenv.env(game)
    turns.reset(seed=0)
    given = [
        turns.last()[0]["observation"],
        turns.state(),
        jpenv.parallel_env(game).reset()[0]["player_1"]["observation"],
        jpenv.gym_env(game).reset()[0],
        gymnasium.make_vec(PARTS, 2).reset()[0],
    ]
    assert {each.dtype.name for each in given} == {"float32"}
    own = [
        game.start(0).observe(),
        game.start(0).view().observation,
        jpenv.batch(game).reset().observation,
        jpenv.gym_env(game, dtype=None).reset()[0],
        turns.last()[0]["action_mask"],
    ]
    assert {each.dtype.name for each in own} == {"int8"}
