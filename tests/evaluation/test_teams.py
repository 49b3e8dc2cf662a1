"""A team of different agents enters an evaluation as one."""

import pytest

import jpenv
import jpenv_agents
from jpenv_agents import Result, Team


def only_in(seat, asked):
    def agent(view):
        asked.add((seat, view.seat))
        return view.legal_actions[0]

    return agent


def test_each_member_plays_its_own_seat():
    asked = set()
    game = jpenv.game("world", components="mini", players=2)
    jpenv_agents.evaluate(game, Team(only_in(0, asked), only_in(1, asked)), games=6)
    assert asked == {(0, 0), (1, 1)}


def test_a_team_of_like_agents_has_that_agents_result(tmp_path):
    game = jpenv.game("world", players=3)
    agents = ["same=heuristic + heuristic + heuristic", "heuristic", Team("heuristic", "random", "random")]
    result = jpenv_agents.evaluate(game, agents, games=60)
    result.save(tmp_path / "result.json")
    same, alone, mixed = Result.load(tmp_path / "result.json").agents
    assert (same.name, mixed.name) == ("same", "heuristic + random + random")
    assert (same.win_rate, same.interval, same.seeds) == (alone.win_rate, alone.interval, 1)
    assert mixed.win_rate < alone.interval[0]


def test_a_team_of_the_wrong_size_is_refused():
    with pytest.raises(jpenv.OptionError, match="needs 4 agents"):
        jpenv_agents.evaluate(jpenv.game("world", players=4), ["greedy + heuristic"], games=2)
