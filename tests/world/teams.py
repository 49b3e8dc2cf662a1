"""Whole teams of one compiled player, on a batch."""

import numpy as np

import jpenv
from tests.lockstep.world.changed_sets import pinned


def choices(choose, game, states):
    """Straight from the states, hidden parts included."""
    actions = np.empty(len(states), np.int64)
    game.engine.choose_many(choose).run(game.ruleset.data, states, actions)
    return actions


def steps(choose, games, blunders=0.0, **options):
    """Yields the batch and its next actions until every game is over. A share of the actions is random."""
    batch = jpenv.batch("world", games, autoreset=False, **options)
    rng = np.random.default_rng(0)
    batch.restart(seed=0)
    while not batch.done.all():
        actions = choices(choose, batch.game, batch.states)
        if blunders:
            actions = np.where(rng.random(games) < blunders, batch.random_actions(), actions)
        yield batch, actions
        batch.advance(actions)


def played(choose, games, **options):
    *_, (batch, _) = steps(choose, games, **options)
    return batch


def win_rate(choose, games, **options):
    return (played(choose, games, **options).outcomes()[:, 0] > 0).mean()


def position(options=None, **state):
    """On components that tuning does not move: those of `tests/lockstep/world/pinned.yaml`."""
    options = {"components": pinned(), **(options or {})}
    return jpenv.Position.from_dict({"game": "world", "options": options, "state": state})
