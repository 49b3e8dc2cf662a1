"""What the property tests that both games share need to know about this one."""

import copy
import json
from functools import cache

import jpenv

DECKS = ("building_deck", "development_deck", "danger_deck")

OPTIONS = [
    {"players": 4},
    {"players": 2, "mission": "medium", "errata": False},
    {"players": 3, "mission": "hard", "employees": "random", "harder_continuous": True},
    {"players": 5, "mission": "medium", "harder_sixth_round": True},
    {"players": 6, "mission": "hard", "employees": "random", "errata": False, "max_rounds": 7},
    {
        "players": 2,
        "employees": ["Engineer", "Mascot"],
        "harder_continuous": True,
        "harder_sixth_round": True,
    },
]


@cache
def _names(options):
    return jpenv.game("world", **json.loads(options)).components.names()


def check_conserved(saved):
    """Every tile and card of `position.to_dict()` is in exactly one place, and each seat has one marker."""
    names = _names(json.dumps(saved["options"]))
    state = saved["state"]
    players = saved["options"]["players"]
    buildings, developments, danger_cards = (state[deck]["unseen"] + state[deck]["known"] for deck in DECKS)
    park = [tile for penned in state["enclosures"].values() for tile in penned]

    tiles = state["bag"] + state["dig_site"] + state["bottom_row"] + state["top_row"] + park
    assert sorted(tiles) == sorted(names.tiles)
    assert set(state["escaped"]) <= set(park)
    assert sorted(buildings + state["buildings"] + state["removed_buildings"]) == sorted(names.buildings)
    held = [card for hand in state["developments"] for card in hand]
    assert sorted(developments + held) == sorted(names.developments)
    in_play = [state["continuous"]] if state["continuous"] else []
    assert sorted(danger_cards + in_play) == sorted(names.danger_cards)

    assert len(state["markers"]) == len(set(state["employees"])) == players
    assert 0 <= state["hammond"] < players
    for space in filter(None, state["markers"]):
        assert space in names.spaces


def hidden_twin(saved, seat, rng):
    """Another generator, and another order of the unseen cards. Every seat knows the same."""
    twin = copy.deepcopy(saved)
    twin["rng"] = rng.bytes(8).hex()
    for deck in DECKS:
        rng.shuffle(twin["state"][deck]["unseen"])
    return twin
