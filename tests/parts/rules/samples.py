"""Positions from whole games, with item cards, for the tests of what a seat knows."""

import random
from collections import Counter
from functools import cache

from tests.lockstep.harness import game_of
from tests.lockstep.parts.odd_sets import LAVISH
from tests.lockstep.parts.plan import kind_of
from tests.lockstep.players import make_player

TABLES = {
    "standard": {"players": 3, "items": 2},
    "concealed": {"players": 4, "items": 2, "hands": "concealed"},
    "mini": {"players": 2, "items": 2, "components": "mini"},
    "retail": {"players": 5, "items": 2, "components": "retail"},
    "lavish": {"players": 4, "items": 2, "components": LAVISH},
}
GAMES_EACH = 6
FROM_EACH_SITUATION = 3


def state_of(position):
    return position.game.ruleset.export_state(position.record)


def situations(position, state):
    yield "over" if position.done else state["phase"]
    for key in ("secret", "peeked", "glimpses"):
        if any(player[key] for player in state["players"]):
            yield key
    if state["stand_ins"] and state["face_down"]:
        yield "stand-ins"


@cache
def sampled_positions(table):
    """A few from each phase and from each kind of hidden knowledge, however rare."""
    game = game_of("parts", TABLES[table])
    rng = random.Random(0)
    player = make_player("varied", game, kind_of, rng)
    seen = Counter()
    kept = {}
    for seed in range(GAMES_EACH):
        position = game.start(seed=seed)
        while not position.done:
            position.apply(player(position, [game.action_name(a) for a in position.legal_actions()]))
            for situation in situations(position, state_of(position)):
                seen[situation] += 1
                if (slot := rng.randrange(seen[situation])) < FROM_EACH_SITUATION:
                    slot = seen[situation] - 1 if seen[situation] <= FROM_EACH_SITUATION else slot
                    kept[situation, slot] = position.copy()
    return list(kept.values())
