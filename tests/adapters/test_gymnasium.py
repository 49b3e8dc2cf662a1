import copy
import pickle
import random
import subprocess
import sys

import gymnasium
import numpy as np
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


def steps(env, seed=0):
    info = env.reset(seed=seed)[1]
    rng = np.random.default_rng(seed)
    over = False
    while not over:
        returned = env.step(legal(info["action_mask"], rng))
        info = copy.deepcopy(returned[4])
        over = returned[2] or returned[3]
        yield returned


@every_count
def test_the_learner_sees_its_own_seat_and_earns_the_engines_return(name, options):
    seat = options["players"] - 1
    env = jpenv.gym_env(name, seat=seat, reward=short_game(name).reward, **options)
    total = 0.0
    for observation, reward, terminated, truncated, info in steps(env):
        position = env.position
        total = total + reward
        assert (terminated, truncated) == (position.terminated, position.truncated)
        assert position.done or position.seat == seat
        assert_same(observation, position.observe(seat).astype(np.float32))
        mask = position.action_mask(seat)
        outcome = float(position.outcome()[seat])
        result = {"outcome": outcome, "is_success": outcome > 0}
        assert_same(info, {"action_mask": mask, "seat": seat, "illegal_action": False, **result})
        assert_same(env.action_masks(), mask)
    assert total == pytest.approx(replayed_return(env.game, 0, env.position)[seat])


def test_by_default_the_learner_plays_a_whole_team():
    env = jpenv.gym_env(short_game("world"))
    played = list(steps(env))
    assert [info["seat"] for *_, info in played[:-1]] == [seat for seat, _ in env.position.history[1:]]
    assert sum(step[1] for step in played) == pytest.approx(replayed_return(env.game, 0, env.position)[0])


@both_games
def test_only_the_cap_truncates(name):
    env = jpenv.gym_env(short_game(name, capped=True), on_illegal="random")
    assert list(steps(env))[-1][2:4] == (False, True)
    with pytest.raises(jpenv.IllegalActionError, match="over"):
        env.step(0)


@both_games
def test_random_seats_are_even_and_leave_the_deal_alone(name):
    env = jpenv.gym_env(short_game(name), seat="random")
    seats = [env.reset(seed=0 if episode == 0 else None)[1]["seat"] for episode in range(150)]
    assert np.bincount(seats).min() > 30
    env.reset(seed=4)
    replayed_return(env.game, 4, env.position)


@both_games
def test_opponents_sit_clockwise_from_the_learner_and_get_their_own_encoder(name):
    asked = {1: set(), 2: set()}

    class Recorder:
        stateless = True

        def __init__(self, place, observation):
            self.place = place
            self.observation = observation

        def act(self, view):
            asked[self.place].add((view.seat, type(view.observation)))
            return view.rng.choice(view.legal_actions)

    list(
        steps(
            jpenv.gym_env(
                short_game(name, True), seat=1, opponents=[Recorder(1, "flat"), Recorder(2, "text")]
            )
        )
    )
    assert asked == {1: {(2, np.ndarray)}, 2: {(0, str)}}


def test_an_agent_with_memory_is_one_instance_for_each_seat_and_game():
    class Loyal:
        def reset(self, view):
            assert not hasattr(self, "seat")
            self.seat = view.seat

        def act(self, view):
            assert view.seat == self.seat
            return view.rng.choice(view.legal_actions)

    env = jpenv.gym_env(short_game("parts"), opponents=Loyal())
    for seed in range(2):
        assert list(steps(env, seed))[-1][2]


@both_games
def test_returned_arrays_are_fresh_and_no_global_generator_is_touched(name):
    before = random.getstate(), np.random.get_state()
    kept = list(steps(jpenv.gym_env(short_game(name))))
    expected = []
    for returned in steps(jpenv.gym_env(short_game(name))):
        expected.append(copy.deepcopy(returned))
        scribble(returned)
    assert_same(kept, expected)
    assert_same((random.getstate(), np.random.get_state()), before)


