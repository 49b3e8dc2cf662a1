"""Luck adjustment: far less variance with a good value function, and no bias with any."""

import json

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv.core.true_outcomes import true_outcomes
from jpenv_agents.evaluation.analysis.values import WinChances
from tests.evaluation.helpers import games_of, mini, refusal, succeed
from tests.frozen.formats import RESULT
from tests.games import random_play
from tests.training.helpers import train

HARD = {"players": 4, "mission": "hard"}


def erratic(views):
    """It reads everything in the observation, the last dice included, and makes nonsense of it."""
    observations = views.observe("flat").astype(float)
    weights = np.random.default_rng(0).normal(size=(observations.shape[1], views.game.players))
    return (observations @ weights) % 1


def by_score(views):
    scores = views.game.results(views.states)[0]
    return 1 / (1 + np.exp((scores.mean(axis=1, keepdims=True) - scores) / 2))


def luck_of(result):
    return np.array([record.luck for record in result.records()])


def assert_zero_on_average(luck):
    assert luck.std(axis=0).min() > 0.05
    assert (np.abs(luck.mean(axis=0)) < 3.5 * luck.std(axis=0) / np.sqrt(len(luck))).all()


def test_net_takes_nine_tenths_of_the_variance_out_of_the_scripts_games():
    result = jpenv_agents.evaluate(jpenv.game("world", **HARD), ["heuristic"], games=1500, luck="net")
    wins = np.array([record.wins[0] for record in result.records()])
    assert wins.var() > 10 * (wins - luck_of(result)[:, 0]).var()
    team = result.agents[0]
    assert team.adjusted.win_rate == pytest.approx(wins.mean() - luck_of(result).mean())
    assert team.interval[0] < team.adjusted.interval[0] < team.adjusted.interval[1] < team.interval[1]


def test_a_bad_value_function_adds_no_bias_with_dice_and_truncated_games():
    result = jpenv_agents.evaluate(jpenv.game("world", max_rounds=4), ["heuristic"], games=1000, luck=erratic)
    assert result.agents[0].truncated > 500
    assert_zero_on_average(luck_of(result))


def test_nor_with_hidden_hands_and_peeks():
    game = mini(players=3, hands="concealed", items=1)
    result = jpenv_agents.evaluate(game, ["heuristic", "greedy"], games=900, luck=erratic)
    assert_zero_on_average(luck_of(result).reshape(-1, 3, 3).mean(axis=1))


def gives_up_when_unlucky(view):
    if view.history and by_score(jpenv.Views.gather([view]))[0, view.seat] < 0.4:
        raise RuntimeError("I give up")
    return view.legal_actions[0]


@pytest.mark.filterwarnings("ignore:.*forfeited")
def test_nor_with_forfeits_that_depend_on_luck():
    result = jpenv_agents.evaluate(mini(), [gives_up_when_unlucky, "greedy"], games=600, luck=erratic)
    assert result.agents[0].forfeits > 200
    assert_zero_on_average(luck_of(result).reshape(-1, 2, 2).mean(axis=1))


def test_only_what_no_seat_has_seen_counts_as_chance():
    """A mover's own odds would also redraw the rivals' hands and peeks, about which their moves tell."""
    game = jpenv.game("parts", players=3, hands="concealed", items=2)
    states = [each.copy() for seed in range(4) for each in random_play(game, seed, every=5) if not each.done]
    peeks = redrawn = 0
    for position in states:
        quiet = [each for each in position.legal_actions() if game.action_name(each) == "end turn"]
        if quiet:
            outcomes = true_outcomes(game, position.states, np.array(quiet), np.array([5]), 8).states
            after = position.copy()
            after.apply(quiet[0])
            for state in outcomes:
                outcome = jpenv.Position(game, state[None])
                assert all(np.array_equal(outcome.observe(seat), after.observe(seat)) for seat in range(3))
            peeks += position.states.view(game.engine.state_type)["peeked"].any()
            redrawn += len({jpenv.Position(game, state[None]).state().tobytes() for state in outcomes}) > 1
    assert peeks and redrawn > 20


