"""The `history` encoder shows the true moves, wherever a state comes from."""

import json

import numpy as np
import pytest

import jpenv


def expected(moves, viewer, players):
    rows = [[1, (seat - viewer) % players, action] for seat, action in moves][-112:]
    return np.array([[0, 0, 0]] * (112 - len(rows)) + rows)


def played(game, moves, seed=0):
    position = game.start(seed)
    rng = np.random.default_rng(seed)
    while len(position.history) < moves and not position.done:
        position.apply(int(rng.choice(position.legal_actions())))
    return position


@pytest.mark.parametrize(("name", "moves"), [("parts", 0), ("parts", 40), ("parts", 140), ("world", 20)])
def test_positions_views_and_resamples_show_the_last_moves(name, moves):
    games = (played(jpenv.game(name, players=3), moves, seed) for seed in range(100))
    position = next(each for each in games if len(each.history) == moves)
    loaded = jpenv.Position.from_dict(json.loads(json.dumps(position.to_dict())))
    assert "past_moves" not in position.to_dict()
    for seat in range(3):
        wanted = expected(position.history, seat, 3)
        assert position.game.encoder("history").space.contains(position.observe(seat, "history"))
        for each in (position, loaded, position.resample(seat, 1)):
            assert np.array_equal(each.observe(seat, "history"), wanted)
        assert np.array_equal(position.view(seat).observe("history"), wanted)


@pytest.mark.parametrize("name", ["parts", "world"])
def test_a_successor_has_its_move_once(name):
    position = played(jpenv.game(name, players=2), 0)
    rng = np.random.default_rng(0)
    while len(position.history) < 150 and not position.done:
        action = int(rng.choice(position.legal_actions()))
        afters = position.successors(action, samples=2, max_outcomes=0, seed=0)
        position.apply(action)
        for _, after in afters:
            assert np.array_equal(after.observe(0, "history"), expected(position.history, 0, 2))


def test_a_batch_needs_no_history_and_forgets_an_ended_game():
    game = jpenv.game("parts", components="mini", observation="history")
    bare, keeping = jpenv.batch(game, 4), jpenv.batch(game, 4, history=True)
    bare.reset(0)
    keeping.reset(0)
    ended = 0
    for _ in range(150):
        actions = keeping.random_actions()
        step = bare.step(actions)
        ended += len(keeping.step(actions).final)
        for row in range(4):
            wanted = expected(keeping.position(row).history, step.seat[row], 2)
            assert np.array_equal(step.observation[row], wanted)
    assert ended
    position = bare.position(step.observation.any(axis=(1, 2)).argmax())
    assert position.observe().any() and not position.history
    assert np.array_equal(jpenv.Position.from_dict(position.to_dict()).observe(), position.observe())


def test_an_env_shows_the_opponents_moves():
    env = jpenv.gym_env("parts", observation="history", opponents="greedy", seat=1)
    observation, _ = env.reset(seed=0)
    assert observation.dtype == np.float32
    assert observation[-1, :2].tolist() == [1, 1]


def test_a_key_does_not_depend_on_the_order_of_moves():
    game = jpenv.game("parts")
    first, second = game.start(0), game.start(0)
    free = first.observe(0, "flat")[game.encoder("flat").slices["gap_cost"]] == 1
    gaps = np.flatnonzero(free)[[20, 40]].tolist()
    for position, order in ((first, gaps), (second, gaps[::-1])):
        for gap in order:
            position.apply(gap)
    assert not np.array_equal(first.observe(0, "history"), second.observe(0, "history"))
    assert (first.key(), first.transposition_key()) == (second.key(), second.transposition_key())


def test_an_image_has_the_images_of_the_moves():
    position = played(jpenv.game("parts"), 3)
    for image, actions in position.symmetries():
        moves = [(seat, actions[action]) for seat, action in position.history]
        assert np.array_equal(image.observe(0, "history"), expected(moves, 0, 2))


def length(view):
    return [len(view.history)]


def test_an_encoder_function_gets_the_true_history_or_an_error():
    position = played(jpenv.game("parts"), 5)
    assert position.observe(0, length) == position.view().observe(length) == [5]
    env = jpenv.gym_env("parts", observation=length, opponents="greedy", seat=1)
    observation, _ = env.reset(seed=0)
    assert observation[0] == len(env.unwrapped.position.history) > 0

    batch = jpenv.batch("parts", 2)
    batch.reset(0)
    for observe in (lambda: batch.observe(encoder=length), lambda: batch.views()[0].observe(length)):
        with pytest.raises(jpenv.OptionError, match=r'view.observe\("history"\)'):
            observe()
