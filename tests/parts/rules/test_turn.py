from itertools import permutations

import pytest

from .scene import TWO_ROWS, WHOLE_SLAB, gaps, held, scene, standard_with

ELEVEN = "12-13 13-14 14-15 15-16 16-17 17-18 19-20 20-21 21-22 22-23 23-24"
ALL_ROCKY = {f"{tile}-{tile + 1}": 2 for tile in range(19, 25)}


def test_a_turn_passes_clockwise_and_begins_with_three_chisels_sharpened():
    game = scene({}, {"sharp": 1}, {})
    game.play("end turn")
    assert (game["active"], game["turn"], game.decision) == (1, 1, ("main", 1, 0))
    assert (game.each("sharp"), game.each("dull")) == ([0, 4, 0], [12, 8, 12])


def test_the_first_seat_follows_the_last():
    game = scene({}, {}, {}, active=2)
    game.play("end turn")
    assert (game["active"], game.each("sharp")) == (0, [3, 0, 0])


def test_a_chisel_goes_only_into_a_free_gap_between_two_tiles():
    game = scene({"sharp": 1}, slab=[13, 19, 20, 21], chisels={"13-19": 1})
    assert game.legal("crack") == {"crack 13-20", "crack 19-20", "crack 20-21"}


@pytest.mark.parametrize(
    ("rocks", "sharp", "dull"), [({}, 2, 9), ({"20-21": 1}, 1, 10), ({"20-21": 2}, 0, 11)]
)
def test_each_rock_dulls_one_more_chisel(rocks, sharp, dull):
    game = scene({"sharp": 3}, slab=TWO_ROWS, rocks=rocks)
    game.play("crack 20-21")
    assert (game.each("sharp")[0], game.each("dull")[0], game["chisels"]) == (sharp, dull, {"20-21": 0})


def test_rocks_cannot_be_half_broken():
    game = scene({"sharp": 2}, slab=range(19, 23), rocks={"19-20": 2, "20-21": 1})
    assert game.legal("crack") == {"crack 20-21", "crack 21-22"}


def test_ruling_01_the_things_of_a_turn_come_in_any_order():
    player = {
        "sharp": 1,
        "amber": 1,
        "loose": held("plant", "bone pile", "Velociraptor 1"),
        "items": ["Whetstone"],
    }
    actions = ["crack 20-21", "buy sharpening", "sell plant", "complete Velociraptor", "play Whetstone"]
    for order in permutations(actions):
        game = scene(player, slab=TWO_ROWS, options={"items": 1})
        game.play(*order)
        assert (game.each("sharp")[0], game.each("amber")[0], game.scores) == (3, 2, [5, 0])


def test_ruling_02_the_shortfall_comes_back_from_own_gaps_of_the_players_choice():
    game = scene({}, {}, slab=WHOLE_SLAB, chisels={**gaps(1, ELEVEN), "24-25": 0})
    game.play("end turn")
    assert (game.decision, game.each("sharp")[1]) == (("take back", 1, 2), 1)
    assert game.legal() == {f"take back {gap}" for gap in ELEVEN.split()}
    game.play("take back 14-15", "take back 19-20")
    assert (game.decision, game.each("sharp")[1], len(game["chisels"])) == (("main", 1, 0), 3, 10)


def test_ruling_02_the_gap_closes_and_its_rocks_count_again():
    game = scene({}, {}, slab=WHOLE_SLAB, chisels=gaps(1, ELEVEN), rocks={"14-15": 2})
    game.play("end turn", "take back 14-15", "take back 19-20", "crack 14-15")
    assert (game.each("sharp")[1], game.each("dull")[1]) == (0, 2)


def test_ruling_02_bought_sharpening_takes_chisels_back_too():
    game = scene({"amber": 1}, slab=WHOLE_SLAB, chisels=gaps(0, ELEVEN))
    game.play("buy sharpening")
    assert game.decision == ("take back", 0, 1)
    game.play("take back 12-13")
    assert (game.decision, game.each("sharp")[0]) == (("main", 0, 0), 2)


