import sys

import numpy as np
import pytest

import jpenv
import jpenv_agents

SOURCE = """
from neighbour import PICK

class Plain:
    def act(self, view):
        return view.legal_actions[PICK]

class Tuned:
    def __init__(self, game, depth=1, rate=0.0, quiet=False, label=""):
        self.given = (game.players, depth, rate, quiet, label)

    def act(self, view):
        return view.legal_actions[0]
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my_agent.py").write_text(SOURCE)
    (tmp_path / "neighbour.py").write_text("PICK = -1")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    return tmp_path


@pytest.mark.parametrize("source", ["my_agent.py", "my_agent"])
def test_a_class_loads_from_a_file_or_a_module_with_its_options(folder, source):
    game = jpenv.game("parts", players=3)
    view = game.start(0).view(seed=0)
    assert jpenv_agents.load(f"{source}:Plain", game).act(view) == view.legal_actions[-1]
    tuned = jpenv_agents.load(f"{source}:Tuned?depth=4&rate=3e-4&quiet=True&label=a", game, label="b")
    assert tuned.given == (3, 4, 0.0003, True, "b")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("gredy", "unknown agent 'gredy' .did you mean 'greedy'"),
        ("greedy-v7", "unknown agent 'greedy-v7'"),
        ("greedy?depth=2", "unknown option 'depth'; valid: none"),
        ("mcts?simulation=2", "unknown option 'simulation' .did you mean 'simulations'"),
        ("mcts?simulations=0", "simulations: 0 is not valid"),
        ("expert?strict=perhaps", "strict: 'perhaps' is not valid; give true or false"),
        ("mcts?simulations", "'simulations' is no option"),
        ("mcts?seconds=1&seconds=2", "'seconds' is repeated"),
        ("runs/none", "runs/none: there is no such run folder"),
        (".", "no run folder, since it has no agent.safetensors"),
        ("my_agent.py", "name the agent's class too"),
        ("my_agent.py:Plian", "did you mean 'Plain'"),
        ("other.py:Plain", "other.py: cannot be read"),
        ("no.module:Plain", "there is no module 'no.module'"),
    ],
)
def test_bad_names(folder, source, message):
    with pytest.raises(jpenv.InputError, match=message):
        jpenv_agents.load(source, "parts")


def test_a_built_in_player_refuses_views_of_other_components():
    mini, standard = (jpenv.game("parts", components=name).start(0).view() for name in ("mini", "standard"))
    with pytest.raises(jpenv.OptionError, match="loaded for .*mini.* cannot play .*standard"):
        jpenv_agents.load("greedy", mini.game).act(standard)
    with pytest.raises(jpenv.OptionError, match="views: a batch holds one game"):
        jpenv_agents.load("greedy", mini.game).act_batch([mini, standard])


def test_a_built_in_player_refuses_a_view_without_a_choice():
    game = jpenv.game("parts")
    with pytest.raises(jpenv.OptionError, match="another seat decides"):
        jpenv_agents.load(" Greedy-v0 ", game).act(game.start(0).view(1))
    assert jpenv_agents.load("greedy", game).act_batch([]).dtype == np.int64
