"""The dig site and the laboratory."""

import pytest

from tests.lockstep.world.components import components_of

from .scene import APATO, COMPONENTS, COMPY, DILO, GALLI, PROTO, RAPTOR, REX, SINO, STEGO, STYGI, scene

SITE = [REX, RAPTOR, DILO, APATO, STEGO, SINO]
FULL_ROW = [COMPY, STYGI, GALLI]
BASE = {"errata": False}


def empty_bag(marker, dig_site, **rows):
    placed = [*dig_site, *(tile for row in rows.values() for tile in row)]
    park = [tile for tile in components_of(COMPONENTS).tiles if tile not in placed]
    return scene(marker, dig_site=dig_site, bag=[], park=park, **rows)


def test_digging_takes_any_tile_of_the_dig_site_to_the_bottom_row_with_finance():
    game = scene("dig site", dig_site=SITE)
    assert game.legal() == {"pass", *(f"dig {tile}" for tile in SITE)}
    game.succeed(f"dig {RAPTOR}")
    assert (game.roll, game["bottom_row"], game["top_row"]) == (("finance", 2, 0, 7), [RAPTOR], [])


def test_research_takes_one_tile_from_the_bottom_row_to_the_top_row():
    game = scene("laboratory", bottom_row=[RAPTOR, GALLI])
    assert game.legal() == {"pass", f"research {RAPTOR}", f"research {GALLI}"}
    game.succeed(f"research {RAPTOR}")
    assert (game.roll, game["bottom_row"], game["top_row"]) == (("research", 2, 0, 8), [GALLI], [RAPTOR])


def test_ruling_2_the_dig_site_is_refilled_from_the_bag():
    game = scene("dig site", dig_site=SITE)
    bag = set(game["bag"])
    game.succeed(f"dig {RAPTOR}")
    (drawn,) = bag - set(game["bag"])
    assert set(game["dig_site"]) == set(SITE) - {RAPTOR} | {drawn}


def test_ruling_2_with_an_empty_bag_the_space_stays_free():
    game = empty_bag("dig site", SITE)
    game.succeed(f"dig {REX}")
    assert game["dig_site"] == SITE[1:]


def test_ruling_2_a_free_space_is_filled_as_soon_as_a_tile_returns_to_the_bag():
    game = empty_bag("laboratory", [REX, SINO], bottom_row=[GALLI], top_row=[COMPY])
    game.play(f"swap out {COMPY}")
    game.succeed(f"research {GALLI}")
    assert (game["dig_site"], game["bag"]) == ([REX, COMPY, SINO], [])


def test_ruling_7_erratum_a_full_row_must_give_up_a_tile():
    swaps = {"pass", *(f"swap out {tile}" for tile in FULL_ROW)}
    assert scene("dig site", bottom_row=FULL_ROW, top_row=[PROTO]).legal() == swaps
    assert scene("laboratory", bottom_row=[PROTO], top_row=FULL_ROW).legal() == swaps


@pytest.mark.parametrize("row", [FULL_ROW, FULL_ROW[:1]])
def test_ruling_7_erratum_digging_may_replace_a_tile(row):
    game = scene("dig site", dig_site=SITE, bottom_row=row)
    game.play(f"swap out {COMPY}")
    assert (game.decision, game.legal()) == (("replace", 0), {f"dig {tile}" for tile in SITE})
    game.succeed(f"dig {DILO}")
    assert game["bottom_row"] == [DILO, *row[1:]]
    assert COMPY in game["bag"] + game["dig_site"]


@pytest.mark.parametrize("row", [FULL_ROW, FULL_ROW[:1]])
def test_ruling_7_erratum_research_may_replace_a_tile(row):
    game = scene("laboratory", dig_site=[*SITE[:5], "Baryonyx"], bottom_row=[SINO], top_row=row)
    game.play(f"swap out {COMPY}")
    assert game.legal() == {f"research {SINO}"}
    game.succeed(f"research {SINO}")
    assert (game["top_row"], game["bottom_row"]) == ([*row[1:], SINO], [])
    assert COMPY in game["bag"]


def test_ruling_7_the_named_tile_stays_if_the_roll_fails():
    game = scene("dig site", dig_site=SITE, bottom_row=FULL_ROW)
    game.play(f"swap out {COMPY}")
    game.fail(f"dig {DILO}")
    assert (game["bottom_row"], game["dig_site"], game["swap"]) == (FULL_ROW, SITE, None)


def test_ruling_7_the_named_tile_is_in_the_bag_before_the_refill():
    game = scene("dig site", dig_site=SITE, bottom_row=[COMPY])
    game.play(f"swap out {COMPY}")
    game.play_until(f"dig {DILO}", lambda after: COMPY in after["dig_site"])
    assert game["bottom_row"] == [DILO]


def test_ruling_7_a_swap_needs_a_tile_to_take_the_place():
    assert scene("laboratory", top_row=[COMPY]).legal() == {"pass"}
    assert empty_bag("dig site", [], bottom_row=FULL_ROW, top_row=[REX]).legal() == {"pass"}


def test_ruling_7_without_errata_there_are_no_swaps_and_a_full_row_blocks():
    assert scene("dig site", bottom_row=FULL_ROW[:2], options=BASE).legal("swap") == set()
    assert scene("dig site", bottom_row=FULL_ROW, options=BASE).legal() == {"pass"}
    game = scene("laboratory", bottom_row=[PROTO], top_row=FULL_ROW, options=BASE)
    assert game.legal() == {"pass"}
    game.play("pass")
