"""The danger timer, the toll and harder play."""

import pytest

from .scene import COMPY, GALLI, RAPTOR, REX, drawing, last_action

QUIET = ["Dinosaur Escape!"]  # does nothing in a park without carnivores
ICONS = ["finance", "research", "defence", "construction", "showmanship"]
DIRECTORS_DICE = [3, 1, 2, 2, 2]
FINANCE_CARDS = [[], ["Investor Network", "Credit Line"]]


@pytest.mark.parametrize("lap", [0, 6, 12])
def test_ruling_16_the_holder_tests_the_five_abilities_in_turn(lap):
    for number, (ability, dice) in enumerate(zip(ICONS, DIRECTORS_DICE, strict=True), 1):
        game = last_action(round=lap + number)
        game.play("pass")
        assert (game.roll, game["rolls"][0]["seat"]) == ((ability, dice, 0, 7), 1)


@pytest.mark.parametrize(("players", "target"), [(2, 7), (3, 8), (4, 8), (5, 9), (6, 9)])
def test_the_timers_target_depends_on_the_number_of_players(players, target):
    game = last_action(players=players, danger_deck=["Sabotage"])
    game.throw("pass", target)
    assert (game.roll[-1], game["danger"], game["danger_deck"]["unseen"]) == (target, 1, ["Sabotage"])


def test_ruling_17_a_failed_timer_test_costs_a_step_and_a_card():
    game = last_action(danger_deck=["Sabotage"])
    game.throw("pass", 6)
    assert (game["danger"], game["danger_deck"]["known"][-1]) == (1 + 1 + 4, "Sabotage")


@pytest.mark.parametrize("number", [6, 12, 198])
def test_ruling_16_every_sixth_round_draws_a_card_with_no_roll_and_no_step(number):
    game = last_action(round=number, danger_deck=["Sabotage"])
    game.play("pass")
    assert (game["rolls"], game["danger"], game.position.revealed) == ([], 1 + 4, True)


def test_ruling_1_erratum_no_development_affects_the_timer():
    finance = last_action(developments=FINANCE_CARDS)
    finance.fail("pass")
    assert (finance.roll, len(finance["rolls"])) == (("finance", 3, 0, 7), 1)
    research = last_action(round=2, developments=[[], ["Lab Assistant"]])
    research.play("pass")
    assert research.roll == ("research", 1, 0, 7)


def test_ruling_1_without_errata_the_holders_developments_count_on_the_timer():
    finance = last_action(developments=FINANCE_CARDS, options={"errata": False})
    finance.fail("pass")
    assert (finance.roll, len(finance["rolls"])) == (("finance", 3, 2, 7), 2)
    research = last_action(
        round=2, developments=[["Gene Sequencer"], ["Lab Assistant"]], options={"errata": False}
    )
    research.play("pass")
    assert research.roll == ("research", 2, 0, 7)


def test_ruling_17_the_toll_is_the_sum_on_all_loose_tiles_even_after_a_passed_test():
    game = last_action(park=[REX, RAPTOR, GALLI], escaped=[REX, RAPTOR])
    game.succeed("pass")
    assert (game["danger"], game["escaped"]) == (1 + 3 + 2, [REX, RAPTOR])


def test_ruling_17_tiles_are_free_in_the_round_of_their_escape_and_cost_from_the_next():
    game = drawing("Dinosaur Escape!", park=[REX])
    assert (game["escaped"], game["danger"]) == ([REX], 1)
    game.play("place on dig site", "place on dig site", "keep hammond", "pass")
    game.succeed("pass")
    assert game["danger"] == 1 + 3


def test_ruling_17_a_loose_tile_does_not_escape_afresh_and_so_still_costs():
    game = drawing("Dinosaur Escape!", park=[REX, RAPTOR], escaped=[RAPTOR])
    assert (game["escaped"], game["danger"]) == ([REX, RAPTOR], 1 + 2)


def test_ruling_17_a_tile_that_is_recaged_and_escapes_again_in_one_round_is_free():
    loose = {"enclosures": {"Enclosure A": [COMPY]}, "escaped": [COMPY]}
    game = last_action("Enclosure A", round=6, danger_deck=["Dinosaur Escape!"], **loose)
    game.succeed("recage")
    assert (game["escaped"], game["danger"]) == ([COMPY], 1)


@pytest.mark.parametrize("errata", [True, False])
@pytest.mark.parametrize(("harder", "danger"), [(False, 1), (True, 2)])
def test_harder_play_a_continuous_card_costs_a_step_each_round(errata, harder, danger):
    game = last_action(continuous="Malfunction", options={"harder_continuous": harder, "errata": errata})
    game.succeed("pass")
    assert game["danger"] == danger


def test_harder_play_spares_the_round_in_which_the_card_appears():
    game = drawing("Malfunction", options={"harder_continuous": True})
    assert (game["continuous"], game["danger"]) == ("Malfunction", 1)


def test_harder_play_spares_a_round_in_which_one_card_is_neutralised_and_another_appears():
    state = {"round": 6, "continuous": "Protest", "danger_deck": ["Malfunction"]}
    game = last_action("danger card", options={"harder_continuous": True}, **state)
    game.succeed("neutralise")
    assert (game["continuous"], game["danger"]) == ("Malfunction", 1)


@pytest.mark.parametrize(("number", "danger"), [(5, 1), (6, 2), (7, 1), (12, 2)])
def test_harder_play_every_sixth_round_costs_a_step(number, danger):
    game = last_action(round=number, danger_deck=QUIET, options={"harder_sixth_round": True})
    game.play_until("pass", lambda after: all(sum(roll["dice"]) >= 7 for roll in after["rolls"]))
    assert game["danger"] == danger


@pytest.mark.parametrize(("continuous", "sixth"), [(True, False), (False, True), (True, True)])
def test_ruling_17_card_toll_and_each_harder_step_add_up(continuous, sixth):
    options = {"harder_continuous": continuous, "harder_sixth_round": sixth}
    game = drawing("Sabotage", continuous="Outbreak", park=[REX], escaped=[REX], options=options)
    assert game["danger"] == 1 + 4 + 3 + 1 + continuous + sixth
