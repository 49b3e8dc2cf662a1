from collections import Counter
from functools import cache

import pytest
from scipy.stats import binomtest, chi2_contingency, chisquare

import jpenv
from tests.lockstep.harness import Lockstep
from tests.lockstep.parts.components import components_of

from .samples import state_of

DEALS = 2000
SIGNIFICANCE = 1e-4
CENTRE = 22
STANDARD = components_of({})


def start(seed=0, **options):
    return Lockstep.from_seed("parts", {"players": 2, **options}, seed, Counter()).state


@cache
def deals():
    game = jpenv.game("parts", players=2, items=2)
    return [state_of(game.start(seed=seed)) for seed in range(DEALS)]


def test_the_standard_box_holds_45_tiles():
    assert Counter(start()["tiles"].values()) == {
        "bone pile": 2,
        "plant": 9,
        "Pterodactyl": 4,
        **{f"Velociraptor {n}": 4 for n in (1, 2)},
        **{f"Triceratops {n}": 3 for n in (1, 2, 3)},
        **{f"Tyrannosaurus {n}": 2 for n in (1, 2, 3, 4)},
        **{f"Brachiosaurus {n}": 1 for n in (1, 2, 3, 4, 5)},
    }


@pytest.mark.parametrize(("name", "tiles"), [("standard", 45), ("retail", 58), ("mini", 19)])
def test_each_set_fills_its_slab(name, tiles):
    assert len(start(components=name)["tiles"]) == tiles


def test_the_standard_slab_has_108_gaps():
    game = jpenv.game("parts")
    assert sum(game.action_name(action).startswith("crack ") for action in range(game.num_actions)) == 108


def test_a_face_up_bone_pile_is_ringed_by_22_open_fossils_21_hidden_ones_and_a_hidden_bone_pile():
    for state in deals()[:100]:
        hidden = [state["tiles"][str(tile)] for tile in state["face_down"]]
        assert state["tiles"][str(CENTRE)] == "bone pile"
        assert CENTRE not in state["face_down"]
        assert (len(hidden), hidden.count("bone pile")) == (22, 1)


def test_later_seats_start_with_a_sharp_chisel_an_amber_or_both():
    state = start(players=4)
    assert [(p["sharp"], p["dull"], p["amber"]) for p in state["players"]] == [
        (3, 9, 0),
        (1, 11, 0),
        (0, 12, 1),
        (1, 11, 1),
    ]
    assert (state["supply"], state["seat"]) == (18, 0)


def test_the_fifth_seat_of_retail_starts_like_the_fourth():
    fifth = start(players=5, components="retail")["players"][4]
    assert (fifth["sharp"], fifth["dull"], fifth["amber"]) == (1, 11, 1)


@pytest.mark.parametrize(("options", "cards"), [({}, 0), ({"items": 1}, 1), ({"items": 2}, 2)])
def test_each_player_gets_the_chosen_number_of_cards(options, cards):
    assert [len(player["items"]) for player in start(players=3, **options)["players"]] == [cards] * 3


def test_every_piece_is_as_likely_in_one_cell_as_in_another():
    cells = [Counter(state["tiles"][str(tile)] for state in deals()) for tile in range(45) if tile != CENTRE]
    table = [[cell[piece] for piece in STANDARD.pieces] for cell in cells]
    assert chi2_contingency(table).pvalue > SIGNIFICANCE


def test_neighbouring_pieces_are_unrelated():
    pairs = Counter((state["tiles"]["0"] == "plant") + (state["tiles"]["1"] == "plant") for state in deals())
    expected = [DEALS * ways / (44 * 43) for ways in (35 * 34, 2 * 9 * 35, 9 * 8)]
    assert chisquare([pairs[0], pairs[1], pairs[2]], expected).pvalue > SIGNIFICANCE


def test_every_cell_is_face_down_equally_often():
    hidden = Counter(tile for state in deals() for tile in state["face_down"])
    table = [[hidden[tile], DEALS - hidden[tile]] for tile in range(45) if tile != CENTRE]
    assert chi2_contingency(table).pvalue > SIGNIFICANCE


def test_every_fossil_is_face_down_equally_often():
    hidden = Counter(state["tiles"][str(tile)] for state in deals() for tile in state["face_down"])
    table = [[hidden[p], DEALS * n - hidden[p]] for p, n in STANDARD.box.items() if p != "bone pile"]
    assert chi2_contingency(table).pvalue > SIGNIFICANCE


def test_each_side_of_a_gap_has_a_rock_one_time_in_five():
    rocks = Counter(state["rocks"].get(gap, 0) for state in deals() for gap in STANDARD.gaps)
    expected = [DEALS * 108 * share for share in (0.64, 0.32, 0.04)]
    assert chisquare([rocks[0], rocks[1], rocks[2]], expected).pvalue > SIGNIFICANCE


def test_every_gap_is_equally_rocky():
    rocks = Counter((gap, state["rocks"].get(gap, 0)) for state in deals() for gap in STANDARD.gaps)
    table = [[rocks[gap, count] for count in range(3)] for gap in STANDARD.gaps]
    assert chi2_contingency(table).pvalue > SIGNIFICANCE


def test_rocks_say_nothing_about_the_fossil_beside_them():
    rocks = Counter(
        (state["tiles"][str(tile)], state["rocks"].get(gap, 0))
        for state in deals()
        for gap, (tile, _) in STANDARD.gaps.items()
    )
    table = [[rocks[piece, count] for count in range(3)] for piece in STANDARD.pieces]
    assert chi2_contingency(table).pvalue > SIGNIFICANCE


@pytest.mark.parametrize("seat", [0, 1])
def test_every_card_is_dealt_equally_often(seat):
    dealt = Counter(card for state in deals() for card in state["players"][seat]["items"])
    assert min(binomtest(dealt[card], DEALS, 0.2).pvalue for card in STANDARD.items) > SIGNIFICANCE / 10
