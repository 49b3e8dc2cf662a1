"""Positions from played games, for the tests of what a seat knows."""

import random
from collections import Counter
from functools import cache

from tests.lockstep.harness import game_of
from tests.lockstep.world.busy_player import busy
from tests.lockstep.world.changed_sets import CRAMPED, LAVISH
from tests.lockstep.world.park import Park

TABLES = {
    "standard": {"players": 4, "mission": "medium", "employees": "random"},
    "cramped": {"players": 2, "components": CRAMPED, "errata": False, "harder_continuous": True},
    "lavish": {"players": 6, "components": LAVISH, "mission": "hard", "harder_sixth_round": True},
}
GAMES = 12


def sampled_positions(table, per_phase=3):
    """Equally many of each phase that came up."""
    rng = random.Random(0)
    return [p for found in _by_phase(table).values() for p in rng.sample(found, min(per_phase, len(found)))]


@cache
def _by_phase(table):
    game = game_of("world", TABLES[table])
    by_phase = {}
    player = busy(game, random.Random(0))
    for seed in range(GAMES):
        position = game.start(seed=seed)
        while not position.done:
            position.apply(player(position, [game.action_name(a) for a in position.legal_actions()]))
            by_phase.setdefault(state_of(position)["phase"], []).append(position.copy())
    return by_phase


def state_of(position):
    return position.game.ruleset.export_state(position.record)


def park_of(position, table):
    """The model's reading of a sampled position."""
    return Park(TABLES[table], state_of(position), Counter())
