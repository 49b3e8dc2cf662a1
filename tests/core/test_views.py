"""`batch.views()` lets any agent play a batch."""

import numpy as np
import pytest

import jpenv
from jpenv.seating.agents import RandomAgent


def dealt(seed=0, **settings):
    batch = jpenv.batch("parts", 6, components="mini", **settings)
    batch.reset(seed)
    return batch


def draws(views):
    return [int(view.rng.integers(2**62)) for view in views]


def test_the_views_are_the_movers_and_an_agent_plays_games_to_the_end_on_them():
    batch = dealt(autoreset=False, max_turns=6)
    while not batch.done.all():
        playing = ~batch.done
        views = batch.views(playing)
        assert np.array_equal(views.seats, batch.seat[playing])
        assert np.array_equal(views.observation, batch.observe(rows=playing))
        assert np.array_equal(views.action_mask, batch.action_mask(rows=playing))
        batch.step(RandomAgent().act_batch(views), playing)


def test_seats_and_encoders_can_be_chosen():
    batch = dealt(hands="concealed")
    views = batch.views(encoder="planes", seats=1)
    assert views.seats.tolist() == [1] * 6
    assert np.array_equal(views.observation, batch.observe(1, "planes"))
    assert np.array_equal(views.observe("flat"), batch.observe(1))


def test_each_call_has_fresh_randomness_that_repeats_with_the_batchs_seed():
    batch = dealt()
    first = draws(batch.views()) + draws(batch.views())
    assert len(set(first)) == 12
    batch.reset(0)
    assert draws(batch.views()) + draws(batch.views()) == first
    assert set(draws(dealt(seed=1).views())).isdisjoint(first)


def test_a_given_seed_fixes_the_randomness_of_each_slot():
    batch = dealt()
    whole = draws(batch.views(seed=3))
    assert len(set(whole)) == 6
    assert draws(batch.views([4, 1], seed=3)) == [whole[4], whole[1]]
    expected = [int(np.random.default_rng(seed).integers(2**62)) for seed in (7, 8)]
    assert draws(batch.views([4, 1], np.array([7, 8]))) == expected


def test_views_disturb_neither_random_actions_nor_deals():
    watched = dealt(max_turns=2)
    alone = dealt(max_turns=2)
    ended = 0
    for _ in range(60):
        watched.views()
        step = watched.step(watched.random_actions())
        alone.step(alone.random_actions())
        ended += len(step.final.indices)
        assert np.array_equal(watched.state(), alone.state())
    assert ended


@pytest.mark.parametrize("seed", [-1, 1.5, True, "1", [1, 2], [0.5] * 6, [-1] * 6, [[1] * 6]])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(jpenv.OptionError, match="seed"):
        dealt().views(seed=seed)


def test_an_unknown_encoder_and_an_undealt_batch_are_refused():
    with pytest.raises(jpenv.OptionError, match="did you mean 'flat'"):
        dealt().views(encoder="flta")
    with pytest.raises(RuntimeError, match="reset"):
        jpenv.batch("parts").views()
