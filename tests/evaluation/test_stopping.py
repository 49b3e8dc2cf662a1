"""Evaluations that stop when the answer is known."""

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.evaluation.statistics.findings import mean_with_interval

from .helpers import games_of, mini, refusal, succeed

PAIR = ["heuristic", "greedy"]


@pytest.mark.parametrize(("sequential", "fewest", "most"), [(True, 0, 0.05), (False, 0.2, 1)])
def test_repeated_looks_seldom_tell_equal_agents_apart(sequential, fewest, most):
    rng = np.random.default_rng(0)
    looks = np.unique(np.geomspace(32, 4000, 30).astype(int))
    false_verdicts = []
    for _ in range(300):
        differences = rng.binomial(1, 0.4, 4000) - rng.binomial(1, 0.4, 4000)
        intervals = (mean_with_interval([differences[:count]], -1, sequential)[1] for count in looks)
        false_verdicts.append(any(low > 0 or high < 0 for low, high in intervals))
    assert fewest <= np.mean(false_verdicts) <= most


def test_it_stops_at_the_first_look_with_a_narrow_interval():
    result = jpenv_agents.evaluate(mini(), PAIR, games=100_000, margin=0.08)
    low, high = result.agents[0].interval
    rate = result.agents[0].win_rate
    assert (
        0.065 < max(rate - low, high - rate) <= 0.08
        and result.complete
        and "when the answer was known" in str(result)
    )
    fixed = jpenv_agents.evaluate(mini(), PAIR, games=result.games)
    assert games_of(fixed) == games_of(result) and np.ptp(fixed.agents[0].interval) < 0.7 * (high - low)


def test_it_stops_once_told_apart_alike_on_any_number_of_workers(tmp_path):
    agents = [*PAIR, "random"]
    alone = jpenv_agents.evaluate(mini(), agents, games=5000, until_separated=True)
    shared = jpenv_agents.evaluate(mini(), agents, games=5000, until_separated=True, workers=2)
    assert alone.games < 3000 and [each.better for each in alone.comparisons] == ["heuristic"] * 2 + [
        "greedy"
    ]
    assert games_of(alone) == games_of(shared) and alone.agents == shared.agents
    alone.save(tmp_path / "result.json")
    assert jpenv_agents.Result.load(tmp_path / "result.json").comparisons == alone.comparisons


def test_equal_agents_play_to_the_cap_or_to_the_margin():
    capped = jpenv_agents.evaluate(mini(), ["random", "random"], games=500, until_separated=True)
    assert capped.games == 500 and "BEFORE the answer was known" in str(capped)
    settled = jpenv_agents.evaluate(mini(), ["random"] * 2, games=5000, until_separated=True, margin=0.25)
    assert settled.games < 500 and settled.comparisons[0].better is None


def test_without_the_luck_it_stops_sooner():
    game = jpenv.game("world", players=4, mission="hard")
    raw, adjusted = (
        jpenv_agents.evaluate(game, ["heuristic"], games=10_000, margin=0.03, luck=luck)
        for luck in (None, "net")
    )
    assert 4 * adjusted.games < raw.games


def test_it_resumes_to_the_same_result(tmp_path, capsys):
    keys = {"games": 5000, "margin": 0.1, "journal": tmp_path / "journal"}
    whole = jpenv_agents.evaluate(mini(), PAIR, **keys)
    lines = keys["journal"].read_text().splitlines(keepends=True)
    for kept in (len(lines), 3):
        keys["journal"].write_text("".join(lines[:kept]))
        assert games_of(jpenv_agents.evaluate(mini(), PAIR, **keys, resume=True)) == games_of(whole)

    command = ["parts", *PAIR, "--components", "mini", "--json", tmp_path / "result.json", "--margin"]
    succeed(*command, 0.2)
    succeed(*command, 0.2, "--resume")
    assert not list(tmp_path.glob("*.old-*"))
    assert "the rule for stopping changed" in refusal([*command, 0.1, "--resume"], capsys)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["world", "greedy", "--until-separated"], "at least two agents"),
        (["world", "greedy", "--margin", 2], "margin"),
        (["--suite", "parts-ladder-v0", "greedy", "--margin", 0.1], "leave out --margin"),
    ],
)
def test_a_rule_that_cannot_be_met_is_refused(arguments, message, capsys):
    assert message in refusal(arguments, capsys)
