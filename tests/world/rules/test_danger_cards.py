"""What each kind of danger card does, and how a continuous one ends."""

import pytest

from tests.lockstep.world.changed_sets import check, danger_card, effect

from .scene import (
    APATO,
    COMPY,
    GALLI,
    RAPTOR,
    REX,
    STYGI,
    drawing,
    last_action,
    pinned_with,
    placing,
    scene,
)

LOCATIONS = ["dig site", "laboratory", "main street", "trade zone"]
FILTERS = {
    "all": ({}, [REX, RAPTOR, COMPY, STYGI, GALLI, APATO]),
    "carnivores": ({"diet": "carnivore"}, [REX, RAPTOR, COMPY]),
    "herbivores": ({"diet": "herbivore"}, [STYGI, GALLI, APATO]),
    "a group": ({"group": "small predator"}, [RAPTOR, COMPY]),
    "a medal": ({"medal": "gold"}, [REX, APATO]),
    "names": ({"names": [RAPTOR, GALLI, "Baryonyx"]}, [RAPTOR, GALLI]),
    "two keys": ({"medal": "bronze", "diet": "herbivore"}, [GALLI]),
}
ESCAPES = [danger_card(f"Escape of {name}", effect("escape", **keys)) for name, (keys, _) in FILTERS.items()]
CLOSURES = [
    danger_card(f"No {place}", effect("close", location=place), neutralise=check("defence", 5))
    for place in LOCATIONS
]
THEFT = danger_card("Theft", effect("empty_row", row="top"))
WITH_ESCAPES = {"components": pinned_with(danger_cards=[*ESCAPES, THEFT])}
WITH_CLOSURES = {"components": pinned_with(danger_cards=CLOSURES)}


def test_an_immediate_card_takes_effect_and_goes_under_the_deck():
    game = drawing("Tropical Storm")
    assert (game["danger"], game["continuous"]) == (4, None)
    assert game["danger_deck"]["known"][-1] == "Tropical Storm"


def test_a_continuous_card_stays_on_the_board():
    game = drawing("Power Cut")
    assert (game["danger"], game["continuous"]) == (2, "Power Cut")
    assert "Power Cut" not in game["danger_deck"]["known"]


def test_further_continuous_cards_go_under_without_effect_until_an_immediate_one_comes():
    game = drawing("Power Cut", "Protest", "Cracked Fence", "Sabotage", continuous="Malfunction")
    known = game["danger_deck"]["known"]
    assert (game["continuous"], game["danger"]) == ("Malfunction", 1 + 2)
    assert (known[0], known[-3:]) == ("Sabotage", ["Power Cut", "Protest", "Cracked Fence"])


@pytest.mark.parametrize("name", FILTERS)
def test_an_escape_frees_the_matching_tiles_of_the_park_alone(name):
    state = {"park": FILTERS["all"][1], "top_row": ["Baryonyx"], "options": WITH_ESCAPES}
    assert drawing(f"Escape of {name}", **state)["escaped"] == FILTERS[name][1]


def test_an_escape_may_free_part_of_a_hexagon():
    assert drawing("Stampede", enclosures={"Enclosure E": [GALLI, APATO]})["escaped"] == [APATO]


@pytest.mark.parametrize(("before", "after"), [(6, 4), (2, 1), (1, 1)])
def test_ruling_19_entertainment_falls_but_not_below_1(before, after):
    assert drawing("Bad Press", entertainment=before)["entertainment"] == after


def test_ruling_15_falling_entertainment_takes_no_development_away():
    hand = ["Investor Network", "Field Guide"]
    game = drawing("Bad Press", entertainment=5, hand=hand)
    assert (game["developments"][0], game["phase"]) == (hand, "place")


@pytest.mark.parametrize(
    ("card", "bottom_row", "top_row"), [("Contaminated Samples", [], [STYGI]), ("Theft", [COMPY, GALLI], [])]
)
def test_a_card_can_send_one_laboratory_row_back_to_the_bag(card, bottom_row, top_row):
    game = drawing(card, bottom_row=[COMPY, GALLI], top_row=[STYGI], options=WITH_ESCAPES)
    assert (game["bottom_row"], game["top_row"]) == (bottom_row, top_row)
    assert {COMPY, GALLI, STYGI} - {*bottom_row, *top_row} <= set(game["bag"])


def test_ruling_2_an_emptied_row_refills_a_dig_site_that_has_room():
    tiles = [tile["name"] for tile in WITH_ESCAPES["components"]["dinosaurs"]]
    game = drawing("Contaminated Samples", dig_site=tiles[:5], bottom_row=tiles[5:8], park=tiles[8:], bag=[])
    assert (len(game["dig_site"]), len(game["bag"])) == (6, 2)


@pytest.mark.parametrize("errata", [True, False])
def test_malfunction_stops_the_use_of_buildings(errata):
    game = scene("Gift Shop", buildings=["Gift Shop"], continuous="Malfunction", options={"errata": errata})
    assert game.legal() == {"pass"}
    game.play("pass")


@pytest.mark.parametrize("closed", LOCATIONS)
def test_a_closed_location_takes_markers_but_allows_only_a_pass(closed):
    state = {"continuous": f"No {closed}", "options": WITH_CLOSURES, "players": 4}
    assert f"place on {closed}" in placing(**state).legal()
    game = scene(*LOCATIONS, bottom_row=[GALLI], developments=[["Field Guide"], [], [], []], **state)
    idle = []
    for location in LOCATIONS:
        idle += [location] * (game.legal() == {"pass"})
        game.play("pass")
    assert idle == [closed]


def test_a_penalty_lowers_one_ability_on_the_timer_and_against_the_card_too():
    game = last_action("danger card", continuous="Budget Freeze", hand=["Corporate Sponsor"], entertainment=5)
    game.fail("neutralise")
    assert [(roll["seat"], roll["modifier"]) for roll in game["rolls"]] == [(0, 3 - 2), (1, -2)]
    other = scene("laboratory", bottom_row=[GALLI], continuous="Budget Freeze")
    other.play(f"research {GALLI}")
    assert other.roll == ("research", 2, 0, 5)


def test_danger_each_round_starts_in_the_round_after_the_card_is_drawn():
    game = drawing("Outbreak")
    assert game["danger"] == 2
    game.play("place on dig site", "place on dig site", "keep hammond", "pass")
    game.succeed("pass")
    assert game["danger"] == 3


def test_ruling_18_a_neutralised_card_goes_under_the_deck_and_stops_at_once():
    game = scene("danger card", "Gift Shop", buildings=["Gift Shop"], continuous="Malfunction")
    game.throw("neutralise", 8)
    assert (game.roll, game["continuous"]) == (("construction", 2, 0, 8), None)
    assert (game["danger_deck"]["known"][-1], game.legal()) == ("Malfunction", {"pass", "use building"})
