"""The `actions` observation: its layout, its facts in hand-built positions, and its chances against play."""

from itertools import combinations

import numpy as np
import pytest

import jpenv
from jpenv.compiled.primitives import members_of, set_of
from jpenv.world.estimates.attempts import tiles_lacking
from jpenv.world.rules.mission import missing_medals, missing_tiles
from jpenv.world.terms import Verb
from jpenv_agents.players.scripted.world import heuristic
from tests.lockstep.world.changed_sets import CRAMPED, LAVISH

from .cases import OPTIONS
from .teams import position, steps

ROLLING = (
    Verb.DIG,
    Verb.RESEARCH,
    Verb.PEN,
    Verb.RECAGE,
    Verb.SHOP,
    Verb.TAKE,
    Verb.USE_BUILDING,
    Verb.NEUTRALISE,
)


def facts(game, action, *names):
    row = game.observe(encoder="actions")[game.game.action_id(action)]
    assert row.any(), f"{action} is not legal"
    return tuple(int(row[game.game.encoder("actions").slices[name]][0]) for name in names)


def acting(space, options=None, **state):
    return position(options, phase="act", markers=[space, None, None, None], **state)


@pytest.mark.parametrize("options", [*OPTIONS, {"components": CRAMPED}, {"components": LAVISH}])
def test_only_the_movers_legal_rows_are_filled_and_all_share_the_context(options):
    encoder = jpenv.game("world", **options).encoder("actions")
    space = encoder.space
    context = encoder.slices["phase"].start
    assert [field.context for field in encoder.fields] == sorted(field.context for field in encoder.fields)
    for batch, _ in steps(heuristic.choose, 2, blunders=0.3, **options):
        for rows, mask in zip(batch.observe(encoder="actions"), batch.action_mask(), strict=True):
            legal = rows[mask == 1]
            assert (rows.any(axis=1) == mask).all()
            assert (legal[:, context:] == legal[:1, context:]).all()
            assert ((space.low[0] <= legal) & (legal <= space.high[0])).all()
        assert not batch.observe((batch.seat + 1) % batch.game.players, "actions").any()


def test_the_chances_shown_match_how_often_the_rolls_succeed():
    shown = []
    passed = []
    verbs = []
    for batch, actions in steps(heuristic.choose, 400, blunders=0.1, mission="medium", employees="random"):
        game = batch.game
        rules = batch.game.ruleset.rules
        rows = np.flatnonzero(~batch.done & np.isin(rules.verb[actions], ROLLING))
        if not len(rows):
            continue
        trial = batch.gather(rows)
        column = trial.observe(encoder="actions")[np.arange(len(rows)), actions[rows]]
        seats = trial.seat
        trial.advance(actions[rows])
        rolls = trial.states.view(game.engine.state_type)[:, 0]
        won = rolls["roll_dice"].sum(axis=2) + rolls["roll_modifier"] >= rolls["roll_target"]
        # The timer test of the same step is another seat's, so a second roll by this seat is a repeat.
        repeated = (rolls["num_rolls"] > 1) & (rolls["roll_seat"][:, 1] == seats)
        rolled = rolls["num_rolls"] > 0
        shown += list(column[rolled, game.encoder("actions").slices["chance"].start] / 100)
        passed += list(np.where(repeated, won[:, 1], won[:, 0])[rolled])
        verbs += list(rules.verb[actions[rows]][rolled])
    shown = np.array(shown)
    passed = np.array(passed)
    verbs = np.array(verbs)
    bands = np.digitize(shown, [0.3, 0.5, 0.7, 0.9])
    for group in [*(verbs == verb for verb in ROLLING), *(bands == band for band in range(5))]:
        chances = shown[group]
        spread = np.sqrt((chances * (1 - chances)).sum())
        rounding = 0.005 * len(chances)
        assert len(chances) > 300
        assert abs(passed[group].sum() - chances.sum()) < 4 * spread + rounding


def test_a_marker_is_compared_with_the_seats_still_to_place():
    """The Researcher's two dice pass a 5 with 83%, the Director's three with 98%, the Engineer's with 83%."""
    game = position(markers=["dig site", None, None, None], dig_site=["Gallimimus"])
    shown = facts(game, "place on dig site", "chance", "dice", "edge", "edge_to_come", "colleagues", "room")
    assert shown == (83, 2, -15, 0, 1, 2)


@pytest.mark.parametrize(("round_number", "stock"), [(1, 1), (2, 0)])
def test_an_empty_laboratory_has_stock_if_the_digger_will_act_first(round_number, stock):
    game = position(round=round_number, markers=["dig site", None, None, None])
    assert facts(game, "place on laboratory", "ready", "stock") == (0, stock)


