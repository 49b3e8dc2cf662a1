import pytest

from .scene import TWO_ROWS, gaps, held, scene


def test_bought_sharpening_readies_two_chisels_that_must_be_used_as_usual():
    game = scene({"amber": 1})
    game.play("buy sharpening")
    assert (game.each("sharp")[0], game.each("dull")[0], game.legal("end")) == (2, 10, set())


def test_a_tile_of_the_field_leader_can_be_bought():
    game = scene({"amber": 1}, leader=held("plant", "plant", "Triceratops 1"))
    game.play("buy plant")
    assert (game.each("loose")[0], game["leader"]) == ({"plant": 1}, held("plant", "Triceratops 1"))


def test_nothing_is_bought_without_the_price():
    game = scene({"amber": 2}, leader={"plant": 2})
    game.play("buy plant")
    assert game.legal("buy") == set()


def test_a_face_up_bone_pile_on_the_slab_is_not_for_sale():
    assert scene({"amber": 1}, tiles={19: "bone pile"}).legal("buy tile") == {"buy tile 25"}


def test_one_tile_a_turn_sells_for_one_amber():
    game = scene({"loose": {"plant": 2}})
    game.play("sell plant")
    assert (game.each("amber")[0], game["supply"], game.legal("sell")) == (1, 19, set())


def test_the_next_turn_has_a_sale_again():
    game = scene({"loose": {"plant": 1}}, {"loose": {"plant": 1}})
    game.play("sell plant", "end turn")
    assert game.legal("sell") == {"sell plant"}


def test_complete_dinosaurs_cannot_be_sold():
    assert scene({"skeletons": held("Pterodactyl", "Velociraptor")}).legal("sell") == set()


def test_ruling_10_purchases_cost_1_2_and_3_and_there_is_no_fourth():
    game = scene({"amber": 15})
    for left in (14, 12, 9):
        game.play("buy ignore rocks")
        assert game.each("amber")[0] == left
    assert game.legal("buy") == set()


def test_ruling_10_prices_start_again_each_turn():
    game = scene({"amber": 4}, slab=TWO_ROWS, rocks={"20-21": 2}, leader={"plant": 3})
    game.play("buy plant", "buy plant", "end turn", "crack 20-21", "end turn", "buy plant")
    assert game.each("amber")[0] == 0


def test_ruling_10_a_useless_purchase_is_allowed():
    game = scene({"amber": 3, "sharp": 12}, slab=[])
    game.play("buy sharpening", "buy ignore rocks")
    assert (game.each("amber")[0], game.each("sharp")[0]) == (0, 12)


def test_ruling_10_the_field_leader_sells_bone_piles():
    game = scene({"amber": 1}, leader={"bone pile": 1})
    game.play("buy bone pile")
    assert game.each("loose")[0] == {"bone pile": 1}


def test_ruling_11_two_chisels_ignore_rocks_whether_or_not_they_meet_any():
    game = scene({"amber": 1, "sharp": 5}, slab=TWO_ROWS, rocks={"20-21": 2, "22-23": 2})
    game.play("buy ignore rocks", "crack 21-22", "crack 20-21")
    assert game.each("sharp")[0] == 3
    game.play("crack 22-23")
    assert game.each("sharp")[0] == 0


def test_ruling_11_it_adds_up():
    rocks = dict.fromkeys(["19-20", "20-21", "21-22", "22-23"], 2)
    game = scene({"amber": 3, "sharp": 4}, slab=TWO_ROWS, rocks=rocks)
    game.play("buy ignore rocks", "buy ignore rocks", *(f"crack {gap}" for gap in rocks))
    assert (len(game["chisels"]), game.each("dull")[0]) == (4, 8)


def test_ruling_11_it_lapses_with_the_turn():
    game = scene({"amber": 1}, slab=TWO_ROWS, rocks={"20-21": 2, "22-23": 2})
    game.play("buy ignore rocks", "end turn", "crack 20-21", "end turn", "crack 22-23")
    assert game.each("sharp") == [0, 0]


