"""No result mixes the games of two versions of an agent."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

import jpenv_agents
from jpenv import FileError
from jpenv_agents import evaluate
from jpenv_agents.evaluation.evaluating import plan_games
from jpenv_agents.evaluation.playing.match_runner import LoadJob, MatchRunner
from jpenv_agents.networks.storage import read_tensors, write_tensors
from jpenv_agents.training.runs.checkpoints import load_run
from jpenv_agents.user_code.pickling import dumps
from jpenv_agents.workers.bundles import Bundle, files_of
from jpenv_agents.workers.processes import ProcessWorker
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
    "opened": ("", "(HERE / 'data.txt').read_text()", "", "own/data.txt"),
    "opened in play": ("", "pass", "(HERE / 'data.txt').read_text()", "own/data.txt"),
    "far weights": ("", "np.load(f'far/{1}.npy')", "", "far/1.npy"),
    "opened in C": ("", "load_file(HERE / 'nets' / 'a.safetensors')", "", "own/nets/a.safetensors"),
    "imported by name": ("", "pass", "importlib.import_module('ex' + 'tra')", "own/extra.py"),
    "imported from afar": ("", "sys.path.append('far'); import distant", "", "far/distant.py"),
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for folder in ("project/own/nets", "project/far"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("HOME", str(tmp_path / "project"))
    for name in ("own/data.txt", "own/extra.py", "far/distant.py"):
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
def test_resuming_names_any_file_that_changed(way):
    options, build, act, file = WAYS[way]
    name = agent(build, act) + options
    whole = play(name)
    interrupt()
    content = Path(file).read_bytes()
    Path(file).write_bytes(content + b" ")
    with pytest.raises(FileError, match=rf"an agent's files changed \({file}\)"):
        play(name, resume=True)
    Path(file).write_bytes(content)
    os.rename("../project", "../moved")
    assert games_of(play(name, resume=True)) == games_of(whole)


def test_a_file_outside_the_project_counts_unless_it_is_hidden(tmp_path):
    for each in ("book.json", ".token"):
        (tmp_path / each).write_text("1")
    name = agent("Path('../book.json').read_text(), Path('../.token').read_text()")
    play(name, games=2)
    (tmp_path / ".token").write_text("2")
    assert play(name, games=2, resume=True).complete
    (tmp_path / "book.json").write_text("2")
    with pytest.raises(FileError, match="book.json"):
        play(name, games=2, resume=True)


def test_a_run_named_from_the_home_folder_counts():
    run = load_run(shutil.copytree(SAMPLES / "run", "run"))
    arguments = ("expert?simulations=1&network=~/run", run.config.games()[0], 2)
    play(*arguments)
    tensors, facts = read_tensors(Path("run/agent.safetensors"))
    write_tensors(Path("run/agent.safetensors"), {name: each / 2 for name, each in tensors.items()}, facts)
    with pytest.raises(FileError, match=r"changed \(run/agent.safetensors\)"):
        play(*arguments, resume=True)


def test_a_newer_checkpoint_is_not_picked_up():
    name = agent("np.load(max(Path('far').glob('*.npy')))")
    play(name)
    np.save("far/2.npy", [2])
    with pytest.raises(FileError, match="it now reads far/2.npy"):
        play(name, resume=True)


def test_a_log_that_it_writes_is_no_dependency():
    name = (
        agent("self.file = file", "with open(self.file, 'a') as log: log.write('x')") + "?file=own/data.txt"
    )
    whole = play(name, workers=2)
    interrupt()
    resumed = play(name, resume=True)
    assert games_of(resumed) == games_of(whole) and not resumed.notes


def test_a_finished_result_is_not_reused_for_a_changed_agent(capsys):
    arguments = [
        "parts",
        agent(WAYS["opened"][1]),
        "random",
        "--games",
        2,
        "--max-turns",
        2,
        "--json",
        "r.json",
    ]
    succeed(*arguments)
    Path("own/data.txt").write_text("other")
    assert "own/data.txt" in refusal([*arguments, "--resume"], capsys)


def test_a_journal_without_hashes_of_files_resumes():
    name = agent(WAYS["far weights"][1])
    whole = play(name)
    head, chunk = Path("journal").read_text().splitlines()[:2]
    chunk = json.loads(chunk)
    del chunk["files"]
    Path("journal").write_text(f"{head}\n{json.dumps(chunk)}\n")
    assert games_of(play(name, resume=True)) == games_of(whole)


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


def test_another_file_that_changes_is_reported():
    name = agent("open('own/data.txt').close(); os.system('echo >> own/data.txt')")
    assert ["own/data.txt changed during" in note for note in play(name).notes] == [True]


def test_a_node_names_files_as_the_machine_that_sent_them_does(tmp_path):
    plan, roster = plan_games(mini(), [agent(WAYS["opened in C"][1]), "random"], 2, 0, False, None)
    node = str(tmp_path / "node")
    folder = Bundle.of(files_of(roster.sources[0])).unpack(node)
    service = dumps(MatchRunner(plan, roster.sources, in_worker=True))
    with closing(ProcessWorker(service, folder=str(folder), scratch=node)) as worker:
        assert list(worker.call(LoadJob(0, 0)).files) == [os.path.abspath("own/agent.py")]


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
        with pytest.raises(FileError, match="the code or the weights of the live agent Agent"):
            play(changed, games=2, resume=True)
    assert games_of(play(version(0, 1), games=2, resume=True)) == games_of(whole)
