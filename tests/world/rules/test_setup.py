"""The first position, and the standard set's values that the rulebook prints."""

from collections import Counter

import pytest

import jpenv
from tests.lockstep.harness import Lockstep, game_of
from tests.lockstep.world.components import components_of

from .scene import COMPONENTS, TEAM

STANDARD = components_of("standard")


def first_states(games, **options):
    options = {"players": 3, "components": COMPONENTS, **options}
    return [Lockstep.from_seed("world", options, seed, Counter()).state for seed in range(games)]


def bronze_tiles(state):
    return len(components_of(COMPONENTS).matching(state["dig_site"], {"medal": "bronze"}))


def test_the_box_holds_what_the_rulebook_lists():
    parts = (STANDARD.tiles, STANDARD.buildings, STANDARD.developments, STANDARD.danger_cards)
    assert [len(part) for part in parts] == [16, 15, 15, 15]
    assert (len(STANDARD.employees), STANDARD.dig_site_tiles, STANDARD.row_tiles) == (6, 6, 3)
    assert (STANDARD.timer_targets, STANDARD.tracks["danger_limit"]) == ([7, 8, 8, 9, 9], 20)


def test_the_missions_are_the_rulebooks():
    keys = ("big_predators", "small_predators", "small_herbivores", "big_herbivores", "entertainment")
    missions = {name: [mission[key] for key in keys] for name, mission in STANDARD.missions.items()}
    assert missions == {"easy": [1, 2, 3, 1, 14], "medium": [1, 3, 3, 2, 17], "hard": [2, 4, 3, 3, 20]}


@pytest.mark.parametrize(
    ("name", "group", "medal"),
    [
        ("Tyrannosaurus Rex", "big predator", "gold"),
        ("Velociraptor", "small predator", "silver"),
        ("Apatosaurus", "big herbivore", "gold"),
        ("Gallimimus", "small herbivore", "bronze"),
    ],
)
def test_the_rulebooks_example_dinosaurs(name, group, medal):
    assert (STANDARD.tiles[name]["group"], STANDARD.tiles[name]["medal"]) == (group, medal)


@pytest.mark.parametrize("target", ["dig", "research"])
def test_gold_dinosaurs_are_the_hardest(target):
    gold = [tile[target] for tile in STANDARD.tiles.values() if tile["medal"] == "gold"]
    others = [tile[target] for tile in STANDARD.tiles.values() if tile["medal"] != "gold"]
    assert min(gold) > max(others)


def test_the_rulebooks_example_danger_cards():
    escape = STANDARD.danger_cards["Dinosaur Escape!"]
    malfunction = STANDARD.danger_cards["Malfunction"]
    assert escape == {"name": "Dinosaur Escape!", "effects": [{"kind": "escape", "diet": "carnivore"}]}
    assert malfunction["effects"] == [{"kind": "forbid_buildings"}]
    assert malfunction["neutralise"] == {"ability": "construction", "target": 8}


def test_the_tracks_start_at_one_with_six_tiles_dealt_and_every_deck_shuffled():
    first, second = first_states(2)
    assert (first["danger"], first["entertainment"], first["round"]) == (1, 1, 1)
    assert (len(first["dig_site"]), len(first["bag"])) == (6, 10)
    for deck in ("building_deck", "development_deck", "danger_deck"):
        assert (len(first[deck]["unseen"]), first[deck]["known"]) == (15, [])
        assert first[deck] != second[deck]


@pytest.mark.parametrize("players", [1, 7])
def test_ruling_1_two_to_six_play(players):
    with pytest.raises(ValueError, match="players"):
        jpenv.game("world", players=players)


def test_ruling_1_the_defaults_are_the_errata_without_harder_play():
    options = game_of("world", {"players": 2}).start(seed=0).to_dict()["options"]
    keys = ("errata", "harder_continuous", "harder_sixth_round", "max_rounds")
    assert [options[key] for key in keys] == [True, False, False, 200]


def test_ruling_1_employees_are_the_line_up_or_named():
    assert first_states(1)[0]["employees"] == ["Director", "Researcher", "Park Ranger"]
    assert first_states(1, employees=TEAM[:3])[0]["employees"] == TEAM[:3]


def test_ruling_1_random_employees_are_distinct_and_change_between_games():
    teams = [tuple(state["employees"]) for state in first_states(20, employees="random")]
    assert {len(set(team)) for team in teams} == {3}
    assert len(set(teams)) > 10


def test_ruling_2_erratum_the_first_dig_site_has_two_bronze_tiles():
    assert min(map(bronze_tiles, first_states(40))) == 2
    assert min(map(bronze_tiles, first_states(40, errata=False))) < 2


def test_ruling_3_seat_0_starts_with_the_hammond_marker():
    assert {(state["hammond"], state["seat"]) for state in first_states(5)} == {(0, 0)}
