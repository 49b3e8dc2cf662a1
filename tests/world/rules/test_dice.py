"""Ability tests: dice, targets and the developments that change them."""

import pytest

from tests.lockstep.world.changed_sets import development, effect

from .scene import COMPY, GALLI, PROTO, RAPTOR, REX, STYGI, pinned_with, scene

SECOND_CHANCE = development("Second Chance", effect("reroll", ability="research"))
INTERN = development("Intern", effect("extra_die", ability="research"))
MORE_CARDS = {"components": pinned_with(developments=[SECOND_CHANCE, INTERN])}
RESEARCH = f"research {STYGI}"  # needs 7


def laboratory(*hand, **state):
    return scene("laboratory", bottom_row=[STYGI], hand=hand, **state)


@pytest.mark.parametrize(("employee", "dice"), [("Mascot", 1), ("Engineer", 2), ("Researcher", 3)])
def test_ruling_5_the_step_rolls_as_many_dice_as_the_player_board_shows(employee, dice):
    game = laboratory(options={"employees": [employee, "Generalist"]})
    game.play(RESEARCH)
    assert game.roll == ("research", dice, 0, 7)
    assert game.position.revealed


@pytest.mark.parametrize(("total", "top_row"), [(6, []), (7, [STYGI]), (8, [STYGI])])
def test_the_total_must_reach_the_target(total, top_row):
    game = laboratory()
    game.throw(RESEARCH, total)
    assert game["top_row"] == top_row


@pytest.mark.parametrize(
    ("space", "action"),
    [
        ("dig site", f"dig {REX}"),
        ("laboratory", f"research {STYGI}"),
        ("main street", "shop"),
        ("Enclosure A", f"pen {COMPY}"),
        ("Enclosure B", "recage"),
        ("Gift Shop", "use building"),
        ("danger card", "neutralise"),
    ],
)
def test_ruling_6_a_failed_roll_ends_the_action_and_changes_nothing(space, action):
    game = scene(
        space,
        bottom_row=[STYGI],
        top_row=[COMPY],
        enclosures={"Enclosure B": [GALLI]},
        escaped=[GALLI],
        buildings=["Gift Shop"],
        continuous="Outbreak",
    )
    before = game.lockstep.state
    game.fail(action)
    moved_on = {"seat": 1, "actor": 1, "markers": [None, None], "rolls": game["rolls"]}
    assert game.lockstep.state == {**before, **moved_on}


@pytest.mark.parametrize(("dice", "top_row"), [(4, []), (5, [STYGI])])
def test_a_bonus_is_added_to_the_dice(dice, top_row):
    game = laboratory("Gene Sequencer")
    game.throw(RESEARCH, dice)
    assert (game.roll, game["top_row"]) == (("research", 2, 2, 7), top_row)


def test_a_development_serves_only_its_holder_and_its_ability():
    others = ["Gene Sequencer", "Lab Assistant", "Spare Samples"]
    game = laboratory(developments=[["Investor Network", "Security Detail", "Credit Line"], others])
    game.fail(RESEARCH)
    assert (game.roll, len(game["rolls"])) == (("research", 2, 0, 7), 1)


def test_bonuses_add_up():
    game = laboratory("Gene Sequencer", "Breeding Programme", park=[GALLI, COMPY, PROTO])
    game.play(RESEARCH)
    assert game.roll == ("research", 2, 5, 7)


@pytest.mark.parametrize(
    ("employee", "hand", "dice"),
    [
        ("Mascot", ["Lab Assistant"], 2),
        ("Mascot", ["Lab Assistant", "Intern"], 3),
        ("Engineer", ["Lab Assistant", "Intern"], 3),
        ("Researcher", ["Lab Assistant"], 3),
    ],
)
def test_extra_dice_stop_at_the_three_in_the_box(employee, hand, dice):
    game = laboratory(*hand, options={**MORE_CARDS, "employees": [employee, "Generalist"]})
    game.play(RESEARCH)
    assert game.roll == ("research", dice, 0, 7)


@pytest.mark.parametrize(("sums", "top_row"), [((7,), [STYGI]), ((6, 7), [STYGI]), ((6, 6), [])])
@pytest.mark.parametrize("hand", [["Spare Samples"], ["Spare Samples", "Second Chance"]])
def test_a_reroll_repeats_a_failed_roll_once(hand, sums, top_row):
    game = laboratory(*hand, options=MORE_CARDS)
    game.throw(RESEARCH, *sums)
    assert (game["top_row"], game["seat"]) == (top_row, 1)


@pytest.mark.parametrize("errata", [True, False])
@pytest.mark.parametrize(("entertainment", "bonus"), [(4, 0), (5, 3)])
def test_a_development_works_only_while_its_condition_holds(errata, entertainment, bonus):
    game = scene(
        "main street", hand=["Corporate Sponsor"], entertainment=entertainment, options={"errata": errata}
    )
    game.play("shop")
    assert game.roll == ("finance", 2, bonus, 6)


@pytest.mark.parametrize(("park", "bonus"), [([RAPTOR, GALLI], 0), ([RAPTOR, REX], 3)])
def test_a_developments_condition_counts_loose_dinosaurs_but_not_the_laboratorys(park, bonus):
    game = scene("Enclosure A", hand=["Behaviour Study"], top_row=[COMPY], park=park, escaped=[RAPTOR])
    game.play(f"pen {COMPY}")
    assert game.roll == ("defence", 2, bonus, 6)
