"""The preparation phase, and who acts when."""

from collections import defaultdict

import pytest

import jpenv
from jpenv.world.terms import PHASES

from .samples import TABLES, sampled_positions
from .scene import COMPY, GALLI, placing, scene

ALWAYS = {
    *("dig site", "laboratory", "main street", "trade zone"),
    *(f"Enclosure {letter}" for letter in "ABCDEFGH"),
    *(f"Annex {n}" for n in range(1, 9)),
}


def spaces(game):
    return {action.removeprefix("place on ") for action in game.legal()}


def seats_that_play(game, actions):
    seats = []
    for action in actions:
        seats.append(game["seat"])
        game.play(action)
    return seats


def test_ruling_3_markers_are_placed_clockwise_from_the_holder_who_then_decides():
    game = placing(players=3, hammond=1)
    moves = ["place on dig site", "place on laboratory", "place on Enclosure A"]
    assert seats_that_play(game, moves) == [1, 2, 0]
    assert game["markers"] == ["Enclosure A", "dig site", "laboratory"]
    assert game.decision == ("hammond", 1)
    assert game.legal() == {"keep hammond", "give hammond +1", "give hammond +2"}


@pytest.mark.parametrize(
    ("action", "order"),
    [("keep hammond", [1, 2, 0]), ("give hammond +1", [2, 0, 1]), ("give hammond +2", [0, 1, 2])],
)
def test_ruling_3_the_new_holder_acts_first_takes_the_timer_test_and_places_first(action, order):
    game = scene("dig site", "dig site", "laboratory", players=3, phase="hammond", hammond=1)
    game.play(action)
    assert seats_that_play(game, ["pass"] * 3) == order
    assert game["rolls"][0]["seat"] == order[0]
    assert (game.decision, game["round"], game["markers"]) == (("place", order[0]), 2, [None] * 3)


def test_ruling_4_a_marker_may_go_on_any_hexagon_in_play():
    assert spaces(placing(enclosures={"Enclosure A": [GALLI]})) == ALWAYS
    game = placing(buildings=["Aviary"], removed_buildings=["Golf Course"], continuous="Malfunction")
    assert spaces(game) == ALWAYS | {"Aviary", "danger card"}


@pytest.mark.parametrize(
    ("space", "hexagons"),
    {
        **{"dig site": 2, "laboratory": 2, "main street": 2, "trade zone": 1},
        **{"Enclosure G": 1, "Gift Shop": 1, "danger card": 1},
    }.items(),
)
def test_a_hexagon_takes_one_marker(space, hexagons):
    game = placing(players=3, buildings=["Gift Shop"], continuous="Outbreak")
    game.play(*[f"place on {space}"] * hexagons)
    assert spaces(game) == (ALWAYS | {"Gift Shop", "danger card"}) - {space}


def test_ruling_4_an_earlier_teammate_can_make_an_action_possible():
    game = scene("dig site", "laboratory", "Enclosure A", players=3, dig_site=[GALLI])
    game.succeed(f"dig {GALLI}")
    game.succeed(f"research {GALLI}")
    assert game.legal() == {"pass", f"pen {GALLI}"}


def test_ruling_4_an_earlier_teammate_can_make_an_action_impossible():
    game = scene("laboratory", "laboratory", bottom_row=[GALLI])
    game.succeed(f"research {GALLI}")
    assert game.legal() == {"pass"}


@pytest.mark.parametrize(
    "space",
    ["dig site", "laboratory", "main street", "trade zone", "Enclosure A", "Gift Shop", "danger card"],
)
def test_ruling_4_a_seat_that_is_to_act_may_always_pass_which_changes_nothing(space):
    game = scene(
        space,
        bottom_row=[GALLI],
        top_row=[COMPY],
        buildings=["Gift Shop"],
        continuous="Outbreak",
        developments=[[], ["Field Guide"]],
    )
    before = game.lockstep.state
    assert game.legal() > {"pass"}
    game.play("pass")
    assert game.lockstep.state == {**before, "seat": 1, "actor": 1, "markers": [None, None]}
    assert not game.position.revealed


def test_ruling_4_passing_is_legal_in_the_act_phase_and_in_no_other():
    may_pass = defaultdict(set)
    for table in TABLES:
        for position in sampled_positions(table):
            phase = position.to_dict()["state"]["phase"]
            may_pass[phase].add(bool(position.action_mask()[position.game.action_id("pass")]))
    assert may_pass == {phase: {phase == "act"} for phase in PHASES}


def test_ruling_5_a_lone_legal_action_is_still_a_step():
    game = scene("Enclosure A", "Enclosure B", "Enclosure C", players=3)
    game.play("pass")
    assert (game.decision, game.legal()) == (("act", 1), {"pass"})


def test_a_player_can_act_only_where_the_marker_is():
    game = scene("trade zone", bottom_row=[GALLI])
    before = game.position.to_dict()
    with pytest.raises(jpenv.IllegalActionError, match=f"research {GALLI}"):
        game.position.apply(f"research {GALLI}")
    assert game.position.to_dict() == before
