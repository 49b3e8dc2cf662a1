"""The errata's twelve conditions, as the standard set has them. Tiles are picked by group, not by number."""

from itertools import combinations

import pytest

from tests.lockstep.world.components import components_of

from .scene import scene, standard_with_single_pens

COMPONENTS = standard_with_single_pens()
SET = components_of(COMPONENTS)
CRUISERS = ["Ankylosaurus", "Sinoceratops", "Baryonyx", "Carnotaurus"]
BRONZE = SET.tracks["bronze"]


def groups(big_predator=0, small_predator=0, small_herbivore=0, big_herbivore=0):
    numbers = {
        "big predator": big_predator,
        "small predator": small_predator,
        "small herbivore": small_herbivore,
        "big herbivore": big_herbivore,
    }
    return {
        "park": [t for group, n in numbers.items() for t in SET.matching(SET.tiles, {"group": group})[:n]]
    }


def named(*tiles):
    return {"park": list(tiles)}


def all_but(*tiles):
    return {"park": [tile for tile in SET.tiles if tile not in tiles]}


def monorail(free_spaces, entertainment):
    others = [name for name in SET.buildings if name != "Monorail"][: SET.building_spaces - 1 - free_spaces]
    return {"buildings": ["Monorail", *others], "entertainment": entertainment}


def developments(players, number):
    cards = list(SET.developments)[:number]
    return {"players": players, "developments": [cards[seat::players] for seat in range(players)]}


# Building: (positions in which it can be used, positions that just miss).
CONDITIONS = {
    "Botanical Garden": ([groups(small_herbivore=3), groups(big_herbivore=2)], [groups(2, 3, 2, 1)]),
    "Monorail": ([monorail(0, 12), monorail(0, 13)], [monorail(0, 11), monorail(1, 12)]),
    "Golf Course": ([{"entertainment": BRONZE + 1}], [{"entertainment": BRONZE}]),
    "Gallimimus Valley": ([named("Gallimimus")], [all_but("Gallimimus")]),
    "Gentle Giants Petting Zoo": (
        [named("Raptor Baby"), named("Triceratops Baby")],
        [all_but("Raptor Baby", "Triceratops Baby")],
    ),
    "Innovation Centre": (
        [developments(players, 2 * players) for players in range(2, 7)],
        [developments(players, 2 * players - 1) for players in range(2, 7)],
    ),
    "Isla Nublar Resort": (
        [groups(big_predator=2), groups(big_herbivore=2), groups(big_predator=1, big_herbivore=1)],
        [groups(1, 2, 2, 0), groups(0, 2, 2, 1)],
    ),
    "Cretaceous Cruise": (
        [named(*pair) for pair in combinations(CRUISERS, 2)],
        [all_but(*three) for three in combinations(CRUISERS, 3)],
    ),
    "Aviary": ([named("Pteranodon")], [all_but("Pteranodon")]),
    "Gyrosphere": ([groups(small_herbivore=2, big_herbivore=2)], [groups(2, 2, 3, 1), groups(2, 2, 1, 3)]),
    "Pachy Arena": ([named("Stygimoloch")], [all_but("Stygimoloch")]),
    "Raptor Pen": ([named("Velociraptor")], [all_but("Velociraptor")]),
}


def can_use(building, state, errata=True):
    options = {"components": COMPONENTS, "errata": errata}
    game = scene(building, **{"buildings": [building], "options": options, **state})
    usable = "use building" in game.legal()
    game.play("use building" if usable else "pass")
    return usable


@pytest.mark.parametrize("building", CONDITIONS)
def test_erratum_a_building_can_be_used_only_on_its_condition(building):
    met, missed = CONDITIONS[building]
    assert [can_use(building, state) for state in met + missed] == [True] * len(met) + [False] * len(missed)


@pytest.mark.parametrize("building", CONDITIONS)
def test_ruling_1_without_errata_a_building_has_no_condition(building):
    assert can_use(building, CONDITIONS[building][1][0], errata=False)


def test_only_the_listed_buildings_have_conditions_and_only_the_golf_course_is_used_up():
    assert {name for name, card in SET.buildings.items() if "condition" in card} == set(CONDITIONS)
    assert [name for name, card in SET.buildings.items() if card.get("single_use")] == ["Golf Course"]


@pytest.mark.parametrize("building", [name for name in SET.buildings if name not in CONDITIONS])
def test_the_other_buildings_work_in_an_empty_park(building):
    assert can_use(building, {})
