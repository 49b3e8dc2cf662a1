"""Both games under their options, for the tests that know no game by name."""

import numpy as np
import pytest

import jpenv
from tests.parts import cases as parts
from tests.world import cases as world

CASES = {"parts": parts, "world": world}
each_game = pytest.mark.parametrize("name", CASES)
each_setting = pytest.mark.parametrize(
    ("name", "options"),
    [
        pytest.param(name, options, id=f"{name}-{number}")
        for name, cases in CASES.items()
        for number, options in enumerate(cases.OPTIONS)
    ],
)


def random_play(game, seed, every=1, most=600):
    """One position, at its start, now and then as it is played on, and at its end."""
    position = game.start(seed)
    rng = np.random.default_rng(seed)
    while not position.done and len(position.moves) < most:
        if len(position.moves) % every == 0:
            yield position
        position.apply(int(rng.choice(position.legal_actions())))
    yield position


def twin_of(position, seat, rng):
    """It differs only in what the seat cannot know."""
    return jpenv.Position.from_dict(CASES[position.game.name].hidden_twin(position.to_dict(), seat, rng))
