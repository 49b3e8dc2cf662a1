import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import jpenv
from jpenv.adapters.vector import VectorEnv

from .cases import assert_same, both_games, illegal, legal_in_each, midgame, scribble, short_game

SEEDS = [7, 0, 7, 2**40]


def native(game, mode=AutoresetMode.NEXT_STEP, **options):
    name = f"jpenv/Jurassic{game.name.title()}-v0"
    return gymnasium.make_vec(name, len(SEEDS), game=game, autoreset_mode=mode, **options)


def synchronous(game, mode=AutoresetMode.NEXT_STEP, **options):
    builders = [lambda: jpenv.gym_env(game, **options)] * len(SEEDS)
    return gymnasium.vector.SyncVectorEnv(builders, autoreset_mode=mode)


def with_mask(view):
    return {"start": view.observe("flat")[:9], "mask": view.action_mask}


def play_in_step(ours, theirs, endings):
    """Returns how many games terminated, and how many were truncated."""
    rng = np.random.default_rng(0)
    counts = np.zeros(2, int)
    assert_same(ours.reset(seed=SEEDS), theirs.reset(seed=SEEDS))
    while counts.sum() < endings:
        assert_same(ours.call("action_masks"), theirs.call("action_masks"))
        actions = legal_in_each(ours.action_masks(), rng)
        actions[rng.random(len(actions)) < 0.1] = 0
        returned = ours.step(actions)
        assert_same(returned, theirs.step(actions))
        assert returned[0] in ours.observation_space
        counts += returned[2].sum(), returned[3].sum()
        ended = returned[2] | returned[3]
        if ours.autoreset_mode == AutoresetMode.DISABLED and ended.any():
            with pytest.raises(RuntimeError, match="reset_mask"):
                ours.step(actions)
            assert_same(
                ours.reset(options={"reset_mask": ended}), theirs.reset(options={"reset_mask": ended})
            )
        scribble(returned)
    return counts


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize(("name", "seat"), [("parts", "random"), ("world", "all"), ("world", "random")])
@pytest.mark.parametrize("capped", [False, True])
def test_it_matches_the_sync_vector_env_step_for_step(mode, name, seat, capped):
    game = short_game(name, capped)
    options = {"seat": seat, "on_illegal": "random"}
    ours = native(game, mode, **options)
    theirs = synchronous(game, mode, **options)
    assert type(ours) is VectorEnv
    assert ours.metadata["autoreset_mode"] == mode
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert play_in_step(ours, theirs, endings=5)[int(capped)] >= 5


@pytest.mark.parametrize("observation", ["text", "planes", with_mask])
def test_it_matches_with_other_encoders(observation):
    game = short_game("parts", capped=True, observation=observation)
    settings = {"mode": AutoresetMode.SAME_STEP, "on_illegal": "random"}
    play_in_step(native(game, **settings), synchronous(game, **settings), endings=2)


@both_games
def test_it_matches_with_gaps_in_the_seeds_and_from_a_position(name):
    game = short_game(name)
    ours = native(game, seat="random")
    theirs = synchronous(game, seat="random")
    for arguments in (
        {"seed": SEEDS},
        {"seed": [None, 3, None, 4]},
        {"options": {"position": midgame(game)}},
        {},
    ):
        assert_same(ours.reset(**arguments), theirs.reset(**arguments))


def test_nearby_seeds_share_no_game():
    envs = native(short_game("parts"), seat=0)
    assert len(np.unique(np.concatenate([envs.reset(seed=seed)[0] for seed in (0, 1)]), axis=0)) == 8


@both_games
def test_a_refused_step_changes_no_game_and_a_copy_plays_on_alike(name):
    envs = native(short_game(name, capped=True), seat="random")
    rng = np.random.default_rng(0)
    envs.reset(seed=0)
    twins = copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))
    assert_same(twins[0].action_masks(), envs.action_masks())
    other = copy.deepcopy(envs)
    for each in (envs, other):
        each.reset()
    assert len({position.origin for each in (envs, other) for position in each.get_attr("position")}) == 8
    for each in (envs, *twins):
        each.reset(seed=1)
    for _ in range(30):
        masks = envs.action_masks()
        actions = legal_in_each(masks, rng)
        last = np.flatnonzero(masks.any(axis=1))[-1:]
        for row in last:
            with pytest.raises(jpenv.IllegalActionError, match=f"slot {row}"):
                envs.step(np.where(np.arange(4) == row, illegal(masks[row]), actions))
        returned = envs.step(actions)
        for twin in twins:
            assert_same(twin.step(actions), returned)
    with pytest.raises(jpenv.IllegalActionError, match="4 whole numbers"):
        envs.step([0])


def test_gymnasiums_wrappers_count_the_outcome():
    envs = RecordEpisodeStatistics(native(short_game("parts", reward="outcome"), on_illegal="random"))
    infos = envs.reset(seed=0)[1]
    while "episode" not in infos:
        infos = envs.step(np.zeros(4, int))[4]
    assert infos["outcome"].any()
    assert infos["episode"]["r"] == pytest.approx(infos["outcome"])


def test_a_mode_may_be_a_word():
    for word in ("SameStep", "same_step", "SAME-STEP"):
        assert native(short_game("parts"), word).autoreset_mode == AutoresetMode.SAME_STEP
    with pytest.raises(jpenv.OptionError, match="NextStep"):
        native(short_game("parts"), "later")


def test_an_env_whose_constructor_raised_can_be_closed():
    env = VectorEnv.__new__(VectorEnv)
    with pytest.raises(jpenv.OptionError, match="NextStep"):
        env.__init__(short_game("parts"), autoreset_mode="later")
    env.close()
    assert env.closed


def test_an_opponent_pool_gives_each_game_one_agent_by_its_weight():
    met = [set(), set(), set()]

    def noting(number):
        def act(view):
            met[number].add(view.observation.tobytes())
            return view.legal_actions[0]

        return act

    pool = jpenv.OpponentPool([noting(0), noting(1), noting(2)], [3, 0, 1])
    env = gymnasium.make_vec("jpenv/JurassicParts-v0", 2000, opponents=pool, players=3, seat=2)
    env.reset(seed=0)
    seating = env.unwrapped._games.table.seating
    assert (seating[:, 0] == seating[:, 1]).all() and met[0] and met[2] and not met[1]
    assert np.mean(seating[:, 0] == 0) == pytest.approx(0.75, abs=0.04)
    for weights in ([1], [0, 0], [1, -1], [1, np.nan], "ab"):
        with pytest.raises(jpenv.OptionError, match="weights: "):
            jpenv.OpponentPool(["random", "greedy"], weights)
