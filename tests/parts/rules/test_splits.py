import pytest

from .scene import TWO_ROWS, WHOLE_SLAB, gaps, held, scene


def picks(game):
    """Lets every claimant pick. Returns who picked each tile."""
    seats = []
    while game["phase"] == "pick":
        seats.append(game["seat"])
        game.play(min(game.legal()))
    return seats


def split_six_off(owners, active):
    """Cuts six plants off with five chisels: four of `owners`, and last the active player's."""
    seats = [{"sharp": int(seat == active)} for seat in range(4)]
    game = scene(
        *seats,
        slab=[*TWO_ROWS, 26, 27, 28],
        tiles=dict.fromkeys([12, 13, 14, 19, 20, 26], "plant"),
        chisels=dict(zip(["14-15", "14-21", "20-21", "20-27"], owners, strict=True)),
        active=active,
    )
    game.play("crack 26-27")
    return game


def test_ruling_05_the_slab_holds_while_any_open_gap_joins_it():
    game = scene({"sharp": 3}, slab=TWO_ROWS)
    game.play("crack 13-14", "crack 14-20")
    assert (game["phase"], len(game["tiles"])) == ("main", 14)
    game.play("crack 20-21")
    assert (game["phase"], list(game["tiles"])) == (
        "pick",
        [str(t) for t in (*range(14, 19), *range(21, 26))],
    )


@pytest.mark.parametrize(("gap", "left"), [("20-21", range(21, 26)), ("23-24", range(19, 24))])
def test_the_smaller_half_is_awarded(gap, left):
    game = scene({"sharp": 1})
    game.play(f"crack {gap}")
    assert set(game["tiles"]) == {str(tile) for tile in left}


def test_a_split_is_settled_before_the_turn_goes_on():
    game = scene({"sharp": 3, "amber": 1}, tiles={19: "plant", 20: "Triceratops 1"})
    game.play("crack 20-21")
    assert game.legal() == {"pick plant", "pick Triceratops 1"}
    game.play("pick plant")
    assert (game.decision, game.each("sharp")[0]) == (("main", 0, 0), 2)


def test_only_the_awarded_half_is_turned_up():
    game = scene({"sharp": 1}, tiles={19: "plant", 20: "Triceratops 1"}, face_down=[20, 21])
    game.play("crack 20-21")
    assert (game["pool"], game["face_down"]) == (held("plant", "Triceratops 1"), [21])
    assert game.position.revealed


def test_ruling_06_chisels_between_the_halves_return_dull_and_others_on_the_slab_stay():
    game = scene({"sharp": 1}, slab=TWO_ROWS, chisels={"13-14": 0, "14-20": 1, "23-24": 1})
    game.play("crack 20-21")
    assert (game.each("dull"), game.each("sharp"), game["chisels"]) == ([12, 11], [0, 0], {"23-24": 1})


def test_ruling_06_chisels_inside_the_awarded_half_return_sharp_and_give_no_claim():
    game = scene({"sharp": 1}, slab=TWO_ROWS, chisels={**gaps(0, "13-14 14-20"), **gaps(1, "12-13 19-20")})
    game.play("crack 20-21")
    assert (game.each("sharp"), game.each("dull")) == ([0, 2], [12, 10])
    assert picks(game) == [0, 0]


def test_ruling_07_more_chisels_pick_first_and_each_takes_half_of_the_rest_rounded_up():
    game = split_six_off([2, 2, 2, 0], active=0)
    assert (game["active"], game.decision) == (0, ("pick", 2, 3))
    assert picks(game) == [2, 2, 2, 0, 0]
    assert (game["leader"], game.decision) == ({"plant": 1}, ("main", 0, 0))


def test_ruling_07_a_claimant_chooses_one_tile_at_a_time():
    game = scene({"sharp": 1}, tiles={19: "plant", 20: "Triceratops 1", 21: "Triceratops 2"})
    game.play("crack 21-22", "pick Triceratops 2")
    assert (game.decision, game.legal()) == (("pick", 0, 1), {"pick plant", "pick Triceratops 1"})


@pytest.mark.parametrize(
    ("owners", "active", "order"),
    [
        ([0, 0, 2, 3], 2, [2, 2, 2, 0, 0, 3]),
        ([1, 1, 3, 3], 2, [3, 3, 3, 1, 1, 2]),
        ([1, 1, 3, 3], 0, [1, 1, 1, 3, 3, 0]),
    ],
)
def test_ties_go_clockwise_from_the_active_player(owners, active, order):
    assert picks(split_six_off(owners, active)) == order


