"""Placing dinosaurs, and re-caging them."""

import pytest

from tests.lockstep.world.changed_sets import mission

from .scene import (
    APATO,
    COMPY,
    DILO,
    GALLI,
    PROTO,
    PTERANODON,
    RAPTOR,
    RAPTOR_BABY,
    REX,
    STYGI,
    last_action,
    pinned_with,
    scene,
)


def test_a_tile_goes_from_the_top_row_into_the_pen_with_defence():
    game = scene("Enclosure A", top_row=[RAPTOR, GALLI], bottom_row=[COMPY])
    assert game.legal() == {"pass", f"pen {RAPTOR}", f"pen {GALLI}"}
    game.succeed(f"pen {RAPTOR}")
    assert game.roll == ("defence", 2, 0, 9)
    assert (game["enclosures"]["Enclosure A"], game["top_row"], game["escaped"]) == ([RAPTOR], [GALLI], [])


@pytest.mark.parametrize("order", [(RAPTOR, DILO, COMPY), (DILO, RAPTOR, COMPY), (COMPY, DILO, RAPTOR)])
def test_ruling_8_one_roll_against_the_highest_value_fills_the_hexagon(order):
    game = scene("Enclosure G", top_row=[RAPTOR, DILO, COMPY])
    game.play(f"pen {order[0]}", f"pen {order[1]}")
    assert (game["rolls"], game.legal()) == ([], {f"pen {order[2]}"})
    game.throw(f"pen {order[2]}", 9)
    assert (game.roll[-1], game["enclosures"]["Enclosure G"]) == (9, [RAPTOR, DILO, COMPY])


def test_ruling_8_no_more_tiles_than_pens_are_placed_and_only_their_values_count():
    game = scene("Enclosure E", top_row=[REX, DILO, COMPY])
    game.play(f"pen {COMPY}")
    game.throw(f"pen {DILO}", 7)
    assert (game["enclosures"]["Enclosure E"], game["top_row"], game["seat"]) == ([DILO, COMPY], [REX], 1)


def test_ruling_8_a_failed_roll_places_none_of_the_tiles():
    game = scene("Enclosure E", top_row=[RAPTOR, COMPY])
    game.play(f"pen {RAPTOR}")
    game.throw(f"pen {COMPY}", 8)
    assert (game["enclosures"]["Enclosure E"], game["top_row"], game["chosen"]) == ([], [RAPTOR, COMPY], [])


@pytest.mark.parametrize(
    ("enclosure", "top_row"),
    [("Enclosure E", [GALLI]), ("Enclosure E", [COMPY, GALLI]), ("Enclosure G", [COMPY, GALLI, PROTO])],
)
def test_ruling_8_a_hexagon_is_never_filled_in_part_or_with_both_diets(enclosure, top_row):
    game = scene(enclosure, top_row=top_row)
    assert game.legal() == {"pass"}
    game.play("pass")


def test_ruling_8_big_and_small_of_one_diet_go_together():
    game = scene("Enclosure E", top_row=[COMPY, GALLI, APATO])
    assert game.legal("pen") == {f"pen {GALLI}", f"pen {APATO}"}
    game.play(f"pen {GALLI}")
    assert (game.decision, game.legal()) == (("pen", 0), {f"pen {APATO}"})


def test_ruling_8_a_filled_hexagon_takes_no_tile_even_while_its_own_is_loose():
    filled = {"top_row": [PROTO], "enclosures": {"Enclosure A": [GALLI]}}
    assert scene("Enclosure A", **filled).legal() == {"pass"}
    assert scene("Enclosure A", escaped=[GALLI], **filled).legal() == {"pass", "recage"}


def test_ruling_8_recaging_turns_up_all_the_tiles_of_that_hexagon_and_no_others():
    enclosures = {"Enclosure E": [RAPTOR, COMPY], "Enclosure A": [REX]}
    game = scene("Enclosure E", enclosures=enclosures, escaped=[REX, RAPTOR, COMPY])
    game.throw("recage", 9)
    assert (game.roll, game["escaped"]) == (("defence", 2, 0, 9), [REX])


def test_recaging_counts_only_the_values_of_the_escaped_tiles():
    game = scene("Enclosure G", enclosures={"Enclosure G": [STYGI, GALLI, APATO]}, escaped=[STYGI, GALLI])
    game.throw("recage", 7)
    assert (game.roll[-1], game["escaped"]) == (7, [])


def test_recaging_needs_the_marker_on_the_hexagon_of_the_escape():
    assert scene("Enclosure B", enclosures={"Enclosure A": [REX]}, escaped=[REX]).legal() == {"pass"}


def test_ruling_8_a_dead_end_plays_on():
    components = pinned_with()
    components["board"]["enclosures"] = [{"name": f"Paddock {n}", "pens": 3} for n in range(4)]
    # A big predator and a big herbivore are missing, and cannot share the last hexagon.
    enclosures = {
        "Paddock 0": [RAPTOR, DILO, COMPY],
        "Paddock 1": [STYGI, GALLI, PROTO],
        "Paddock 2": [REX, PTERANODON, RAPTOR_BABY],
    }
    components["missions"] = [mission("easy", 2, 2, 3, 1, 14)]
    game = last_action(enclosures=enclosures, options={"components": components})
    game.succeed("pass")
    assert (game["phase"], game["round"], game.position.done) == ("place", 2, False)
