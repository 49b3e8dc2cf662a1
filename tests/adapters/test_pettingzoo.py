import copy
import pickle

import numpy as np
import pettingzoo
import pytest

import jpenv

from .cases import (
    assert_same,
    both_games,
    every_count,
    illegal,
    legal,
    midgame,
    replayed_return,
    scribble,
    short_game,
)

COPIES = pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])


def turns(env, seed=0):
    """Yields before each step of a game, the closing round included."""
    env.reset(seed=seed)
    rng = np.random.default_rng(seed)
    for agent in env.agent_iter():
        yield agent
        env.step(None if env.position.done else legal(env.position.action_mask(), rng))


def play_out(env):
    seen = []
    for _ in env.agent_iter():
        seen.append(env.last())
        env.step(None if env.position.done else 0)
    env.reset()
    return [*seen, env.last()]


@every_count
@pytest.mark.parametrize("dense", [False, True])
def test_both_ways_to_read_rewards_add_up_to_the_engines_return(name, options, dense):
    env = jpenv.env(name, **options, reward=short_game(name).reward if dense else "outcome")
    by_last = dict.fromkeys(env.possible_agents, 0.0)
    by_rewards = dict.fromkeys(env.possible_agents, 0.0)
    for agent in turns(env):
        by_last[agent] += env.last(observe=False)[1]
        for other, reward in env.rewards.items():
            by_rewards[other] += reward
    expected = replayed_return(env.game, 0, env.position)
    assert expected.any()
    assert list(by_last.values()) == pytest.approx(expected)
    assert list(by_rewards.values()) == pytest.approx(expected)


@both_games
@pytest.mark.parametrize("capped", [False, True])
def test_all_seats_end_together_and_only_the_cap_truncates(name, capped):
    env = jpenv.env(short_game(name, capped))
    flags = [(agent, *env.last()[2:4]) for agent in turns(env)]
    assert flags[-3:] == [(agent, not capped, capped) for agent in env.possible_agents]
    assert not any(terminated or truncated for _, terminated, truncated in flags[:-3])
    with pytest.raises(RuntimeError, match="reset"):
        env.step(None)


@every_count
def test_three_mask_routes_agree_and_infos_are_numeric_with_constant_keys(name, options):
    lenient = options["players"] == 3
    env = jpenv.env(name, **options, on_illegal="random" if lenient else "raise")
    for mover in turns(env):
        assert_same(env.last()[4]["action_mask"], env.infos[mover]["action_mask"])
        for agent in env.agents:
            mask = env.observe(agent)["action_mask"]
            info = env.infos[agent]
            assert mask.dtype == np.int8
            assert_same(info, {"action_mask": mask, **({"illegal_action": False} if lenient else {})})
            assert mask.any() == (agent == mover and not env.position.done)
        assert_same(env.observe(mover)["action_mask"], env.action_masks())


@both_games
def test_observing_and_overwriting_what_was_returned_change_nothing(name):
    nosy = jpenv.env(short_game(name))
    quiet = jpenv.env(short_game(name))
    kept = []
    expected = []
    for _ in zip(turns(nosy), turns(quiet), strict=True):
        kept.append(quiet.last())
        expected.append(copy.deepcopy(nosy.last()))
        scribble([nosy.last(), nosy.state(), nosy.action_masks(), *map(nosy.observe, nosy.possible_agents)])
    assert_same(kept, expected)


@both_games
@COPIES
def test_a_copy_keeps_the_running_game_and_deals_its_own_later_ones(name, duplicate):
    env = jpenv.env(short_game(name), on_illegal="random")
    env.reset(seed=3)
    for _ in range(15):
        env.step(0)
    twin = duplicate(env)
    while not env.position.done:
        for each in (env, twin):
            each.step(0)
        assert_same(twin.last(), env.last())
    origins = []
    for seed in (None, 5, None):
        for each in (env, twin):
            each.reset(seed=seed)
        origins.append(twin.position.origin == env.position.origin)
    assert origins == [False, True, True]


