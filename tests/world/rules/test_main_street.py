"""Buying buildings and developments."""

import pytest

from tests.lockstep.world.components import components_of

from .scene import COMPONENTS, scene

BUILDINGS = list(components_of(COMPONENTS).buildings)
DEVELOPMENTS = list(components_of(COMPONENTS).developments)
FULL_PARK = ["Aviary", "Raptor Pen", "Gift Shop", "Food Court"]
BASE = {"errata": False}
NO_BUILDINGS = {"continuous": "Malfunction"}
NO_DEVELOPMENTS = {"developments": [[], DEVELOPMENTS], "options": BASE}


def shopping(*markers, **state):
    game = scene("main street", *markers, **state)
    game.succeed("shop")
    return game


def test_ruling_9_a_finance_roll_opens_the_choice_of_a_deck_and_shows_no_card():
    game = scene("main street", building_deck=["Monorail"])
    assert game.legal() == {"pass", "shop"}
    game.throw("shop", 6)
    assert (game.roll, game["building_deck"]["unseen"]) == (("finance", 2, 0, 6), ["Monorail"])
    assert (game.decision, game.legal()) == (("deck", 0), {"take building", "take development"})


def test_ruling_9_a_building_is_won_with_construction_whatever_its_own_test_and_condition():
    game = shopping(building_deck=["Aviary"])
    game.throw("take building", 8)
    assert (game.roll, game["buildings"], game["seat"]) == (("construction", 2, 0, 8), ["Aviary"], 1)
    assert game["entertainment"] == 1


def test_ruling_9_a_development_is_won_with_the_ability_on_the_card():
    game = shopping(development_deck=["Behaviour Study"])
    game.throw("take development", 5)
    assert (game.roll, game["developments"]) == (("expertise", 2, 0, 5), [["Behaviour Study"], []])


def test_a_development_does_not_help_to_win_itself():
    game = shopping(development_deck=["Gene Sequencer"])
    game.throw("take development", 6)
    assert (game.roll, game["developments"]) == (("research", 2, 0, 7), [[], []])


@pytest.mark.parametrize(("kind", "card"), [("building", "Aviary"), ("development", "Field Guide")])
def test_ruling_9_a_card_that_is_not_won_goes_under_its_deck(kind, card):
    game = shopping(**{f"{kind}_deck": [card]})
    under = game[f"{kind}_deck"]["known"]
    game.fail(f"take {kind}")
    assert (game[f"{kind}_deck"], game["seat"]) == ({"unseen": [], "known": [*under, card]}, 1)


def test_ruling_20_after_the_unseen_cards_come_those_that_went_under_in_their_order():
    game = shopping("main street", players=3, building_deck=["Aviary", "Gift Shop"])
    game.fail("take building")
    game.succeed("shop")
    game.succeed("take building")
    assert game["buildings"] == ["Gift Shop"]


@pytest.mark.parametrize(
    ("state", "deck"),
    [
        (NO_BUILDINGS, "development"),
        ({"buildings": FULL_PARK, "options": BASE}, "development"),
        (NO_DEVELOPMENTS, "building"),
    ],
    ids=["building is forbidden", "no space without errata", "an empty deck"],
)
def test_rulings_9_and_10_a_deck_cannot_be_chosen(state, deck):
    assert shopping(**state).legal() == {f"take {deck}"}


def test_ruling_9_with_no_deck_to_choose_there_is_no_shopping():
    game = scene("main street", **NO_BUILDINGS, **NO_DEVELOPMENTS)
    assert game.legal() == {"pass"}
    game.play("pass")


def test_ruling_10_the_last_free_space_needs_no_discard():
    game = shopping(buildings=FULL_PARK[1:], building_deck=["Aviary"])
    game.succeed("take building")
    assert (game.decision, game["buildings"]) == (("act", 1), FULL_PARK)


@pytest.mark.parametrize("discarded", ["Gift Shop", "Monorail"])
def test_ruling_10_erratum_with_no_free_space_any_building_goes_under_the_deck(discarded):
    game = shopping(buildings=FULL_PARK, building_deck=["Monorail"])
    game.succeed("take building")
    assert game.legal() == {f"discard {name}" for name in [*FULL_PARK, "Monorail"]}
    game.play(f"discard {discarded}")
    assert set(game["buildings"]) == {*FULL_PARK, "Monorail"} - {discarded}
    assert (game["building_deck"]["known"][-1], game.decision) == (discarded, ("act", 1))


@pytest.mark.parametrize(("discarded", "legal"), [("Gift Shop", set()), ("Aviary", {"use building"})])
def test_ruling_10_a_marker_on_a_discarded_building_loses_its_action(discarded, legal):
    game = shopping("Gift Shop", buildings=FULL_PARK, building_deck=["Viewing Tower"])
    game.succeed("take building")
    game.play(f"discard {discarded}")
    assert (game.decision, game.legal()) == (("act", 1), {"pass", *legal})


def test_ruling_10_the_action_stays_lost_if_the_building_is_rebuilt_in_that_round():
    others = [name for name in BUILDINGS if name not in [*FULL_PARK, "Viewing Tower"]]
    components = {**COMPONENTS, "buildings": [c for c in COMPONENTS["buildings"] if c["name"] not in others]}
    game = shopping(
        "main street", "Gift Shop", players=3, buildings=FULL_PARK, options={"components": components}
    )
    game.succeed("take building")
    game.play("discard Gift Shop")
    game.succeed("shop")
    game.succeed("take building")
    game.play("discard Aviary")
    assert "Gift Shop" in game["buildings"]
    assert (game.decision, game.legal()) == (("act", 2), {"pass"})
