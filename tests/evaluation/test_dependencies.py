"""No result mixes the games of two versions of an agent."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

import jpenv_agents
from jpenv import FileError
from jpenv_agents import evaluate
from jpenv_agents.networks.storage import read_tensors, write_tensors
from jpenv_agents.training.runs.checkpoints import load_run
from tests.frozen.formats import SAMPLES

from .helpers import games_of, mini, refusal, succeed

AGENT = """
import importlib, os, sys
from pathlib import Path
import numpy as np
from safetensors.numpy import load_file

HERE = Path(__file__).parent

class Agent:
    stateless = True

    def __init__(self, file=None):
        {build}

    def act(self, view):
        {act}
        return view.legal_actions[0]
"""
# The agent's options, a line of its constructor, a line of `act`, and the file that it then depends on.
WAYS = {
    "an option": ("?file=own/data.txt", "os.system(f'true < {file}')", "", "own/data.txt"),
    "named weights": ("", "np.load('far/1.npy')", "", "far/1.npy"),
    "opened in C": ("", "load_file(HERE / 'nets' / 'a.safetensors')", "", "own/nets/a.safetensors"),
    "imported": ("", "import extra", "", "own/extra.py"),
    "imported by name": ("", "pass", "importlib.import_module('ex' + 'tra')", "own/extra.py"),
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for folder in ("project/own/nets", "project/far"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("HOME", str(tmp_path / "project"))
    for name in ("own/data.txt", "own/extra.py"):
        Path(name).write_text("# 1\n")
    np.save("far/1.npy", [1])
    save_file({"a": np.ones(1)}, "own/nets/a.safetensors")


def agent(build="pass", act=""):
    Path("own/agent.py").write_text(AGENT.format(build=build, act=act))
    return "own/agent.py:Agent"


def play(source, game=None, games=34, **running):
    return evaluate(game or mini(max_turns=2), [source, "random"], games, journal="journal", **running)


def interrupt():
    """Leaves the first chunk."""
    Path("journal").write_text("".join(Path("journal").read_text().splitlines(keepends=True)[:2]))


@pytest.mark.parametrize("way", WAYS)
def test_resuming_refuses_an_agent_whose_files_changed(way):
    options, build, act, file = WAYS[way]
    name = agent(build, act) + options
    whole = play(name)
    interrupt()
    content = Path(file).read_bytes()
    Path(file).write_bytes(content + b" ")
    with pytest.raises(FileError, match="the code or the files of own/agent.py:Agent.* changed"):
        play(name, resume=True)
    Path(file).write_bytes(content)
    os.rename("../project", "../moved")
    assert games_of(play(name, resume=True)) == games_of(whole)


def test_a_run_named_from_the_home_folder_counts():
    run = load_run(shutil.copytree(SAMPLES / "run", "run"))
    arguments = ("expert?simulations=1&network=~/run", run.config.games()[0], 2)
    play(*arguments)
    tensors, facts = read_tensors(Path("run/agent.safetensors"))
    write_tensors(Path("run/agent.safetensors"), {name: each / 2 for name, each in tensors.items()}, facts)
    with pytest.raises(FileError, match="the code or the files of expert"):
        play(*arguments, resume=True)


def test_a_finished_result_is_not_reused_for_a_changed_agent(capsys):
    arguments = ["parts", agent("import extra"), "random", "--games", 2, "--max-turns", 2, "--json", "r.json"]
    succeed(*arguments)
    Path("own/extra.py").write_text("# 2\n")
    assert "the files of own/agent.py:Agent changed" in refusal([*arguments, "--resume"], capsys)


def test_an_edit_to_its_source_in_mid_evaluation_changes_no_game():
    expected = games_of(evaluate(mini(max_turns=2), [agent(), "random"], 34))
    # Another program is the editor.
    name = agent(act="HERE.joinpath('agent.py').stat().st_size < 9 or os.system('echo [ > own/agent.py')")
    assert games_of(play(name)) == expected


def test_weights_that_are_read_again_after_a_change_stop_the_evaluation():
    np.save("far/2.npy", [2])
    name = agent(
        "np.load('far/1.npy'); self.new = 1", "self.new = self.new and os.system('cp far/2* far/1*')"
    )
    with pytest.raises(FileError, match="far/1.npy changed during the evaluation"):
        play(name)
    assert jpenv_agents.Result.load("journal").games == 16


def test_a_live_agent_is_known_by_its_code_and_its_weights():
    import torch

    def version(choice, weight):
        names = {"torch": torch}
        source = f"class Agent:\n def act(self, view): return view.legal_actions[{choice}]"
        exec(source, names)
        built = names["Agent"]()
        built.network = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.constant_(built.network.weight, weight)
        return built

    whole = play(version(0, 1), games=2)
    for changed in (version(-1, 1), version(0, 2)):
        with pytest.raises(FileError, match="the code or the files of Agent"):
            play(changed, games=2, resume=True)
    assert games_of(play(version(0, 1), games=2, resume=True)) == games_of(whole)
