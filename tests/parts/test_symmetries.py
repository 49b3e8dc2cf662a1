"""A slab's turns and reflections."""

import numpy as np
import pytest

import jpenv
from tests.games import random_play


def without_awards(position):
    """A state no longer tells which half a past award named."""
    copy = position.copy()
    _, _, actions = position.observe(0, "history").T
    copy.record.past_moves[[position.game.action_name(each).startswith("award") for each in actions]] = 0
    return copy.states


@pytest.mark.parametrize(("components", "count"), [("standard", 2), ("mini", 12), ("retail", 6)])
def test_playing_and_turning_commute(components, count):
    game = jpenv.game("parts", components=components, players=3, items=2)
    halves = 0
    for seed in range(6):
        for position in random_play(game, seed):
            legal = position.legal_actions()
            choosing_half = bool(legal) and game.action_name(legal[0]).startswith("award")
            if not legal or not (choosing_half or len(position.history) % 9 == 0):
                continue
            halves += choosing_half
            action = legal[len(position.history) % len(legal)]
            after = position.copy()
            after.apply(action)
            images = position.symmetries()
            assert len({image.key() for image, _ in images}) == count or len(position.history) > 20
            for (image, actions), (expected, _) in zip(images, after.symmetries(), strict=True):
                assert image.legal_actions() == sorted(actions[legal])
                assert np.array_equal(jpenv.Position.from_dict(image.to_dict()).states, image.states)
                image.apply(actions[action])
                assert np.array_equal(without_awards(image), without_awards(expected))
    assert halves or components == "mini"


def test_a_batch_has_the_same_and_a_game_without_any_has_the_identity():
    positions = [jpenv.game("parts").start(seed) for seed in range(3)]
    for index, (batch, actions) in enumerate(jpenv.batch_from(positions).symmetries()):
        for row, position in enumerate(positions):
            image, own = position.symmetries()[index]
            assert batch.position(row).key() == image.key() and np.array_equal(actions[row], own)
    ((image, actions),) = jpenv.game("world").start(0).symmetries()
    assert image.key() == jpenv.game("world").start(0).key() and np.array_equal(
        actions, np.arange(len(actions))
    )