def test_a_value_never_hangs_on_the_dice_that_were_rolled():
    game = jpenv.game("world")
    values = WinChances(erratic, game)
    checked = 0
    for position in (each for seed in range(5) for each in random_play(game, seed)):
        for action in [] if position.done else position.legal_actions():
            after = position.copy()
            after.apply(action)
            listed = [each for _, each in position.successors(action, seed=0)]
            if after.revealed and len(listed) == 2:
                seats = np.zeros(2, np.int64)
                possible = values(np.concatenate([each.states for each in listed]), seats)
                assert np.isclose(values(after.states, seats[:1]), possible).all(axis=1).any()
                checked += 1
    assert checked > 5


def test_a_saved_result_gets_the_same_figures_without_playing_and_keeps_its_raw_ones(tmp_path):
    game = jpenv.game("world", players=2)
    plain = jpenv_agents.evaluate(game, ["heuristic", "greedy"], games=40, cross_play=True)
    at_once = jpenv_agents.evaluate(game, ["heuristic", "greedy"], games=40, cross_play=True, luck="net")
    plain.save(tmp_path / "plain.json")
    succeed("--load", tmp_path / "plain.json", "--luck", "net", "--json", tmp_path / "later.json")
    later = jpenv_agents.Result.load(tmp_path / "later.json")

    assert (later.agents, later.comparisons, later.matrix) == (
        at_once.agents,
        at_once.comparisons,
        at_once.matrix,
    )
    assert games_of(later) == games_of(plain) and later.agents[0].interval == plain.agents[0].interval
    assert later.comparisons[0].adjusted.better == "heuristic" and later.matrix[0][1].adjusted.games == 40
    assert plain.agents[0].adjusted is None and "adjusted" not in json.dumps(plain.to_dict())
    assert later.to_dict()["agents"][0]["adjusted"]["win_rate"] == later.agents[0].adjusted.win_rate
    assert "Deal by deal, without luck" in str(later) and "Cross-play, without luck" in str(later)
    later.save(tmp_path / "later.csv")
    assert "luck_1" in (tmp_path / "later.csv").read_text().splitlines()[0]


def test_a_result_of_the_first_release_takes_it_too():
    result = jpenv_agents.Result.load(RESULT)
    assert result.with_luck(by_score).agents[0].adjusted.games == result.agents[0].games


def test_a_suite_has_it_for_its_score_and_each_cell(tmp_path):
    cells = "[{games: 30, options: {players: 2}}, {games: 30, others: greedy-v0}]"
    (tmp_path / "suite.yaml").write_text(f"{{format: 1, name: two, game: world, cells: {cells}}}")
    result = jpenv_agents.evaluate_suite(tmp_path / "suite.yaml", "heuristic", luck="net")
    mean = np.mean([cell.adjusted.win_rate for cell in result.cells])
    assert result.agents[0].adjusted.win_rate == pytest.approx(mean)


@pytest.mark.parametrize("keys", [{"algorithm": "td", "width": 64}, {"dense_weight": 0, "outcome_weight": 2}])
def test_a_users_own_network_can_measure_it(tmp_path, keys):
    run = train(tmp_path, **keys)
    result = jpenv_agents.evaluate(mini(), ["greedy", "random"], games=10, luck=run)
    assert luck_of(result).std() > 0 and result.plan.luck == str(run)


def test_the_command_takes_a_function_from_a_file(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def half(views):\n    return [0.5] * len(views)\n")
    succeed("world", "heuristic", "--games", 8, "--luck", f"{tmp_path / 'mine.py'}:half")
    assert "Without luck" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("luck", "message"),
    [
        ("greedy", "has no value network"),
        ("ppo", "count the dense reward"),
        (lambda views: np.zeros(len(views)), r"shape \(2,\) for 2 views; expected \(2, 2\)"),
        (lambda views: np.full((len(views), 2), np.nan), "no chance to win"),
        (lambda views: "even", "array of numbers"),
    ],
)
def test_what_is_no_value_function_is_refused_before_any_game(luck, message):
    def never_asked(view):
        pytest.fail("a game was played")

    with pytest.raises(jpenv.OptionError, match=message):
        jpenv_agents.evaluate("parts", [never_asked, "random"], luck=luck)


def test_resuming_keeps_to_one_value_function(tmp_path, capsys):
    command = ["world", "heuristic", "--games", 8, "--json", tmp_path / "result.json"]
    succeed(*command, "--luck", "net")
    succeed(*command, "--luck", "net", "--resume")
    assert "the value function for luck changed" in refusal([*command, "--resume"], capsys)
