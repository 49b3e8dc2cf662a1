"""A setting that an env accepts takes effect."""

import shutil
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode

import jpenv

from .cases import assert_same, both_games, illegal, legal_in_each, short_game

PARTS = "jpenv/JurassicParts-v0"
SEEDS = [3, 4, 5]


def first_legal(view):
    return view.legal_actions[0]


def last_legal(view):
    return view.legal_actions[-1]


def counted(moves, name):
    def act(view):
        moves[name] += 1
        return view.legal_actions[0]

    return act


def both_kinds(game, autoreset_mode=AutoresetMode.NEXT_STEP, **options):
    """The native vector env and Gymnasium's own, after the same reset."""
    mode = {"autoreset_mode": autoreset_mode}
    native = gymnasium.make_vec(PARTS, 3, game=game, **mode, **options)
    sync = gymnasium.make_vec(PARTS, 3, "sync", mode, game=game, **options)
    assert_same(native.reset(seed=SEEDS), sync.reset(seed=SEEDS))
    return native, sync


def play_alike(native, sync, steps):
    rng = np.random.default_rng(0)
    for _ in range(steps):
        actions = legal_in_each(native.action_masks(), rng)
        returned = native.step(actions)
        assert_same(returned, sync.step(actions))
        ended = returned[2] | returned[3]
        if native.autoreset_mode == AutoresetMode.DISABLED and ended.any():
            assert_same(*(each.reset(options={"reset_mask": ended}) for each in (native, sync)))
        yield returned


def finish(env):
    while not env.unwrapped.position.done:
        env.step(env.unwrapped.action_masks().argmax())


@pytest.mark.parametrize(
    "swap",
    [
        lambda env, agent: env.unwrapped.set_opponents(agent),
        lambda env, agent: env.set_wrapper_attr("opponents", agent),
        lambda env, agent: setattr(env, "opponents", agent),
    ],
)
def test_new_opponents_play_from_the_next_game_on(swap):
    moves = Counter()
    new = counted(moves, "new")
    env = gymnasium.make(PARTS, game=short_game("parts", capped=True), opponents=counted(moves, "old"))
    env.reset(seed=0)
    swap(env, new)
    moves.clear()
    finish(env)
    assert set(moves) == {"old"}
    moves.clear()
    env.reset()
    finish(env)
    assert set(moves) == {"new"} and env.get_wrapper_attr("opponents") is new
    assert env.unwrapped.spec.kwargs["opponents"] is new


@both_games
def test_each_slot_takes_its_own_opponents_and_seat_as_under_sync_vector_env(name):
    game = short_game(name, capped=True)
    native, sync = both_kinds(game, max_episode_steps=4)
    pool = jpenv.OpponentPool([first_legal, last_legal, "random"])
    changes = [("opponents", [last_legal, pool, [first_legal, last_legal]]), ("seat", [2, 0, "random"])]
    for setting, values in [*changes, ("opponents", None), ("seat", None), ("opponents", first_legal)]:
        list(play_alike(native, sync, 2))
        native.set_attr(setting, values)
        sync.set_attr(setting, values)
        assert list(native.get_attr(setting)) == [env.get_wrapper_attr(setting) for env in sync.envs]
        list(play_alike(native, sync, 7))


def test_after_a_swap_games_are_those_of_an_env_that_was_built_so():
    histories = []

    class Historian:
        def act(self, view):
            histories.append(len(view.history))
            return view.legal_actions[len(view.history) % len(view.legal_actions)]

    game = short_game("parts", capped=True)
    swapped = gymnasium.make_vec(PARTS, 3, game=game)
    swapped.reset(seed=0)
    for _ in range(20):
        swapped.call("set_opponents", [Historian, "random"])
    assert len(swapped._games.table.players) == 3, "only players with a game are kept"
    built = gymnasium.make_vec(PARTS, 3, game=game, opponents=[Historian, "random"])
    assert_same(swapped.reset(seed=1), built.reset(seed=1))
    list(play_alike(swapped, built, 20))
    assert max(histories) > 5


def test_a_pools_new_weights_count_and_its_agents_are_fixed():
    moves = Counter()
    pool = jpenv.OpponentPool([counted(moves, "a"), counted(moves, "b")], [1, 0])
    envs = gymnasium.make_vec(PARTS, 8, components="mini", opponents=pool, seat=1)
    for weights, expected in (([1, 0], "a"), ([0, 2], "b")):
        pool.weights = weights
        moves.clear()
        envs.reset()
        assert set(moves) == {expected}
    with pytest.raises(jpenv.OptionError, match="weights: "):
        pool.weights = [1]
    with pytest.raises(jpenv.OptionError, match="set_opponents"):
        pool.agents = ["greedy", "random"]


