"""Using buildings, and the medals on the entertainment track."""

import pytest

from .scene import ALL_MEDALS, GALLI, MEDALLISTS, scene

BRONZE, SILVER, GOLD = MEDALLISTS.values()
BASE = {"errata": False}


def on(building, **state):
    return scene(building, buildings=[building], **state)


def test_a_passed_test_moves_entertainment_by_the_buildings_step_and_the_building_stays():
    game = on("Gallimimus Valley", park=[GALLI])
    game.throw("use building", 6)
    assert game.roll == ("expertise", 2, 0, 6)
    assert (game["entertainment"], game["buildings"]) == (3, ["Gallimimus Valley"])


def test_a_development_can_add_to_the_step_of_a_passed_test():
    passed, failed = (on("Gift Shop", hand=["Advertising Campaign"]) for _ in range(2))
    passed.succeed("use building")
    failed.fail("use building")
    assert (passed["entertainment"], failed["entertainment"]) == (3, 1)


def test_ruling_11_the_condition_is_checked_at_the_moment_of_use():
    game = scene("Enclosure A", "Gallimimus Valley", buildings=["Gallimimus Valley"], top_row=[GALLI])
    game.succeed(f"pen {GALLI}")
    assert game.legal() == {"pass", "use building"}


def test_ruling_11_a_loose_dinosaur_is_in_the_park_and_one_in_the_laboratory_is_not():
    assert on("Gallimimus Valley", top_row=[GALLI]).legal() == {"pass"}
    game = on("Gallimimus Valley", park=[GALLI], escaped=[GALLI])
    game.succeed("use building")
    assert game["entertainment"] == 3


@pytest.mark.parametrize(("dice", "entertainment"), [(5, 6), (6, 10)])
def test_ruling_12_erratum_the_golf_course_leaves_the_game_after_one_roll(dice, entertainment):
    game = on("Golf Course", entertainment=6, park=ALL_MEDALS)
    game.throw("use building", dice)
    assert (game["buildings"], game["removed_buildings"]) == ([], ["Golf Course"])
    assert game["entertainment"] == entertainment
    assert "Golf Course" not in game["building_deck"]["known"]


def test_ruling_12_a_pass_does_not_use_up_the_golf_course():
    game = on("Golf Course", entertainment=6)
    game.play("pass")
    assert game["buildings"] == ["Golf Course"]


def test_ruling_12_the_golf_course_frees_its_space():
    buildings = ["Golf Course", "Aviary", "Gift Shop", "Food Court"]
    game = scene(
        "Golf Course",
        "main street",
        players=3,
        buildings=buildings,
        entertainment=6,
        building_deck=["Monorail"],
    )
    game.play("use building")
    game.succeed("shop")
    game.succeed("take building")
    assert (game.decision, len(game["buildings"])) == (("act", 2), 4)


def test_ruling_1_without_errata_the_golf_course_has_no_limits():
    game = on("Golf Course", options=BASE)
    game.succeed("use building")
    assert (game["entertainment"], game["buildings"]) == (4, ["Golf Course"])


@pytest.mark.parametrize(("errata", "needed"), [(True, 2), (False, 1)])
@pytest.mark.parametrize(
    ("space", "earlier", "tiles"), [(5, [], BRONZE), (10, BRONZE, SILVER), (15, BRONZE + SILVER, GOLD)]
)
def test_ruling_13_erratum_entertainment_stops_before_a_medal_without_its_tiles(
    errata, needed, space, earlier, tiles
):
    reached = []
    for number in (needed - 1, needed):
        state = {"park": earlier + tiles[:number], "entertainment": space - 2, "options": {"errata": errata}}
        game = on("Food Court", hand=["Advertising Campaign"], **state)
        game.succeed("use building")
        reached.append(game["entertainment"])
    assert reached == [space - 1, space]


def test_ruling_13_a_medal_cannot_be_jumped_and_better_tiles_do_not_stand_in():
    game = on("Pachy Arena", entertainment=4, park=SILVER + GOLD)
    game.succeed("use building")
    assert game["entertainment"] == 4


def test_ruling_13_loose_dinosaurs_count_for_a_medal():
    game = on("Gift Shop", entertainment=4, park=BRONZE, escaped=BRONZE)
    game.succeed("use building")
    assert game["entertainment"] == 5


def test_beyond_a_medal_that_the_park_lacks_entertainment_neither_rises_nor_falls():
    game = on("Gift Shop", entertainment=7)
    game.succeed("use building")
    assert game["entertainment"] == 7


def test_ruling_19_entertainment_ends_at_20():
    game = on("Pachy Arena", entertainment=19, park=ALL_MEDALS)
    game.succeed("use building")
    assert game["entertainment"] == 20
