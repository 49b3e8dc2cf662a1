"""Winning, losing and the cap on rounds."""

import pytest

from tests.lockstep.world.components import GROUPS, components_of

from .scene import COMPONENTS, EASY_PARK, GALLI, PROTO, REX, drawing, last_action, scene

SET = components_of(COMPONENTS)
MISSIONS = {"easy": ([1, 2, 3, 1], 14), "medium": ([1, 3, 3, 2], 17), "hard": ([2, 4, 3, 3], 20)}
SHOW = {"buildings": ["Gift Shop"], "park": EASY_PARK, "entertainment": 13}


def park_of(numbers):
    groups = (SET.matching(SET.tiles, {"group": group}) for group in GROUPS)
    return [tile for tiles, number in zip(groups, numbers, strict=True) for tile in tiles[:number]]


def ending(game):
    position = game.position
    return game["phase"], position.terminated, position.truncated, list(position.outcome()), game.legal()


WON = ("over", True, False, [1, 1], set())
LOST = ("over", True, False, [-1, -1], set())


def after_the_last_recaging(mission, numbers, entertainment):
    park = park_of(numbers)
    state = {"enclosures": {"Enclosure E": park[:2]}, "park": park[2:], "escaped": park[:1]}
    game = scene("Enclosure E", entertainment=entertainment, options={"mission": mission}, **state)
    game.succeed("recage")
    return game


@pytest.mark.parametrize("mission", MISSIONS)
def test_a_mission_needs_every_group_and_its_entertainment(mission):
    numbers, level = MISSIONS[mission]
    assert ending(after_the_last_recaging(mission, numbers, level)) == WON
    assert not after_the_last_recaging(mission, numbers, level - 1).position.done
    for short in range(4):
        fewer = [number - (group == short) + (group == short ^ 1) for group, number in enumerate(numbers)]
        assert not after_the_last_recaging(mission, fewer, level).position.done


def test_more_than_the_mission_asks_also_wins():
    assert ending(after_the_last_recaging("easy", [2, 3, 4, 2], 16)) == WON


def test_ruling_19_the_team_wins_at_once_before_the_others_act():
    game = scene("Gift Shop", "dig site", **SHOW)
    assert game.succeed("use building") == 1
    assert (ending(game), game["markers"]) == (WON, [None, None])


def test_ruling_19_a_win_in_the_last_action_comes_before_the_timer_and_the_cap():
    game = last_action(
        "Gift Shop", round=6, danger=19, danger_deck=["Sabotage"], options={"max_rounds": 6}, **SHOW
    )
    game.succeed("use building")
    assert (ending(game), game["danger"]) == (WON, 19)


def test_ruling_19_the_last_dinosaur_wins_from_its_pen_and_not_from_the_laboratory():
    game = scene("Enclosure A", park=EASY_PARK[:-1], top_row=[PROTO], entertainment=14)
    assert not game.position.done
    game.succeed(f"pen {PROTO}")
    assert ending(game) == WON


def test_ruling_19_a_continuous_card_delays_the_win_until_it_is_neutralised():
    game = scene("Gift Shop", "danger card", continuous="Protest", **SHOW)
    assert game.succeed("use building") == 0
    assert game.succeed("neutralise") == 1


def test_ruling_19_any_escape_delays_the_win_until_it_is_over():
    spare = {"enclosures": {"Enclosure A": ["Dilophosaurus"]}, "escaped": ["Dilophosaurus"]}
    game = scene("Gift Shop", "Enclosure A", **spare, **SHOW)
    assert game.succeed("use building") == 0
    assert game.succeed("recage") == 1


def test_the_team_loses_at_20_and_not_at_19():
    assert not drawing("Lost Visitor", danger=18).position.done
    assert ending(drawing("Lost Visitor", danger=19)) == LOST


def test_ruling_19_danger_ends_at_20():
    assert drawing("Volcanic Tremor", danger=19)["danger"] == 20


def test_ruling_19_a_loss_on_the_timers_step_draws_no_card():
    game = last_action(danger=19, danger_deck=["Malfunction"])
    assert game.fail("pass") == -1
    assert (ending(game), game["danger_deck"]["unseen"]) == (LOST, ["Malfunction"])


def test_the_card_that_loses_the_game_takes_all_its_effects():
    game = drawing("Open Gate", danger=19, park=[GALLI])
    assert (ending(game), game["escaped"]) == (LOST, [GALLI])


@pytest.mark.parametrize(
    "state",
    [
        {"park": [REX], "escaped": [REX]},
        {"continuous": "Outbreak"},
        {"continuous": "Protest", "options": {"harder_continuous": True}},
        {"options": {"harder_sixth_round": True}},
    ],
)
def test_ruling_19_the_toll_and_harder_play_can_lose_the_game(state):
    assert ending(drawing("Lost Visitor", danger=18, **state)) == LOST


def test_ruling_19_max_rounds_truncates_after_that_round():
    assert not drawing("Lost Visitor", options={"max_rounds": 7}).position.done
    game = drawing("Lost Visitor", options={"max_rounds": 6})
    assert (ending(game), game["round"], game["danger"]) == (("over", False, True, [0, 0], set()), 6, 2)


def test_ruling_19_a_loss_in_the_last_round_is_a_loss():
    assert ending(drawing("Lost Visitor", danger=19, options={"max_rounds": 6})) == LOST
