"""Every card of the standard set takes effect once. The model judges the result, whatever its numbers."""

import pytest

from tests.lockstep.harness import hand_built_counts
from tests.lockstep.world.components import ABILITIES, components_of

from .scene import drawing, scene, standard_with_single_pens

COMPONENTS = standard_with_single_pens()
SET = components_of(COMPONENTS)
TILES = list(SET.tiles)
FREE_BUILDING = next(name for name, card in SET.buildings.items() if "condition" not in card)


def times(rule):
    return hand_built_counts["world"][rule]


def with_a_building_for(ability):
    """Components in which the free building tests this ability."""
    test = {"ability": ability, "target": 4}
    buildings = [{**c, "test": test} if c["name"] == FREE_BUILDING else c for c in COMPONENTS["buildings"]]
    return {**COMPONENTS, "buildings": buildings}


@pytest.mark.parametrize("name", SET.developments)
def test_a_development_helps_in_a_rich_park(name):
    ability = SET.developments[name]["effects"][0].get("ability", ABILITIES[0])
    others = [card for card in SET.buildings if card != FREE_BUILDING][: SET.building_spaces - 1]
    game = scene(
        FREE_BUILDING,
        buildings=[FREE_BUILDING, *others],
        developments=[[name], [card for card in SET.developments if card != name]],
        park=TILES,
        entertainment=SET.tracks["gold"] + 1,
        options={"components": with_a_building_for(ability), "mission": "hard"},
    )
    before = times(f"development: {name}")
    game.succeed("use building")
    assert times(f"development: {name}") > before


@pytest.mark.parametrize("name", SET.danger_cards)
def test_a_danger_card_harms_a_rich_park(name):
    state = {"bottom_row": TILES[:1], "top_row": TILES[-1:], "entertainment": 10}
    game = drawing(name, park=TILES[1:-1], options={"components": COMPONENTS}, **state)
    unharmed = {"danger": 1, "continuous": None, "escaped": [], **state}
    assert any(game[key] != value for key, value in unharmed.items())


@pytest.mark.parametrize("name", [name for name, card in SET.danger_cards.items() if "neutralise" in card])
def test_a_continuous_card_can_be_neutralised(name):
    game = scene("danger card", continuous=name, options={"components": COMPONENTS})
    game.succeed("neutralise")
    assert game["continuous"] is None


@pytest.mark.parametrize("mission", SET.missions)
def test_a_mission_can_be_won(mission):
    options = {"components": COMPONENTS, "mission": mission}
    level = SET.missions[mission]["entertainment"]
    game = scene(
        FREE_BUILDING, buildings=[FREE_BUILDING], park=TILES, entertainment=level - 1, options=options
    )
    assert game.succeed("use building") == 1
