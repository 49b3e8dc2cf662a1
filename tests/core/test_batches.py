import numpy as np
import pytest

import jpenv
from tests.games import each_game, each_setting, random_play


@each_setting
def test_the_batch_equals_single_games(name, options):
    game = jpenv.game(name, **options)
    game = jpenv.game(game, reward=game.ruleset.dense_reward)
    batch = jpenv.batch(game, 3)
    singles = [game.start(seed) for seed in (5, 6, 7)]
    step = batch.reset([5, 6, 7])
    ended = 0
    for _ in range(3000):
        for row, single in enumerate(singles):
            assert step.seat[row] == single.seat
            assert np.array_equal(step.observation[row], single.observe())
            assert np.array_equal(step.action_mask[row], single.action_mask())
        actions = batch.random_actions()
        step = batch.step(actions)
        for row, single in enumerate(singles):
            assert np.array_equal(step.reward[row], single.apply(actions[row]))
            assert (step.terminated[row], step.truncated[row]) == (single.terminated, single.truncated)
        for place, row in enumerate(step.final.indices):
            assert np.array_equal(step.final.scores[place], singles[row].scores())
            assert np.array_equal(step.final.outcomes[place], singles[row].outcome())
            assert np.array_equal(step.final.observations[place, 1], singles[row].observe(1))
            singles[row] = batch.position(row)
            ended = ended + 1
        if ended >= 2:
            break
    assert ended >= 2


@each_game
def test_games_depend_on_neither_threads_nor_buffers_nor_the_number_of_slots(name):
    batches = [jpenv.batch(name, 200), jpenv.batch(name, 200, threads=3, copy=False), jpenv.batch(name, 7)]
    steps = [batch.reset(seed=1) for batch in batches]
    for _ in range(400):
        steps = [batch.step(batch.random_actions()) for batch in batches]
    assert np.array_equal(steps[0].observation, steps[1].observation)
    assert np.array_equal(steps[0].observation[:7], steps[2].observation)


@each_game
def test_neighbouring_seeds_share_no_deal(name):
    deals = set()
    for seed in range(3):
        batch = jpenv.batch(name, 50)
        batch.reset(seed)
        deals |= {state.tobytes() for state in batch.states}
    assert len(deals) == 150


@each_game
def test_one_illegal_action_stops_the_whole_step(name):
    batch = jpenv.batch(name, 4)
    step = batch.reset(0)
    before = batch.states.copy()
    actions = batch.random_actions()
    actions[2] = step.action_mask[2].argmin()
    with pytest.raises(jpenv.IllegalActionError, match="slot 2: .* is not legal"):
        batch.step(actions)
    for wrong in ([0, 0], actions + 0.5, actions + 10_000, -actions - 2):
        with pytest.raises(jpenv.IllegalActionError):
            batch.step(wrong)
    assert np.array_equal(batch.states, before)


@each_game
def test_a_search_can_gather_resample_and_step_some_rows(name):
    positions = [position.copy() for position in random_play(jpenv.game(name), 0, every=10, most=30)][:3]
    batch = jpenv.batch_from(positions).gather([2, 2, 0]).resample(seed=1)
    assert [batch.position(row).key() for row in range(3)] == [positions[row].key() for row in (2, 2, 0)]
    assert batch.states[0].tobytes() != batch.states[1].tobytes()
    before = batch.states.copy()
    expected = batch.position(1)
    expected.apply(action := expected.legal_actions()[0])
    batch.step([action], rows=[1])
    assert np.array_equal(batch.states, [before[0], expected.states[0], before[2]])