def test_a_claimant_for_whom_nothing_is_left_gets_nothing():
    game = split_six_off([0, 0, 2, 3], active=1)
    assert picks(game) == [0, 0, 0, 1, 1, 2]
    assert (game.each("claim"), game["leader"]) == ([0, 0, 0, 0], {})


def test_what_no_claimant_takes_goes_to_the_field_leader():
    game = scene({"sharp": 1}, tiles={19: "plant", 20: "Pterodactyl"})
    game.play("crack 20-21", "pick plant")
    assert (game["leader"], game["pool"], game["supply"]) == ({"Pterodactyl": 1}, {}, 20)


@pytest.mark.parametrize(("half", "piece", "hidden"), [("first", "plant", 22), ("second", "Pterodactyl", 19)])
def test_ruling_08_the_active_player_chooses_an_even_half_before_it_is_turned_up(half, piece, hidden):
    tiles = {19: "plant", 20: "plant", 21: "Pterodactyl", 22: "Pterodactyl"}
    game = scene({}, {"sharp": 1}, slab=tiles, tiles=tiles, face_down=[19, 22], active=1)
    game.play("crack 20-21")
    assert (game.decision, game["face_down"], game.position.revealed) == (
        ("choose half", 1, 0),
        [19, 22],
        False,
    )
    assert game.legal() == {"award first half", "award second half"}
    game.play(f"award {half} half")
    assert (game["pool"], game["face_down"]) == ({piece: 2}, [hidden])


def test_ruling_08_the_active_player_chooses_even_when_another_ranks_first():
    game = scene({"sharp": 1}, slab=[12, 13, 14, 15, 19, 20, 21, 22], chisels=gaps(1, "13-14 14-20"))
    game.play("crack 20-21")
    assert game.decision == ("choose half", 0, 0)
    game.play("award second half")
    assert game.decision == ("pick", 1, 2)


def test_a_loop_of_chisels_cuts_a_hole():
    game = scene(
        {"sharp": 1},
        slab=WHOLE_SLAB,
        tiles={22: "bone pile"},
        chisels=gaps(0, "15-22 16-22 21-22 22-23 22-28"),
    )
    game.play("crack 22-29")
    assert (game["pool"], len(game["tiles"]), game["chisels"]) == ({"bone pile": 1}, 44, {})


def test_the_outside_of_a_loop_is_awarded_if_it_is_smaller():
    inside = [7, 8, 9, 14, 15, 16, 17, 20, 21, 22, 23, 24, 27, 28, 29, 30, 35, 36, 37]
    outside = [1, 2, 3, 4, 6, 10, 13, 18, 19, 25, 26, 31, 34, 38, 40, 41, 42, 43]
    whole = scene({"sharp": 1}, slab=sorted(inside + outside))
    tiles_of = {action: set(map(int, action.split()[1].split("-"))) for action in whole.legal("crack")}
    last, *loop = sorted(action for action, tiles in tiles_of.items() if len(tiles & set(inside)) == 1)
    chisels = {action.split()[1]: index % 3 + 1 for index, action in enumerate(loop)}
    game = scene({"sharp": 1}, {}, {}, {}, slab=sorted(inside + outside), chisels=chisels)
    game.play(last)
    assert (set(game["tiles"]), sum(game["pool"].values())) == ({str(tile) for tile in inside}, 18)


def test_ruling_09_both_of_the_last_two_tiles_are_turned_up_and_the_splitter_keeps_one():
    tiles = {19: "plant", 20: "Pterodactyl"}
    game = scene({"sharp": 1}, slab=tiles, tiles=tiles, face_down=[19, 20])
    game.play("crack 19-20")
    assert game.legal() == {"pick plant", "pick Pterodactyl"}
    game.play("pick Pterodactyl")
    assert (game["tiles"], game["leader"], game.each("dull")[0]) == ({}, {"plant": 1}, 12)


def test_ruling_09_the_splitter_may_still_trade_and_that_turn_is_the_last():
    tiles = {19: "plant", 20: "Pterodactyl"}
    game = scene({"sharp": 4}, slab=tiles, tiles=tiles)
    game.play("crack 19-20", "pick Pterodactyl", "buy plant")
    assert not game.position.done
    game.play("end turn")
    assert (game.position.terminated, game.scores, game.legal()) == (True, [2, 0], set())