def test_ruling_12_a_tile_that_holds_the_slab_together_is_not_for_sale():
    assert scene({"amber": 1}).legal("buy tile") == {"buy tile 19", "buy tile 25"}


def test_ruling_12_chisels_count_when_judging_whether_the_rest_holds():
    assert scene({"amber": 1}, slab=[13, 19, 20]).legal("buy tile") == {f"buy tile {t}" for t in (13, 19, 20)}
    game = scene({"amber": 1}, slab=[13, 19, 20], chisels={"19-20": 1})
    assert game.legal("buy tile") == {"buy tile 19", "buy tile 20"}


def test_ruling_12_the_last_two_tiles_are_not_for_sale():
    game = scene({"amber": 3}, slab=[19, 20, 21])
    game.play("buy tile 19")
    assert (game.legal("buy tile"), game.legal("buy sharp")) == (set(), {"buy sharpening"})


def test_ruling_12_chisels_round_a_bought_tile_return_dull():
    chisels = {"12-13": 0, **gaps(1, "13-14 13-20 22-23")}
    game = scene({"amber": 1}, slab=TWO_ROWS, tiles={13: "plant"}, chisels=chisels)
    game.play("buy tile 13")
    assert (game.each("dull"), game["chisels"]) == ([12, 11], {"22-23": 1})
    assert (game.each("loose"), game["phase"]) == ([{"plant": 1}, {}], "main")


def test_ruling_13_a_tile_bought_face_down_is_secret():
    game = scene({"amber": 1}, tiles={19: "Triceratops 1"}, face_down=[19])
    game.play("buy tile 19")
    assert game.each("secret")[0] == game.each("loose")[0] == {"Triceratops 1": 1}
    assert game.position.revealed


def test_ruling_13_a_hidden_bone_pile_is_turned_up_and_stays_unpaid_and_uncounted():
    game = scene({"amber": 1}, tiles={19: "bone pile"}, face_down=[19])
    game.play("buy tile 19")
    assert (game["tiles"]["19"], game["face_down"], game.position.revealed) == ("bone pile", [], True)
    assert (game.each("amber")[0], game["this_turn"]["purchases"]) == (1, 0)
    assert game.legal("buy tile") == {"buy tile 25"}


def test_ruling_13_the_legal_actions_do_not_betray_a_hidden_bone_pile():
    games = [scene({"amber": 1}, tiles={19: piece}, face_down=[19]) for piece in ("bone pile", "plant")]
    assert games[0].legal() == games[1].legal() >= {"buy tile 19"}


@pytest.mark.parametrize("piece", ["Triceratops 1", "plant", "bone pile"])
def test_ruling_14_any_loose_tile_can_be_sold(piece):
    game = scene({"loose": {piece: 1}})
    game.play(f"sell {piece}")
    assert (game.each("loose")[0], game["leader"], game.each("amber")[0]) == ({}, {piece: 1}, 1)


def test_ruling_15_with_no_amber_left_nothing_is_sold_until_some_is_spent():
    game = scene({"amber": 5, "loose": {"plant": 1}}, {"amber": 15})
    assert game.legal("sell") == set()
    game.play("buy ignore rocks")
    assert (game["supply"], game.legal("sell")) == (1, {"sell plant"})


def test_ruling_15_with_no_amber_left_a_skeleton_earns_none():
    game = scene({"sharp": 1}, {"amber": 20}, tiles={19: "Pterodactyl"})
    game.play("crack 19-20", "pick Pterodactyl")
    assert (game.each("skeletons")[0], game.each("amber")) == ({"Pterodactyl": 1}, [0, 20])


def test_ruling_15_the_price_of_a_last_part_can_come_straight_back():
    game = scene({"amber": 1, "loose": held("Velociraptor 1")}, {"amber": 19}, leader=held("Velociraptor 2"))
    game.play("buy Velociraptor 2")
    assert (game.each("amber"), game["supply"]) == ([1, 19], 0)
