import pytest

from .scene import TWO_ROWS, held, scene


def with_cards(*cards, player=None, rival=None, **state):
    return scene({"items": list(cards), **(player or {})}, rival or {}, options={"items": 2}, **state)


def test_a_card_is_shown_and_discarded_when_played():
    game = with_cards("Tool Roll", "Whetstone", rival={"items": ["Supply Crate"]})
    assert game.legal("play") == {"play Tool Roll", "play Whetstone"}
    game.play("play Whetstone")
    assert (game.legal("play"), game["played_items"]) == ({"play Tool Roll"}, ["Whetstone"])
    assert game.position.revealed


@pytest.mark.parametrize(
    ("cards", "saved"), [(["Tool Roll"], 2), (["Supply Crate"], 3), (["Tool Roll", "Supply Crate"], 4)]
)
def test_saving_cards_keep_more_chisels_sharp(cards, saved):
    game = with_cards(*cards, player={"sharp": saved + 1}, slab=TWO_ROWS)
    game.play(*(f"play {card}" for card in cards))
    assert "end turn" not in game.legal()
    game.play("crack 20-21", "end turn")
    assert (game.each("sharp")[0], game["this_turn"]["may_save"]) == (saved, 1)


@pytest.mark.parametrize(
    ("cards", "left"), [(["Trade Voucher"], 1), (["Museum Grant"], 2), (["Trade Voucher", "Museum Grant"], 3)]
)
def test_discounts_lower_the_price_of_a_third_purchase(cards, left):
    game = with_cards(*cards, player={"amber": 6}, leader={"plant": 3})
    game.play("buy plant", "buy plant", *(f"play {card}" for card in cards), "buy plant")
    assert game.each("amber")[0] == left


def test_a_discount_never_pays_out_and_one_purchase_uses_it_up():
    game = with_cards("Museum Grant", player={"amber": 2}, leader={"plant": 2})
    game.play("play Museum Grant", "buy plant")
    assert game.each("amber")[0] == 2
    game.play("buy plant")
    assert game.each("amber")[0] == 0


def test_a_discount_outlasts_finding_a_bone_pile():
    game = with_cards("Trade Voucher", tiles={19: "bone pile", 25: "plant"}, face_down=[19])
    game.play("play Trade Voucher", "buy tile 19", "buy tile 25")
    assert game.each("loose")[0] == held("plant")


def test_a_discount_lapses_with_the_turn():
    game = with_cards("Trade Voucher")
    game.play("play Trade Voucher", "end turn")
    assert game.legal("buy") == set()


@pytest.mark.parametrize(("card", "sharp"), [("Whetstone", 1), ("Grinding Wheel", 2)])
def test_sharpening_cards_are_not_purchases(card, sharp):
    game = with_cards(card)
    game.play(f"play {card}")
    assert (game.each("sharp")[0], game["this_turn"]["purchases"]) == (sharp, 0)


def test_a_sharpening_card_takes_chisels_back_when_none_is_dull():
    game = with_cards("Whetstone", player={"sharp": 11}, slab=TWO_ROWS, chisels={"20-21": 0})
    game.play("play Whetstone")
    assert game.legal() == {"take back 20-21"}


def test_the_rock_hammer_adds_to_a_purchase():
    game = with_cards("Rock Hammer", player={"amber": 1, "sharp": 1}, slab=TWO_ROWS, rocks={"20-21": 2})
    game.play("play Rock Hammer", "buy ignore rocks", "crack 20-21")
    assert game["this_turn"]["ignore_rocks"] == 3


def test_the_market_stall_allows_a_second_sale():
    game = with_cards("Market Stall", player={"loose": {"plant": 3}})
    game.play("sell plant", "play Market Stall", "sell plant")
    assert (game.each("amber")[0], game.legal("sell")) == (2, set())


def test_the_ground_radar_shows_two_different_tiles_and_leaves_them_face_down():
    game = with_cards("Ground Radar", face_down=[19, 21, 23])
    game.play("play Ground Radar", "peek at tile 23")
    assert game.legal() == {"peek at tile 19", "peek at tile 21"}
    game.play("peek at tile 19")
    assert (game["phase"], game.each("peeked"), game["face_down"]) == ("main", [[19, 23], []], [19, 21, 23])


def test_the_ground_radar_needs_a_face_down_tile_and_makes_do_with_one():
    assert with_cards("Ground Radar").legal("play") == set()
    game = with_cards("Ground Radar", face_down=[21])
    game.play("play Ground Radar")
    assert game.decision == ("peek", 0, 1)


def test_the_crowbar_needs_an_own_chisel_on_the_slab():
    assert with_cards("Crowbar", slab=TWO_ROWS, chisels={"20-21": 1}).legal("play") == set()


@pytest.mark.parametrize("target", ["20-21", "22-23"])
def test_the_crowbar_moves_a_chisel_for_nothing(target):
    game = with_cards("Rock Hammer", "Crowbar", slab=TWO_ROWS, chisels={"20-21": 0}, rocks={target: 2})
    game.play("play Rock Hammer", "play Crowbar", "take back 20-21", f"crack {target}")
    assert (game["chisels"], game.each("dull")[0], game["this_turn"]["ignore_rocks"]) == ({target: 0}, 11, 2)


def test_a_moved_chisel_can_split_the_slab():
    game = with_cards("Crowbar", slab=[13, 19, 20, 21], tiles={21: "plant"}, chisels={"13-19": 0})
    game.play("play Crowbar", "take back 13-19", "crack 20-21", "pick plant")
    assert (game["phase"], game.each("loose")[0], game.each("dull")[0]) == ("main", held("plant"), 12)
