"""`analyse` finds the mistakes in a game."""

import json
import re

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.evaluation.analysis.values import Judge
from tests.evaluation.helpers import refusal, succeed
from tests.games import random_play, twin_of

GAME = {"players": 3, "mission": "medium"}


@pytest.fixture(scope="module")
def result():
    return jpenv_agents.evaluate(jpenv.game("world", **GAME), ["net", "heuristic", "greedy"], games=12)


def with_a_blunder(seed):
    """A game of `master`, but for one pass that throws away a good action.

    `master`'s own moves can cost about 2 points, so a blunder must cost more.
    """
    game = jpenv.game("world", **GAME)
    master = jpenv_agents.load("master?simulations=8", game)
    passing = game.action_id("pass")
    position = game.start(seed)
    planted = None
    while not position.done:
        view = position.view(seed=0)
        action = master.act(view)
        chances = master.network_player.action_values([view])[0, :, 0]
        if planted is None and chances[action] - chances[passing] > 0.06:
            planted = len(position.history) + 1, game.action_name(action).split()[0]
            action = passing
        position.apply(action)
    return jpenv.Replay.of(position), planted


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_blunder_is_the_worst_move(seed):
    replay, (number, verb) = with_a_blunder(seed)
    worst = jpenv_agents.analyse(replay).worst()[0]
    assert (worst.number, worst.action) == (number, "pass") and worst.best.startswith(verb)


def test_a_move_is_judged_by_what_its_mover_knew():
    game = jpenv.game("world")
    judge = Judge("master?simulations=8", game)
    rng = np.random.default_rng(0)
    positions = [each.copy() for each in random_play(game, 0, every=5) if not each.done]
    twins = [twin_of(each, each.seat, rng) for each in positions]
    first, second = (
        judge.action_values(np.concatenate([p.states for p in each]), 3) for each in (positions, twins)
    )
    assert np.array_equal(first, second, equal_nan=True)


def test_losses_and_luck_add_up_to_the_result(result):
    """What is left over is the judge's own inconsistency."""
    for number in range(12, 18):
        moves = jpenv_agents.analyse(result.replay(number), "net").moves
        won = result.replay(number).end.outcome()[0] > 0
        change = sum(move.luck[0] - move.loss for move in moves)
        assert moves[0].chances[0] + moves[0].loss + change == pytest.approx(float(won), abs=0.35)
        assert all(move.loss == 0 and move.best == move.action for move in moves if move.forced)


def test_mean_loss_orders_the_players_and_its_kinds_add_up(result):
    losses = result.mean_losses("net", games=8)
    totals = {each.agent: each for each in losses if each.kind == "all"}
    assert totals["net"].interval[1] < totals["heuristic"].interval[0]
    assert totals["heuristic"].per_choice < totals["greedy"].per_choice and totals["net"].games == 8
    kinds = [each for each in losses if each.agent == "greedy" and each.kind != "all"]
    assert sum(each.per_game for each in kinds) == pytest.approx(totals["greedy"].per_game)
    assert sum(each.choices for each in kinds) == totals["greedy"].choices


def test_a_hopeless_player_looks_bad_only_in_undecided_games():
    """`random` soon has no chance left to lose, which dilutes its mean over all choices."""
    result = jpenv_agents.evaluate("parts", ["random", "ppo"], games=4)

    def total(**keys):
        return next(each for each in result.mean_losses("net", **keys) if each.agent == "random")

    every, undecided = total(), total(undecided=True)
    assert 0 < undecided.choices < every.choices / 2
    assert undecided.per_choice > 2 * every.per_choice


