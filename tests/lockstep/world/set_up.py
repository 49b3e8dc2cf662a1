"""Checks that a first position is one that set-up could have given."""

from ..harness import Disagreement, differences


def check(park, employees_option):
    components = park.components
    state = park.state()
    expected = {
        "phase": "place",
        "round": 1,
        "hammond": 0,
        "seat": 0,
        "danger": 1,
        "entertainment": 1,
        "markers": [None] * park.players,
        "developments": [[]] * park.players,
        "enclosures": {name: [] for name in components.pens},
        "employees": _employees(park, employees_option),
        "dig_site": _dig_site(park),
        "bag": [tile for tile in components.tiles if tile not in park.dig_site],
        "building_deck": _shuffled(park.building_deck, components.buildings),
        "development_deck": _shuffled(park.development_deck, components.developments),
        "danger_deck": _shuffled(park.danger_deck, components.danger_cards),
        **dict.fromkeys(("actor", "continuous", "swap", "asked")),
        **{key: [] for key in ("bottom_row", "top_row", "escaped", "chosen", "rolls")},
        **{key: [] for key in ("buildings", "removed_buildings")},
    }
    _require(state == expected, "; ".join(differences("state", state, expected)))
    park.count(f"set-up: {park.players} players")
    park.count(f"set-up: errata {'on' if park.errata else 'off'}")


def _require(possible, what):
    if not possible:
        raise Disagreement(f"impossible set-up: {what}")


def _employees(park, option):
    park.count(f"ruling 1: {'named' if isinstance(option, list) else option or 'default'} employees")
    if option != "random":
        return option or park.for_this_team(park.components.line_ups)
    _require(len(set(park.employees) & set(park.components.employees)) == park.players, park.employees)
    return park.employees


def _dig_site(park):
    bronze = len(park.components.matching(park.dig_site, {"medal": "bronze"}))
    _require(len(set(park.dig_site)) == park.components.dig_site_tiles, park.dig_site)
    _require(bronze >= 2 or not park.errata, f"{bronze} bronze tiles")
    park.count("ruling 2: under two bronze, without errata", bronze < 2)
    return [tile for tile in park.components.tiles if tile in park.dig_site]


def _shuffled(deck, cards):
    _require(sorted(deck.unseen) == sorted(cards), deck.unseen)
    return {"unseen": deck.unseen, "known": []}