def test_ruling_02_with_none_on_the_slab_fewer_are_sharpened():
    game = scene({}, {"sharp": 11})
    game.play("end turn")
    assert (game.decision, game.each("sharp")[1]) == (("main", 1, 0), 12)


def test_ruling_02_no_more_come_back_than_lie_on_the_slab():
    game = scene({}, {"sharp": 11}, slab=TWO_ROWS, chisels={"20-21": 1})
    game.play("end turn")
    assert game.decision == ("take back", 1, 1)


@pytest.mark.parametrize(("sharp", "may_end"), [(0, True), (1, True), (2, False)])
def test_ruling_03_a_turn_ends_with_at_most_one_sharp_chisel(sharp, may_end):
    assert ("end turn" in scene({"sharp": sharp}).legal()) == may_end


def test_ruling_03_the_saved_chisel_joins_the_next_three():
    game = scene({"sharp": 1}, slab=TWO_ROWS, rocks={"20-21": 2})
    game.play("end turn", "crack 20-21", "end turn")
    assert game.each("sharp") == [4, 0]


def test_ruling_03_with_no_affordable_gap_all_but_one_go_dull():
    game = scene({"sharp": 2}, rocks=ALL_ROCKY)
    assert game.legal() == {"end turn"}
    game.play("end turn")
    assert (game.each("sharp")[0], game.each("dull")[0]) == (1, 11)


def test_ruling_03_ignoring_rocks_makes_gaps_affordable():
    game = scene({"sharp": 2, "amber": 1}, rocks=ALL_ROCKY)
    game.play("buy ignore rocks")
    assert "end turn" not in game.legal()


def test_ruling_03_chisels_returned_in_another_turn_stay_sharp():
    game = scene(
        {"sharp": 1},
        {"sharp": 1},
        slab=[13, 14, 19, 20, 21, 22, 23, 24, 25],
        tiles=dict.fromkeys([13, 14, 19, 20], "plant"),
        chisels={"14-21": 0, "13-14": 1, "13-19": 1},
    )
    game.play("crack 20-21", "pick plant", "pick plant", "end turn")
    assert game.each("sharp")[1] == 6


def test_ruling_04_a_decision_with_one_option_is_still_a_step():
    game = scene({"sharp": 1}, tiles={19: "plant"})
    game.play("crack 19-20")
    assert (game.legal(), game.each("loose")[0]) == ({"pick plant"}, {})


def test_ruling_20_a_game_is_truncated_after_500_turns():
    game = scene(turn=498, slab=TWO_ROWS, rocks={"20-21": 2})
    game.play("end turn")
    assert not game.position.done
    game.play("crack 20-21", "end turn")
    assert (game.position.truncated, game.position.terminated, game.legal()) == (True, False, set())


def test_ruling_20_a_game_that_ends_on_the_last_allowed_turn_is_not_truncated():
    game = scene({"amber": 1}, slab=[], turn=6, options={"max_turns": 7})
    assert game.play("end turn") == [1, -1]
    assert (game.position.terminated, game.position.truncated) == (True, False)


def test_ruling_20_moving_chisels_about_never_ends_the_game():
    game = scene(
        slab=WHOLE_SLAB,
        chisels={**gaps(0, "12-13 14-15 16-17"), **gaps(1, "26-27 28-29 30-31")},
        options={**standard_with(chisels=3), "max_turns": 20},
    )
    while not game.position.done:
        own = [gap for gap, seat in game["chisels"].items() if seat == game["seat"]]
        if game["phase"] == "take back":
            game.play(*(f"take back {gap}" for gap in own), *(f"crack {gap}" for gap in own))
        game.play("end turn")
    assert (game.position.truncated, game["turn"], len(game["tiles"])) == (True, 20, 45)