def test_the_command_counts_only_undecided_choices_if_asked(result, tmp_path, capsys):
    result.save(tmp_path / "result.json")
    arguments = [tmp_path / "result.json", "--judge", "net", "--undecided"]
    succeed(*arguments, "--games", 2, "--json", tmp_path / "a.json", command="analyse")
    assert "while the game was undecided" in capsys.readouterr().out
    stored = json.loads((tmp_path / "a.json").read_text())
    expected = [each.choices for each in result.mean_losses("net", games=2, undecided=True)]
    assert stored["undecided"] and [row["choices"] for row in stored["mean_losses"]] == expected
    assert "--undecided is for a whole result" in refusal([*arguments, "--game", 0], capsys, "analyse")


def test_the_command_prints_and_writes_a_game_and_a_whole_result(result, tmp_path, capsys):
    result.save(tmp_path / "result.json")
    outputs = ["--judge", "net", "--json", tmp_path / "a.json", "--html", tmp_path / "a.html"]
    succeed(tmp_path / "result.json", "--game", 13, *outputs, command="analyse")
    analysis = jpenv_agents.analyse(result.replay(13), "net")
    worst = analysis.worst()[0]
    assert capsys.readouterr().out == f"{analysis}\n" and worst.best in str(analysis)
    stored = json.loads((tmp_path / "a.json").read_text())
    assert stored["worst"][0] == worst.number and stored["moves"][worst.number - 1]["loss"] == worst.loss
    assert f'data-move="{worst.number}"' in (tmp_path / "a.html").read_text()
    assert "--force" in refusal([tmp_path / "result.json", "--game", 13, *outputs], capsys, "analyse")

    succeed(tmp_path / "result.json", "--games", 2, *outputs[:4], "--force", command="analyse")
    assert "Kind of action" in capsys.readouterr().out
    assert json.loads((tmp_path / "a.json").read_text())["mean_losses"][0]["games"] == 2


def test_a_record_without_moves_and_a_judge_without_chances():
    replay = jpenv.Replay.of(jpenv.game("world").start(0))
    analysis = jpenv_agents.analyse(replay, "net")
    assert analysis.moves == [] and "In all" in str(analysis) and "chance to win" in analysis.as_page()
    for judge in ("heuristic", "ppo"):
        with pytest.raises(jpenv.OptionError, match="does not know each action's chance"):
            jpenv_agents.analyse(replay, judge)


def lost_game(**options):
    return jpenv_agents.evaluate(jpenv.game("world", **options), ["random"], games=1).replay(0)


def test_the_chart_of_a_lost_game_ends_at_nothing():
    analysis = jpenv_agents.analyse(lost_game(), "net")
    corners = re.search('<polyline points="([^"]+)" stroke="#\\w+"/><path id="cursor"', analysis.as_page())[
        1
    ].split()
    assert len(corners) == len(analysis.moves) + 1 and corners[-1].endswith(",1.000")


def test_a_game_that_was_cut_off_blames_no_move():
    analysis = jpenv_agents.analyse(lost_game(max_rounds=2), "net")
    assert max(move.loss for move in analysis.moves) > 0.01 and analysis.worst() == []
    assert "Better was" not in analysis.as_page() and "The worst moves" not in str(analysis)
    blamed = max(analysis.moves, key=lambda move: move.loss)
    (line,) = re.findall(rf"(?m)^ *{blamed.number} +{blamed.seat} .*%(.*)", str(analysis))
    assert blamed.best not in line
    assert all("no move counts as a mistake" in text for text in (analysis.as_page(), str(analysis)))


def test_other_settings_are_judged_by_the_strongest_network_that_can_play_them():
    edited = jpenv.edit_components("parts", {"skeletons.Triceratops.points": 9})
    for game, judge in {
        jpenv.game("parts", components=edited): "master-v1",
        jpenv.game("parts", components="retail"): "master",
        jpenv.game("world", employees="random"): "master",
    }.items():
        assert (
            jpenv_agents.analyse(jpenv.Replay.of(game.start(0))).judge
            == f"{judge} (trained on other settings)"
        )
    with pytest.raises(jpenv.OptionError, match="none of the built-in networks can play"):
        jpenv_agents.analyse(lost_game(components="mini"))
