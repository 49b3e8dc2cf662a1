"""Which games of Jurassic World are played in lockstep, and what they must reach."""

import random

from ..harness import Table
from .busy_player import busy
from .changed_sets import CRAMPED, LAVISH
from .components import components_of
from .jumbled_sets import jumbled
from .model import Model
from .rule_names import RARE, RULES

__all__ = ["GOLDEN", "HAND_BUILT", "RARE", "RULES", "SLICE", "Model", "kind_of", "table"]

SLICE = range(80)
HAND_BUILT = "tests/world/rules"

COMPONENTS = ["standard"] * 15 + [CRAMPED] * 5 + [LAVISH] * 4 + [jumbled]
MOSTLY_SKILLED = "heuristic+heuristic+heuristic+heuristic+varied"
PLAYERS = ["random"] * 3 + ["varied"] * 2 + [busy, "greedy", "heuristic", "heuristic", MOSTLY_SKILLED]

GOLDEN = {
    "easy-4": (1, Table({"players": 4, "reward": "progress"}, ("heuristic",) * 4)),
    "hard-2-harder": (
        2,
        Table(
            {"players": 2, "mission": "hard", "harder_continuous": True, "harder_sixth_round": True},
            ("heuristic",) * 2,
        ),
    ),
    "medium-3-no-errata": (
        3,
        Table({"players": 3, "mission": "medium", "errata": False}, (MOSTLY_SKILLED,) * 3),
    ),
    "hard-5-features": (5, Table({"players": 5, "mission": "hard"}, (MOSTLY_SKILLED,) * 5)),
    "mini-2-components": (
        6,
        Table({"players": 2, "components": "mini", "mission": "hard"}, ("heuristic",) * 2),
    ),
    "easy-3-history": (7, Table({"players": 3}, ("heuristic",) * 3)),
    "easy-4-rows": (8, Table({"players": 4}, ("heuristic",) * 4)),
    "hard-6-truncated": (
        4,
        Table(
            {"players": 6, "mission": "hard", "employees": "random", "max_rounds": 12, "reward": "progress"},
            ("heuristic", busy) * 3,
        ),
    ),
}


def table(seed):
    rng = random.Random(f"table {seed}")
    components = rng.choice(COMPONENTS)
    players = rng.randint(2, 6)
    components = components(seed) if callable(components) else components
    options = {
        "components": components,
        "players": players,
        "mission": rng.choice(["easy", "medium", "hard"]),
        "errata": rng.random() < 0.7,
        "harder_continuous": rng.random() < 0.3,
        "harder_sixth_round": rng.random() < 0.3,
        "max_rounds": 6 if seed % 25 == 24 else 200,
        "reward": rng.choice(["outcome", "progress"]),
    }
    if rng.random() < 0.3:
        options["employees"] = "random"
    elif players == 6 and rng.random() < 0.3:
        options["employees"] = list(reversed(components_of(components).employees))
    alike = [rng.choice(PLAYERS)] * players
    mixed = rng.choices(PLAYERS, k=players)
    return Table(options, tuple(rng.choice([alike, alike, mixed])))


def kind_of(action):
    verb, _, rest = action.partition(" ")
    if verb == "place":
        return "enclosure" if rest.startswith(("on Enclosure", "on Paddock", "on Annex")) else action
    return verb
