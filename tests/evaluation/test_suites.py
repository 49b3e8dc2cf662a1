import shutil

import numpy as np
import pytest
import yaml

from jpenv import FileError, OptionError
from jpenv_agents import evaluate_suite, load
from jpenv_agents.evaluation.planning.entrants import Roster, built_in_suites, plan_suite
from jpenv_agents.players.names import parse

from .helpers import PLAYERS, games_of, mini
from .players import Steady

CELLS = [
    {"others": "random-v0", "games": 40, "quick": 4},
    {"options": {"players": 3}, "others": "greedy-v0", "games": 20},
    {"others": "players.py:Steady", "games": 4, "quick": 0},
]


def write(folder, **changes):
    shutil.copy(PLAYERS, folder)
    (folder / "set.yaml").write_text(yaml.safe_dump(mini().components.model_dump(mode="json")))
    suite = {
        "format": 1,
        "name": "mine",
        "game": "parts",
        "options": {"components": "set.yaml"},
        "cells": CELLS,
    }
    (folder / "mine.yaml").write_text(yaml.safe_dump({**suite, **changes}))
    return folder / "mine.yaml"


def test_the_score_is_the_mean_over_cells_and_each_agent_gets_the_same_deals(tmp_path):
    result = evaluate_suite(write(tmp_path), ["greedy", Steady()])
    assert [each.name for each in result.agents] == ["greedy", "Steady"] and not result.forfeits
    deals = [{each.deal for each in result.records() if each.cell == cell} for cell in range(6)]
    assert deals[0::2] == deals[1::2] and len(set.union(*deals)) == 20 + 7 + 2
    for agent, cells in zip(result.agents, (result.cells[0::2], result.cells[1::2]), strict=True):
        assert [each.games for each in cells] == [40, 21, 4] and agent.games == 65
        assert agent.win_rate == pytest.approx(np.mean([each.win_rate for each in cells]))
    assert result.comparisons[0].difference == pytest.approx(
        result.agents[0].win_rate - result.agents[1].win_rate
    )
    assert "players=3 against greedy-v0" in str(result)
    assert result.score_on([1, 3, 5]).interval == result.agents[1].interval
    assert result.score_on([2]).win_rate == result.cells[2].win_rate
    for cells in ([], [0, 1], [0, 6]):
        with pytest.raises(OptionError, match="all of one agent"):
            result.score_on(cells)


def test_the_quick_form_plays_the_first_games_of_each_cell(tmp_path):
    path = write(tmp_path, cells=[*CELLS[:2], {"others": "random-v0", "games": 2, "quick": 0}])
    quick, full = (evaluate_suite(path, "greedy", quick=quick) for quick in (True, False))
    assert quick.plan.title == "mine (quick)" and [each.games for each in quick.cells] == [4, 3]
    played = [game[1:] for game in games_of(full)]
    assert [game[1:] for game in games_of(quick)] == played[:4] + played[40:43]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "format"),
        ({"cells": []}, "cells"),
        ({"cells": [{"games": 2}]}, r"cells\[0\]: others is missing"),
        ({"cells": [{"games": 2, "others": "gredy"}]}, "did you mean 'greedy'"),
        ({"cells": [{"games": 2, "others": "greedy", "quick": 3}]}, "more than the cell's 2"),
        ({"cells": [{"games": 2, "others": "greedy", "options": {"players": 9}}]}, "players: 9"),
        ({"cells": [{"games": 2, "opponent": "greedy"}]}, "unknown key 'opponent'"),
    ],
)
def test_a_broken_suite_is_refused(tmp_path, changes, message):
    with pytest.raises(FileError, match=message):
        evaluate_suite(write(tmp_path, **changes), "random")


@pytest.mark.parametrize("name", built_in_suites())
def test_built_in_suites_pin_their_players_and_budgets(name):
    full, quick = (plan_suite(name, Roster("random"), quick) for quick in (False, True))
    assert {each.label for each in full.cells} >= {each.label for each in quick.cells}
    for entrant in full.entrants[1:]:
        spec = parse(entrant.name)
        assert spec.kind == "built-in" and entrant.name.startswith(spec.target)
        assert ("simulations" in spec.options) == (spec.target in ("mcts-v0", "expert-v0", "master-v0"))


@pytest.mark.parametrize("name", built_in_suites())
def test_the_players_of_built_in_suites_fit_their_cells(name):
    plan = plan_suite(name, Roster("random"), quick=True)
    for cell in plan.cells:
        assert callable(load(plan.entrants[cell.seats[-1]].source, plan.settings[cell.setting].build()).act)