@both_games
@pytest.mark.parametrize("action", ["masked", -1, 10**30, 1.0, None, True, "dance", [0]])
def test_an_illegal_action_raises_or_is_replaced_and_flagged(name, action):
    strict = jpenv.env(short_game(name))
    lenient = jpenv.env(short_game(name), on_illegal="random")
    for env in (strict, lenient):
        env.reset(seed=0)
    mover = strict.agent_selection
    before = strict.position.to_dict()
    action = illegal(strict.action_masks()) if action == "masked" else action
    with pytest.raises(jpenv.IllegalActionError) as refusal:
        strict.step(action)
    assert repr(action) in str(refusal.value)
    assert strict.position.to_dict() == before
    lenient.step(action)
    assert lenient.position.history[0].action in strict.position.legal_actions()
    assert [agent for agent, info in lenient.infos.items() if info["illegal_action"]] == [mover]


@both_games
@pytest.mark.parametrize("build", [jpenv.env, jpenv.parallel_env])
def test_reset_takes_a_position_and_ignores_unknown_options(name, build):
    env = build(short_game(name))
    start = midgame(short_game(name))
    for given in (start, start.to_dict()):
        env.reset(options={"position": given, "invented": 1})
        assert env.position is not start
        assert env.position.to_dict() == start.to_dict()
    with pytest.raises(jpenv.OptionError, match="position"):
        env.reset(options={"position": short_game(name, players=2).start(0)})


@both_games
@pytest.mark.parametrize("capped", [False, True])
def test_the_parallel_env_plays_the_movers_action_alone(name, capped):
    game = short_game(name, capped)
    rng = np.random.default_rng(0)
    env = jpenv.parallel_env(game)
    position = game.start(5)
    env.reset(seed=5)
    agents = env.possible_agents
    while env.agents:
        action = legal(env.action_masks(), rng)
        returned = env.step(dict.fromkeys(agents, "junk") | {agents[position.seat]: action})
        observations, rewards, terminations, truncations, infos = returned
        assert list(rewards.values()) == position.apply(action).tolist()
        assert terminations == dict.fromkeys(agents, position.terminated)
        assert truncations == dict.fromkeys(agents, position.truncated)
        for seat, agent in enumerate(agents):
            mask = position.action_mask(seat)
            assert_same(
                observations[agent],
                {"observation": position.observe(seat).astype(np.float32), "action_mask": mask},
            )
            assert_same(infos[agent], {"action_mask": mask})
        scribble(returned)
        for values in returned:
            values.clear()
    assert position.done and position.truncated == capped
    with pytest.raises(RuntimeError, match="reset"):
        env.step({})


@both_games
@COPIES
def test_the_parallel_env_flags_each_replaced_action_once_and_copies_whole(name, duplicate):
    env = jpenv.parallel_env(short_game(name), on_illegal="random")
    env.reset(seed=0)
    with pytest.raises(jpenv.IllegalActionError, match="decides now"):
        env.step({"player_9": 0})
    twin = duplicate(env)
    while env.agents:
        mover = env.agents[env.position.seat]
        actions = dict.fromkeys(env.agents, -1)
        returned = env.step(actions)
        assert [agent for agent, info in returned[4].items() if info["illegal_action"]] == [mover]
        assert_same(twin.step(actions), returned)


@both_games
def test_pettingzoos_registry_has_both_kinds_where_it_exists(name):
    if not hasattr(pettingzoo, "make"):
        pytest.skip("this PettingZoo has no registry")
    for kind, base in (("aec", pettingzoo.AECEnv), ("parallel", pettingzoo.ParallelEnv)):
        env = pettingzoo.make(kind, f"jpenv/Jurassic{name.title()}-v0", players=3)
        assert isinstance(env, base)
        assert env.game == jpenv.game(name, players=3)


@pytest.mark.parametrize("name", ["parts", "world"])
def test_a_no_op_fills_every_empty_mask_and_does_nothing(name):
    plain, padded = (jpenv.parallel_env(name, components="mini", no_op=flag) for flag in (False, True))
    steps = [each.reset(seed=0) for each in (plain, padded)]
    while True:
        for agent, info in steps[0][-1].items():
            wanted = np.flatnonzero(info["action_mask"]).tolist() or [0]
            for shown in (steps[1][0], steps[1][-1]):
                assert np.flatnonzero(shown[agent]["action_mask"]).tolist() == wanted
        if not plain.agents:
            break
        actions = {agent: info["action_mask"].argmax() for agent, info in steps[1][-1].items()}
        steps = [each.step(actions) for each in (plain, padded)]
    assert not padded.agents