@pytest.mark.parametrize(
    ("setting", "values", "cause"),
    [
        ("opponents", [last_legal, 7, last_legal], "no agent"),
        ("opponents", [last_legal, last_legal], "got 2 values"),
        ("opponents", {"greedy": 1}, "OpponentPool"),
        ("opponent", last_legal, "did you mean 'opponents'"),
        ("seat", "all", "credit one player"),
        ("on_illegal", "ignore", "raise, random"),
        ("on_illegal", ["raise", "random", "raise"], "share it.*vectorization_mode"),
        ("render_mode", "film", "ansi"),
        *[
            (each, 3, "fixed.*new env")
            for each in ("players", "reward", "game", "dtype", "max_episode_steps")
        ],
    ],
)
def test_a_setting_that_cannot_take_effect_is_refused_and_changes_nothing(setting, values, cause):
    native, sync = both_kinds(short_game("parts"), max_episode_steps=2)
    with pytest.raises(jpenv.OptionError, match=cause):
        native.set_attr(setting, values)
    list(play_alike(native, sync, 6))


def test_what_nothing_reads_is_not_accepted_in_silence():
    native, sync = both_kinds(short_game("parts"))
    with pytest.raises(jpenv.OptionError, match="unknown setting 'tag'"):
        native.set_attr("tag", 3)
    with pytest.raises(jpenv.OptionError, match="fixed"):
        sync.envs[0].unwrapped.reward = "outcome"
    sync.envs[0].reward = "outcome"
    with pytest.raises(jpenv.OptionError, match="reward: it is fixed"):
        sync.reset()


def test_on_illegal_and_render_mode_can_be_changed():
    game = short_game("parts")
    envs = both_kinds(game)[0]
    envs.set_attr("on_illegal", "random")
    assert envs.step([illegal(mask) for mask in envs.action_masks()])[4]["illegal_action"].all()
    envs.set_attr("on_illegal", "raise")
    assert not envs.step(envs.action_masks().argmax(axis=1))[4]["illegal_action"].any()
    parallel = jpenv.parallel_env(game)
    parallel.reset(seed=0)
    parallel.on_illegal = "random"
    parallel.render_mode = "ansi"
    assert parallel.step({"player_0": illegal(parallel.action_masks())})[4]["player_0"]["illegal_action"]
    assert parallel.render() == parallel.position.render(parallel.position.seat)


def test_get_attr_and_call_answer_as_sync_vector_env_does():
    native, sync = both_kinds(short_game("parts"), render_mode="ansi", opponents="random")
    for name in ("render_mode", "game", "observation_space", "action_space", "opponents", "seat", "render"):
        assert native.get_attr(name) == native.call(name) == sync.call(name)
    for ours, theirs in zip(native.get_attr("position"), sync.get_attr("position"), strict=True):
        assert ours.to_dict()["state"] == theirs.to_dict()["state"]
    for name in ("reset", "nothing", "np_random_seed"):
        with pytest.raises(AttributeError, match="vectorization_mode='sync'"):
            native.call(name)


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_max_episode_steps_truncates_as_time_limit_does(mode):
    native, sync = both_kinds(short_game("parts"), mode, max_episode_steps=3, disable_env_checker=True)
    cuts = [step for step, returned in enumerate(play_alike(native, sync, 8)) if returned[3].all()]
    assert cuts == ([2, 6] if mode == AutoresetMode.NEXT_STEP else [2, 5])


def test_gym_env_takes_max_episode_steps_too():
    env = jpenv.gym_env("world", max_episode_steps=2)
    for each in (env, gymnasium.make(env.spec)):
        each.reset(seed=0)
        assert [each.step(each.unwrapped.action_masks().argmax())[3] for _ in range(2)] == [False, True]
    for limit in (0, 1.5, True, "3"):
        with pytest.raises(jpenv.OptionError, match="max_episode_steps"):
            jpenv.gym_env("world", max_episode_steps=limit)


def test_a_spec_survives_json_and_the_loss_of_its_component_file(tmp_path):
    file = tmp_path / "mine.yaml"
    text = (Path(jpenv.__file__).parent / "parts" / "sets" / "mini.yaml").read_text(encoding="utf-8")
    file.write_text(text.replace("name: mini", "name: mine"), encoding="utf-8")
    game = jpenv.game("parts", players=3, components=file, observation="planes", reward="score")
    pool = jpenv.OpponentPool(["random", "greedy"], [1, 3])
    envs = [
        jpenv.gym_env(game, dtype=np.float32, channels_first=True, seat=np.int64(1), opponents=pool),
        jpenv.gym_env(game, players=2, observation="flat"),
        jpenv.gym_env("parts", components=file, observation=jpenv.game(game, players=2).encoder()),
        jpenv.gym_env(jpenv.game("world", players=2, employees=["Engineer", "Mascot"])),
        gymnasium.make(PARTS, game=game, opponents=("random", "greedy"), max_episode_steps=9),
        gymnasium.make(PARTS, components=str(file)),
    ]
    shutil.rmtree(tmp_path)
    for env in envs:
        twin = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
        assert twin.unwrapped.game == env.unwrapped.game
        assert twin.unwrapped.game.reward == env.unwrapped.game.reward
        for seed in range(4):
            assert_same(twin.reset(seed=seed), env.reset(seed=seed))
