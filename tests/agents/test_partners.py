"""The partners of Jurassic World: fair, competent, and each with habits of its own."""

from itertools import combinations

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.players.partners import SCRIPTED, TRAINED, ScriptedPartner
from jpenv_agents.players.scripted.world.heuristic import USUAL_HABITS
from tests.games import CASES, random_play, twin_of

NAMES = [*SCRIPTED, *TRAINED]
each_partner = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(scope="module")
def placements():
    """Views in which `heuristic` is about to place a marker."""
    result = jpenv_agents.evaluate(jpenv.game("world", players=4), ["heuristic"], games=6)
    views = [each.view(seed=0) for game in range(6) for each in list(result.replay(game).positions())[:-1]]
    return [view for view in views if view.game.action_name(view.legal_actions[0]).startswith("place")]


@each_partner
def test_none_cheats_and_each_plays_legally_under_every_option(name):
    rng = np.random.default_rng(0)
    for options in CASES["world"].OPTIONS:
        game = jpenv.game("world", **options)
        agent = jpenv_agents.load("partner", game, name=name, strict=False)
        for position in random_play(game, 1, every=13, most=200):
            if not position.done:
                action = agent.act(position.view(seed=7))
                assert action in position.legal_actions()
                assert agent.act(twin_of(position, position.seat, rng).view(seed=7)) == action


@each_partner
def test_a_team_of_each_wins_far_more_than_greedy(name):
    result = jpenv_agents.evaluate(
        jpenv.game("world", players=4), [f"partner?name={name}", "greedy"], games=80
    )
    assert result.comparisons[0].interval[0] > 0.2


def test_every_two_disagree_on_many_placements(placements):
    sources = ["heuristic", *(f"partner?name={name}" for name in NAMES)]
    actions = [jpenv_agents.load(source, placements[0].game).act_batch(placements) for source in sources]
    assert min(np.mean(one != other) for one, other in combinations(actions, 2)) > 0.1


def test_the_usual_habits_are_the_heuristics(placements):
    game = placements[0].game
    usual = ScriptedPartner(game, USUAL_HABITS).act_batch(placements)
    assert np.array_equal(usual, jpenv_agents.load("heuristic", game).act_batch(placements))


def test_a_name_is_read_in_any_case_and_a_wrong_one_is_refused():
    assert jpenv_agents.load("partner?name=Showman", "world").player.habits == SCRIPTED["showman"]
    with pytest.raises(jpenv.OptionError, match="did you mean 'digger'"):
        jpenv_agents.load("partner?name=diger", "world")
    with pytest.raises(jpenv.OptionError, match="parts-v0 has no agent 'partner'"):
        jpenv_agents.load("partner", "parts")