def test_the_hammond_rows_count_the_seats_that_the_order_leaves_idle():
    game = position(phase="hammond", markers=["dig site", "laboratory", "Enclosure A", "main street"])
    idle = [
        facts(game, action, "idle_seats")[0]
        for action in ("keep hammond", "give hammond +1", "give hammond +2")
    ]
    assert idle == [0, 2, 1]


def test_a_tile_shows_what_it_adds_to_groups_medals_and_buildings():
    game = acting(
        "dig site",
        dig_site=["Gallimimus", "Carnotaurus"],
        top_row=["Baryonyx"],
        buildings=["Gallimimus Valley"],
    )
    names = ("needed", "unneeded", "groups", "medals", "next_gate", "unlocks", "progress")
    assert facts(game, "dig Gallimimus", *names) == (1, 0, 1, 1, 1, 2, 10)
    assert facts(game, "dig Carnotaurus", *names) == (0, 1, 0, 0, 0, 0, 0)


@pytest.mark.parametrize(("tile", "dead_end"), [("Stegosaurus", 1), ("Velociraptor", 0)])
def test_a_pen_that_would_make_a_dead_end_is_flagged(tile, dead_end):
    """Two small predators are missing, and two single pens are left."""
    park = {
        "Enclosure A": ["Apatosaurus"],
        "Enclosure B": ["Triceratops Baby"],
        "Enclosure E": ["Ankylosaurus", "Sinoceratops"],
        "Enclosure F": ["Raptor Baby", "Baryonyx"],
        "Enclosure G": ["Gallimimus", "Protoceratops", "Stygimoloch"],
        "Enclosure H": ["Tyrannosaurus Rex", "Carnotaurus", "Dilophosaurus"],
    }
    game = acting("Enclosure C", {"mission": "hard"}, enclosures=park, top_row=[tile])
    assert facts(game, f"pen {tile}", "dead_end", "in_dead_end") == (dead_end, 0)
    assert game.summary()["dead end"] == 0


def test_research_that_would_jam_the_top_row_is_flagged():
    singles = dict(zip("ABCD", ["Gallimimus", "Baryonyx", "Apatosaurus", "Stygimoloch"], strict=True))
    park = {f"Enclosure {name}": [tile] for name, tile in singles.items()}
    park |= {"Enclosure E": ["Ankylosaurus", "Sinoceratops"], "Enclosure F": ["Carnotaurus", "Pteranodon"]}
    rows = {"top_row": ["Velociraptor", "Raptor Baby"], "bottom_row": ["Compsognathus", "Protoceratops"]}
    game = acting("laboratory", enclosures=park, **rows)
    assert facts(game, "research Protoceratops", "jams", "pens") == (1, 0)
    assert facts(game, "research Compsognathus", "jams", "pens") == (0, 3)


def test_recaging_and_neutralising_show_the_toll_that_they_stop():
    rex = ["Tyrannosaurus Rex"]
    game = position(enclosures={"Enclosure A": rex}, escaped=rex, continuous="Outbreak")
    assert facts(game, "place on Enclosure A", "toll_stopped", "toll") == (3, 4)
    assert facts(game, "place on danger card", "toll_stopped", "toll") == (1, 4)


@pytest.mark.parametrize(("level", "steps_up"), [(1, 2), (3, 1), (4, 0)])
def test_a_building_shows_the_steps_that_the_gates_allow(level, steps_up):
    park = {"Enclosure A": ["Gallimimus"]}
    game = acting("Gallimimus Valley", enclosures=park, buildings=["Gallimimus Valley"], entertainment=level)
    assert facts(game, "use building", "entertainment", "headroom") == (steps_up, 4 - level)


def test_a_trade_shows_the_receivers_gain_less_the_holders_loss():
    """Against 8, +2 lifts two dice from 15 to 26 throws in 36, and one die from 0 to 1 in 6."""
    game = acting("trade zone", developments=[[], ["Tranquilliser Kit"], [], []])
    assert facts(game, "ask for Tranquilliser Kit", "boost") == (round(100 * (11 / 36 - 1 / 6)),)


@pytest.mark.parametrize("mission", ["easy", "medium", "hard"])
def test_the_tiles_lacking_are_the_fewest_that_a_search_finds(mission):
    rules = jpenv.game("world", mission=mission).ruleset.rules
    rng = np.random.default_rng(0)
    for _ in range(20):
        tiles = set_of(rng.choice(16, 9, replace=False))
        others = members_of(~tiles & 0xFFFF)
        additions = (set_of(more) for size in range(8) for more in combinations(others, size))
        first = next(
            more
            for more in additions
            if not missing_tiles(rules, tiles | more) + missing_medals(rules, tiles | more)
        )
        assert tiles_lacking(rules, tiles) == first.bit_count()