@both_games
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_running_game_and_deals_its_own_later_ones(name, duplicate):
    env = jpenv.gym_env(short_game(name), seat="random", on_illegal="random")
    env.reset(seed=1)
    env.step(0)
    twin = duplicate(env)
    while not env.position.done:
        assert_same(twin.step(0), env.step(0))
    twin.reset()
    env.reset()
    assert twin.position.origin != env.position.origin
    assert_same(twin.reset(seed=2), env.reset(seed=2))
    assert_same(twin.reset(), env.reset())


@pytest.mark.parametrize("build", [jpenv.env, jpenv.parallel_env, jpenv.gym_env])
def test_an_option_of_the_game_is_refused_by_reset(build):
    with pytest.raises(jpenv.OptionError, match="mission: it is an option of the env"):
        build("world").reset(options={"mission": "hard"})


def test_an_illegal_action_names_the_mask_and_on_illegal():
    single, turns, batch = jpenv.gym_env("parts"), jpenv.env("parts"), jpenv.batch("parts")
    for env, action in (
        (single, "end turn"),
        (turns, "end turn"),
        (batch, [batch.game.action_id("end turn")]),
    ):
        env.reset(seed=0)
        with pytest.raises(jpenv.IllegalActionError, match='action mask.*on_illegal="random"'):
            env.step(action)


@both_games
@pytest.mark.parametrize("action", ["masked", -1, 10**30, 1.0, None, True, "dance", [0]])
def test_an_illegal_action_raises_or_is_replaced_and_flagged(name, action):
    strict = jpenv.gym_env(short_game(name))
    lenient = jpenv.gym_env(short_game(name), on_illegal="random")
    for env in (strict, lenient):
        mask = env.reset(seed=0)[1]["action_mask"]
    action = illegal(mask) if action == "masked" else action
    before = strict.position.to_dict()
    with pytest.raises(jpenv.IllegalActionError) as refusal:
        strict.step(action)
    assert repr(action) in str(refusal.value)
    assert strict.position.to_dict() == before
    assert lenient.step(action)[4]["illegal_action"] is True
    assert lenient.step(lenient.action_masks().argmax())[4]["illegal_action"] is False
    lenient.step(action)
    assert lenient.reset()[1]["illegal_action"] is False


@both_games
def test_reset_takes_a_position_and_step_takes_a_name(name):
    game = short_game(name)
    start = midgame(game)
    env = jpenv.gym_env(game, seat=start.seat)
    env.reset(seed=0, options={"position": start, "invented": 1})
    assert env.position.to_dict() == start.to_dict()
    env.step(game.action_name(start.legal_actions()[0]))
    assert env.position.history[len(start.history)] == (start.seat, start.legal_actions()[0])


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("parts", {"seat": "all"}, "credit one player"),
        ("parts", {"seat": 2}, "0 to 1"),
        ("parts", {"seat": "first"}, "'random' or 'all'"),
        ("parts", {"opponents": ["random", "random"]}, "got 2"),
        ("parts", {"opponents": 7}, "no agent"),
        ("parts", {"on_illegal": "ignore"}, "raise, random"),
        ("parts", {"render_mode": "film"}, "ansi"),
        ("world", {"seat": "all", "opponents": "random"}, "no seat"),
        ("world", {"player": 3}, "players"),
    ],
)
def test_bad_options_name_their_cause(name, options, cause):
    with pytest.raises(jpenv.OptionError, match=cause):
        jpenv.gym_env(name, **options)


def test_the_spec_builds_the_same_env_and_step_needs_a_reset():
    env = jpenv.gym_env("parts", players=3, seat=2)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)
    assert_same(gymnasium.make(env.spec).reset(seed=0), env.reset(seed=0))


def test_gymnasium_finds_the_env_by_its_module_and_loads_no_trainer():
    program = (
        "import sys, gymnasium; gymnasium.make('jpenv:jpenv/JurassicParts-v0');"
        "print(list({'torch', 'stable_baselines3', 'pyspiel', 'jpenv_agents'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
