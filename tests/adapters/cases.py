"""The games that the adapters are tested on, and ways to play them."""

from functools import cache

import numpy as np
import pytest

import jpenv

COUNTS = [("parts", players) for players in (2, 3, 4)] + [("world", players) for players in range(2, 7)]
SHORT = {"parts": {"components": "mini", "reward": "score"}, "world": {"reward": "progress"}}
CAPPED = {"parts": {"max_turns": 4}, "world": {"max_rounds": 2}}


def every_count(test):
    cases = [pytest.param(name, {"players": players}, id=f"{name}-{players}") for name, players in COUNTS]
    five = pytest.param("parts", {"players": 5, "components": "retail"}, id="parts-5")
    return pytest.mark.parametrize(("name", "options"), [*cases, five])(test)


both_games = pytest.mark.parametrize("name", ["parts", "world"])


@cache
def short_game(name, capped=False, **options):
    """Three players and a dense reward, so that rewards arrive out of turn."""
    return jpenv.game(name, **{"players": 3, **SHORT[name], **(CAPPED[name] if capped else {}), **options})


def legal(mask, rng):
    return int(rng.choice(np.flatnonzero(mask)))


def illegal(mask):
    return int(np.flatnonzero(mask == 0)[0])


def legal_in_each(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=1)


def positions(game, seed=0):
    """One random game. Each item is the same Position, moved on."""
    position = game.start(seed)
    rng = np.random.default_rng(seed)
    yield position
    while not position.done:
        position.apply(legal(position.action_mask(), rng))
        yield position


def midgame(game, seed=0, moves=20):
    return next(position for position in positions(game, seed) if len(position.moves) == moves)


def replayed_return(game, seed, end):
    """Each seat's return according to the engine alone."""
    position = game.start(seed)
    total = sum(position.apply(action) for _, action in end.history)
    assert position.to_dict() == end.to_dict()
    return total


def assert_same(first, second):
    """Equal values, dtypes and structure."""
    assert type(first) is type(second)
    if isinstance(first, dict):
        assert first.keys() == second.keys()
        for key in first:
            assert_same(first[key], second[key])
    elif isinstance(first, tuple | list) or getattr(first, "dtype", None) == np.dtype(object):
        for one, other in zip(first, second, strict=True):
            assert_same(one, other)
    else:
        assert getattr(first, "dtype", None) == getattr(second, "dtype", None)
        assert np.array_equal(first, second)


def scribble(value):
    """Overwrites all that an env returned, as a careless caller might."""
    if isinstance(value, dict | tuple | list):
        for part in value.values() if isinstance(value, dict) else value:
            scribble(part)
    elif isinstance(value, np.ndarray):
        value[...] = 1
