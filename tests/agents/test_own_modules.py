"""No agent ever plays with another's module of the same name."""

import importlib
import pickle
import sys
from pathlib import Path

import pytest

import jpenv
import jpenv_agents
from tests.evaluation.helpers import games_of, mini

HELPER = """
CHOICE = {choice}

class Model:
    def pick(self):
        return CHOICE
"""
AGENT = """
{top}

class Agent:
    stateless = True

    def act(self, view):
        {inside}
        return view.legal_actions[{choice}]
"""
# What stands at the top of the file and in `act`, how the choice is read, and where the helper lies.
WAYS = {
    "at the top": ("import helper", "", "helper.CHOICE", "helper.py"),
    "when asked": ("", "import helper", "helper.CHOICE", "helper.py"),
    "by importlib": (
        "from importlib import import_module",
        "",
        "import_module('helper').CHOICE",
        "helper.py",
    ),
    "a package": ("import helper.inner", "", "helper.inner.CHOICE", "helper/inner.py helper/__init__.py"),
    "a bare folder": ("", "from helper import inner", "inner.CHOICE", "helper/inner.py"),
    "by a pickle": ("import pickle", "", r"pickle.loads(b'chelper\nModel\n)R.').pick()", "helper.py"),
    "an added folder": (
        "import os, sys; sys.path.insert(0, os.path.dirname(__file__) + '/lib')",
        "import helper",
        "helper.CHOICE",
        "lib/helper.py",
    ),
}
VIEW = mini().start(0).view(seed=0)
FIRST, LAST = VIEW.legal_actions[0], VIEW.legal_actions[-1]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] in ("helper", "first", "second")]:
        del sys.modules[name]


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def two_agents(way):
    top, inside, read, helpers = WAYS[way]
    for folder, choice in (("first", 0), ("second", -1)):
        write(f"{folder}/agent.py", AGENT.format(top=top, inside=inside, choice=read))
        for helper in helpers.split():
            write(f"{folder}/{helper}", HELPER.format(choice=choice))
    return ["first/agent.py:Agent", "second/agent.py:Agent"]


def load(name):
    return jpenv_agents.load(name, mini())


def expected_games():
    agents = [lambda view: view.legal_actions[0], lambda view: view.legal_actions[-1]]
    return games_of(jpenv_agents.evaluate(mini(), agents, 2))


@pytest.mark.parametrize("way", WAYS)
def test_in_an_evaluation_each_has_its_own(way, tmp_path, monkeypatch):
    write("program/helper.py", HELPER.format(choice=1))
    monkeypatch.syspath_prepend(tmp_path / "program")
    own = importlib.import_module("helper")
    if way == "a bare folder":
        # Python prefers a module anywhere on the path to a folder without `__init__.py`.
        del sys.path[0]
    assert games_of(jpenv_agents.evaluate(mini(), two_agents(way), 2)) == expected_games()
    assert sys.modules["helper"] is own


@pytest.mark.parametrize("way", [way for way in WAYS if way != "by a pickle"])
def test_in_one_process_the_second_is_refused_by_name(way):
    first, second = two_agents(way)
    agent = load(first)
    with pytest.raises(jpenv.OptionError, match="second/agent.py needs the module 'helper.*rename one"):
        load(second)
    assert agent.act(VIEW) == FIRST


def test_a_module_named_like_one_that_is_in_use_is_refused():
    write("random.py", "CHOICE = -1")
    write("a.py", AGENT.format(top="import random", inside="", choice="random.CHOICE"))
    with pytest.raises(jpenv.OptionError, match="needs the module 'random'"):
        load("a.py:Agent")


def test_a_module_that_the_program_imported_from_the_same_file_is_shared(tmp_path, monkeypatch):
    first, _ = two_agents("at the top")
    monkeypatch.syspath_prepend(tmp_path / "first")
    importlib.import_module("helper").CHOICE = -1
    assert load(first).act(VIEW) == LAST


def test_an_agent_that_holds_its_helpers_object_can_be_pickled():
    first, _ = two_agents("at the top")
    agent = load(first)
    agent.model = sys.modules[type(agent).__module__].helper.Model()
    assert pickle.loads(pickle.dumps(agent)).model.pick() == 0


def test_a_helpers_function_runs_in_a_pool_that_the_agent_spawns():
    write("helper.py", "def choice():\n    return -1\n")
    inside = "with multiprocessing.get_context('spawn').Pool(1) as pool: choice = pool.apply(helper.choice)"
    write("a.py", AGENT.format(top="import multiprocessing, helper", inside=inside, choice="choice"))
    assert load("a.py:Agent").act(VIEW) == LAST


def test_loading_again_sees_an_edit_of_the_same_size_and_second():
    write("helper.py", "CHOICE = +0")
    write("a.py", AGENT.format(top="import helper", inside="", choice="helper.CHOICE"))
    before = load("a.py:Agent")
    assert type(load("a.py:Agent")) is type(before)
    write("helper.py", "CHOICE = -1")
    assert (before.act(VIEW), load("a.py:Agent").act(VIEW)) == (FIRST, LAST)


def test_an_envs_opponent_stays_as_it_was_loaded():
    write("a.py", AGENT.format(top="", inside="", choice=0).replace("True", "False"))
    env = jpenv.gym_env(mini(), opponents="a.py:Agent", seat=1)
    before, _ = env.reset(seed=0)
    write("a.py", "half saved (")
    assert (env.reset(seed=0)[0] == before).all()


@pytest.mark.parametrize("name", ["script.py:Agent", "script:Agent"])
def test_a_script_that_exits_as_it_is_imported_is_told_so(name):
    write("script.py", "import sys\nsys.exit()\n")
    with pytest.raises(jpenv.FileError, match=r"called sys.exit\(None\) as it was imported.*__main__"):
        load(name)
