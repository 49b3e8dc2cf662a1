"""Games and positions to draw."""

import random
from functools import cache

import jpenv
from tests.lockstep.parts.odd_sets import LAVISH
from tests.lockstep.world.jumbled_sets import jumbled

MARKUP = '<img src=x id="x">&\'</script>$1 ő'


def _content(name):
    return jpenv.game(name).components.model_dump(mode="json")


def _largest_parts():
    """The most kinds and tiles, with long names that begin alike, on a slab with a long tail."""
    sizes = (1, 1, 2, 2, 2, 3, 3, 8)
    return _content("parts") | {
        "skeletons": [
            {
                "name": f"Micropachycephalosaurus of kind {'ABCDEFGH'[kind]}",
                "parts": parts,
                "points": 100,
                "copies": 2,
            }
            for kind, parts in enumerate(sizes)
        ],
        "plants": 12,
        "plant_points": list(range(89, 101)),
        "bone_piles": 4,
        "extra_cells": [[q, r] for r in (-1, 0) for q in range(4, 16)][:23],
        "chisels": 30,
        "amber": 60,
        "seat_bonuses": [{"sharp": 3, "amber": 10}] * 5,
    }


def _largest_world():
    content = _content("world")
    content["board"] |= {
        "hexagons": dict.fromkeys(content["board"]["hexagons"], 6),
        "dig_site_tiles": 16,
        "row_tiles": 6,
        "building_spaces": 12,
        "enclosures": [{"name": f"The enclosure beyond the river {n}", "pens": 1 + n % 3} for n in range(16)],
    }
    content["tracks"] |= {"danger_limit": 100, "entertainment_limit": 100}
    return content


def with_markup(name):
    """A set whose names would be elements, if they were not escaped."""
    content = _content(name)
    if name == "parts":
        content["skeletons"][0]["name"] = MARKUP
    else:
        content["board"]["enclosures"][0]["name"] = MARKUP
    return content


BUILT_IN = {
    "parts for 2": lambda: jpenv.game("parts", players=2),
    "mini for 4": lambda: jpenv.game("parts", players=4, components="mini", items=2),
    "retail for 5": lambda: jpenv.game("parts", players=5, components="retail", items=2, hands="concealed"),
    "world for 2": lambda: jpenv.game("world", players=2),
    "world for 6": lambda: jpenv.game("world", players=6, mission="hard"),
}
ODD = {
    "lavish parts": lambda: jpenv.game("parts", players=5, components=LAVISH, items=2, wilds="any"),
    "largest parts": lambda: jpenv.game("parts", players=5, components=_largest_parts(), max_turns=40),
    "largest world": lambda: jpenv.game(
        "world", players=6, components=_largest_world(), errata=False, max_rounds=25
    ),
    "jumbled world": lambda: jpenv.game("world", players=3, components=jumbled(1), max_rounds=25),
}
GAMES = BUILT_IN | ODD


def played(game, seed=0):
    """A whole game of random moves."""
    position = game.start(seed)
    rng = random.Random(seed)
    while not position.done:
        position.apply(rng.choice(position.legal_actions()))
    return position


@cache
def samples(title):
    """Early, middle and late positions, the end, and the last of each phase."""
    positions = list(jpenv.Replay.of(played(GAMES[title]())).positions())
    by_phase = {int(position.record.phase): position for position in positions[:-1]}
    return [*positions[:: len(positions) // 4], *by_phase.values(), positions[-1]]
