"""Scores and the progress reward, against sums worked out from the documented terms."""

import pytest
from pytest import approx

from .scene import CARNOTAURUS, COMPY, EASY_PARK, GALLI, REX, last_action, scene

PROGRESS = {"reward": "progress"}
TILE, LEVEL, DANGER = 1 / 7, 1 / 13, 0.5 / 19  # in the easy mission
MEDAL_TILE = 1 / 4 / 4  # two bronze and two silver are on the way


def test_the_score_is_the_mean_of_the_shares_of_tiles_and_entertainment():
    game = scene("dig site", park=[REX, CARNOTAURUS, GALLI], escaped=[GALLI], entertainment=4)
    assert list(game.position.scores()) == approx([(2 * TILE + 3 * LEVEL) / 2] * 2)


def test_the_outcome_reward_pays_nothing_on_the_way():
    assert scene("laboratory", bottom_row=[GALLI]).succeed(f"research {GALLI}") == 0


def test_progress_pays_a_third_of_a_needed_tile_at_each_stage():
    game = scene("dig site", "laboratory", "Enclosure A", players=4, dig_site=[GALLI], options=PROGRESS)
    rewards = [game.succeed(f"{verb} {GALLI}") for verb in ("dig", "research")]
    assert rewards == approx([TILE / 3] * 2, abs=1e-6)
    assert game.succeed(f"pen {GALLI}") == approx(TILE / 3 + MEDAL_TILE, abs=1e-6)


def test_progress_pays_nothing_for_a_tile_that_is_not_needed():
    game = scene("Enclosure A", park=[REX], top_row=[CARNOTAURUS], options=PROGRESS)
    assert game.succeed(f"pen {CARNOTAURUS}") == 0


@pytest.mark.parametrize(
    ("card", "reward"),
    [
        ("Sabotage", -4 * DANGER),
        ("Dinosaur Escape!", -0.1),
        ("Malfunction", -0.1),
        ("Bad Press", -DANGER - 2 * LEVEL),
    ],
)
def test_progress_charges_for_danger(card, reward):
    game = last_action(round=6, danger_deck=[card], park=[COMPY], entertainment=4, options=PROGRESS)
    assert game.play("pass") == approx(reward, abs=1e-6)


def test_progress_adds_one_for_the_win():
    game = scene("Gift Shop", buildings=["Gift Shop"], park=EASY_PARK, entertainment=13, options=PROGRESS)
    assert game.succeed("use building") == approx(1 + LEVEL, abs=1e-6)


def test_losing_now_pays_no_better_than_the_worst_way_of_playing_on():
    state = {"round": 6, "danger": 18, "entertainment": 3, "bottom_row": [GALLI]}
    now = last_action(danger_deck=["Sabotage"], options=PROGRESS, **state).play("pass")
    cut_off = last_action(danger_deck=["Bad Press"], options={**PROGRESS, "max_rounds": 6}, **state).play(
        "pass"
    )
    game = last_action(danger_deck=["Bad Press"], options=PROGRESS, **state)
    later = game.play("pass")
    game.play("place on dig site", "place on dig site", "keep hammond", "pass")
    later += game.fail("pass")
    assert game.position.terminated
    assert now == approx(later, abs=1e-5)
    assert now < cut_off
