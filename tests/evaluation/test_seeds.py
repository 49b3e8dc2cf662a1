"""Several seeds of one method enter as one agent."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.evaluation.evaluating import plan_games
from jpenv_agents.evaluation.planning.plans import seed_on_deal
from jpenv_agents.evaluation.statistics.findings import Stratum, estimate

from .helpers import TINY, games_of, mini, succeed


def test_each_seed_plays_its_own_deals_and_the_interval_holds_their_spread(tmp_path):
    seeds = ["heuristic", "greedy", "random"]
    result = jpenv_agents.evaluate(mini(), {"mixed": seeds, "rival": "greedy"}, games=240)
    alone = [games_of(jpenv_agents.evaluate(mini(), [each, "greedy"], games=240)) for each in seeds]
    on_deal = seed_on_deal(np.arange(120), 3)
    assert games_of(result) == [alone[on_deal[number // 2]][number] for number in range(240)]
    assert np.ptp(result.agents[0].interval) > 0.9 and result.comparisons[0].better is None
    assert [(each.name, each.seeds) for each in result.agents] == [("mixed", 3), ("rival", 1)]
    assert [each.agent for each in result.timing] == ["mixed", "rival"]
    assert sum(each.decisions for each in result.timing) == sum(
        len(each.actions) for each in result.records()
    )
    result.save(tmp_path / "result.json")
    assert jpenv_agents.Result.load(tmp_path / "result.json").agents == result.agents


@pytest.mark.parametrize("spread", [0, 0.02, 0.15])
@pytest.mark.parametrize("seeds", [2, 5])
def test_the_interval_covers_the_methods_mean(seeds, spread):
    plan, _ = plan_games("world", [["random"] * seeds], 500, 0, False, None)
    cells = [SimpleNamespace(plan=plan, cell=plan.cells[0], is_adjusted=False)]
    rng = np.random.default_rng(0)
    deals = np.arange(500)
    covered = []
    for _ in range(600):
        rates = rng.normal(0.5, spread, seeds).clip(0, 1)
        wins = rng.binomial(1, rates[seed_on_deal(deals, seeds)]).astype(float)
        low, high = estimate([Stratum(cells, deals, wins)])[1]
        covered.append(low <= 0.5 <= high)
    assert np.mean(covered) >= 0.93


def test_in_cross_play_each_seed_gets_each_seat():
    plan, _ = plan_games(jpenv.game("world", players=3), [["random"] * 3, "greedy"], 90, 0, True, None)
    cell = next(each for each in plan.cells if each.seats == (0, 1, 1))
    seating = plan.seating(cell, np.arange(90))
    places = Counter((seating[row, seat], seat) for row, seat in np.argwhere(seating != 1))
    assert len(places) == 9 and set(places.values()) == {10}


def test_a_sweeps_folder_or_a_pattern_names_its_seeds(tmp_path, capsys):
    jpenv_agents.sweep(TINY, seeds=[0, 1], out=tmp_path / "sweep", progress=False)
    for name in (tmp_path / "sweep", f"{tmp_path}/sweep/seed-*?sample=true"):
        out = tmp_path / "result.json"
        succeed("parts", f"mine={name}", "random", "--components", "mini", "--games", 8, "--json", out)
        assert "over seeds and deals" in capsys.readouterr().out
        mine = jpenv_agents.Result.load(out).agents[0]
        assert (mine.name, mine.seeds) == ("mine", 2)
    with pytest.raises(jpenv.OptionError, match="no run folder or file matches"):
        jpenv_agents.evaluate(mini(), [f"{tmp_path}/other-*", "random"])
    with pytest.raises(jpenv.OptionError, match="list of seeds for mine is empty"):
        jpenv_agents.evaluate(mini(), {"mine": [], "random": "random"})


def test_a_folder_with_an_equals_sign_is_no_label(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jpenv_agents.train(TINY, out="width=64/seed-0", progress=False)
    result = jpenv_agents.evaluate(mini(), ["width=64/seed-0", "search=mcts?simulations=2"], games=2)
    assert [each.name for each in result.agents] == ["width=64/seed-0", "search"]


def test_a_suite_takes_seeds_too(tmp_path):
    (tmp_path / "suite.yaml").write_text(
        "{format: 1, name: one, game: parts, cells: [{games: 8, others: random}]}"
    )
    result = jpenv_agents.evaluate_suite(tmp_path / "suite.yaml", {"mine": ["greedy", "random"]})
    assert [each.agent for each in result.timing] == ["mine", "random"] and result.agents[0].seeds == 2
