"""Which games of Jurassic Parts are played in lockstep, and what they must reach."""

import random
from functools import cache

from ..harness import Table
from .model import Model
from .odd_sets import LAVISH, SCARCE
from .rule_names import RARE, RULES

__all__ = ["GOLDEN", "HAND_BUILT", "RARE", "RULES", "SLICE", "Model", "kind_of", "table"]

FIRST_WILD_SEED = 1_000_000  # from here on, games are played with wilds="any"
SLICE = [*range(100), *range(FIRST_WILD_SEED, FIRST_WILD_SEED + 20)]
HAND_BUILT = "tests/parts/rules"

COMPONENTS = ["standard"] * 8 + ["retail"] * 2 + ["mini"] * 7 + [SCARCE] * 4 + [LAVISH] * 4
PLAYERS = ["random", "varied", "greedy", "greedy", "greedy+varied"]

GOLDEN = {
    "standard-2": (1, Table({"players": 2, "reward": "score"}, ("heuristic", "greedy"))),
    "standard-4-items": (2, Table({"players": 4, "items": 2}, ("greedy+varied",) * 4)),
    "retail-5-concealed": (
        3,
        Table(
            {"players": 5, "components": "retail", "items": 1, "hands": "concealed"}, ("greedy+varied",) * 5
        ),
    ),
    "mini-2-components": (5, Table({"players": 2, "components": "mini"}, ("heuristic",) * 2)),
    "standard-3-details": (6, Table({"players": 3, "items": 1}, ("heuristic", "greedy+varied", "heuristic"))),
    "standard-3-history": (7, Table({"players": 3}, ("heuristic", "greedy+varied", "heuristic"))),
    "standard-3-rows": (8, Table({"players": 3, "items": 2}, ("heuristic", "greedy+varied", "heuristic"))),
    "mini-3-truncated": (
        4,
        Table({"players": 3, "components": "mini", "max_turns": 9, "reward": "score"}, ("varied",) * 3),
    ),
}


def table(seed):
    rng = random.Random(f"table {seed}")
    components = rng.choice(COMPONENTS)
    options = {
        "components": components,
        "players": rng.randint(2, 5 if components in ("retail", LAVISH) else 4),
        "items": rng.choice([0, 1, 2]),
        "hands": rng.choice(["open", "open", "concealed"]),
        "reward": rng.choice(["outcome", "score"]),
        "max_turns": 12 if rng.random() < 0.05 else 500,
    }
    players = PLAYERS
    if seed >= FIRST_WILD_SEED:
        options["wilds"] = "any"
        players = [*PLAYERS, "heuristic", "heuristic"]  # the others seldom keep a bone pile to the end
    alike = [rng.choice(players)] * options["players"]
    mixed = rng.choices(players, k=options["players"])
    return Table(options, tuple(rng.choice([alike, mixed])))


@cache
def kind_of(action):
    verb, _, rest = action.partition(" ")
    if verb == "buy":
        return next((kind for kind in ("ignore rocks", "sharpening", "tile") if rest.startswith(kind)), "buy")
    return verb
