"""The files behind an agent's name: what is hashed, what Ray is sent, and what counts as a user's code."""

import os
from pathlib import Path

import pytest

import jpenv_agents
from jpenv_agents.evaluation.planning.entrants import Roster, is_built_in
from jpenv_agents.training.runs.checkpoints import load_run
from jpenv_agents.workers.bundles import Bundle, files_of, portable_name
from tests.frozen.formats import SAMPLES

from .helpers import games_of

WEIGHTS = "runs/a/agent.safetensors"
CONTENTS = {
    WEIGHTS: "weights",
    "runs/a/checkpoint.safetensors": "checkpoint",
    "agent.onnx": "graph",
    "my_net.py": "import layers\n",
    "layers.py": "width = 1\n",
    "mine.py": "pass\n",
    "model.pt": "model",
    "logs/old.txt": "log",
}
NETWORK = {"my_net.py", "layers.py"}
# "@" stands where a path starts.
FILES = {
    "greedy": set(),
    "mcts?simulations=8": set(),
    "@agent.onnx": {"agent.onnx"},
    "expert?network=@agent.onnx": {"agent.onnx"},
    "@runs/a?network=@my_net.py:MyNet": {WEIGHTS, *NETWORK},
    "@runs/a?network=my_net:MyNet": {WEIGHTS, *NETWORK},
    "expert?batch=2&network=@runs/a?network=@my_net.py:MyNet&simulations=8": {WEIGHTS, *NETWORK},
    "@mine.py:Agent?model=@model.pt&copy=@model.pt&style=bold": {"mine.py", "model.pt"},
    "@mine.py:Agent?script=@my_net.py": {"mine.py", *NETWORK},
    "mine:Agent?inner=expert?network=@runs/a": {"mine.py", WEIGHTS},
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name, text in CONTENTS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


def relative_files(name):
    return {os.path.relpath(file) for file in files_of(name)}


def digest(name):
    return Roster([name]).entrants[0].files


@pytest.mark.parametrize("start", ["", "~/", "{}/"])
@pytest.mark.parametrize("pattern", FILES)
def test_a_name_finds_all_its_files_here_and_in_a_bundle(pattern, start, tmp_path, monkeypatch):
    name = pattern.replace("@", start.format(tmp_path))
    assert relative_files(name) == FILES[pattern]

    sent = portable_name(name)
    assert sent == pattern.replace("@", "./" if start else "")
    monkeypatch.chdir(Bundle.of(files_of(name)).unpack(str(tmp_path / "node")))
    assert relative_files(sent) == FILES[pattern]


def test_a_folder_that_holds_no_run_is_neither_sent_nor_renamed(tmp_path):
    name = f"mine.py:Agent?out={tmp_path}/logs"
    assert relative_files(name) == {"mine.py"}
    assert portable_name(name) == name


@pytest.mark.parametrize("edited", [WEIGHTS, *sorted(NETWORK)])
@pytest.mark.parametrize("before", ["", "expert?network=", "expert?network=~/"])
def test_the_digest_follows_every_file_of_a_users_network(before, edited):
    name = f"{before}runs/a?network=my_net.py:MyNet"
    original = digest(name)
    Path(edited).write_text(CONTENTS[edited] + "# edited\n")
    assert digest(name) != original


# As the first release computed them.
RELEASED_DIGESTS = {
    "greedy": None,
    "runs/a": "59f3d85be3f9f90b",
    "~/runs/a?sample=true": "59f3d85be3f9f90b",
    "expert?network=runs/a": "59f3d85be3f9f90b",
    "expert?network=~/runs/a": None,
    "my_net.py:Agent": "f1337324198f3b26",
    "my_net:Agent": "f1337324198f3b26",
    "mine.py:Agent?model=model.pt": "9d37413e276f89b8",
    "mine:Agent?inner=runs/a": "9d37413e276f89b8",
}


@pytest.mark.parametrize("name", RELEASED_DIGESTS)
def test_a_stored_digest_still_matches_unless_it_left_out_an_options_file(name):
    names_a_file = any(option in name for option in ("?network=~", "?model=", "?inner="))
    assert (digest(name) == RELEASED_DIGESTS[name]) is not names_a_file


@pytest.mark.parametrize(
    ("name", "users"),
    [
        ("greedy", False),
        ("runs/a?sample=true", False),
        ("agent.onnx", False),
        ("expert?network=runs/a", False),
        ("mine.py:Agent", True),
        ("runs/a?network=my_net.py:MyNet", True),
        ("runs/a?network=installed.module:MyNet", True),
        ("expert?network=runs/a?network=my_net.py:MyNet", True),
    ],
)
def test_code_that_an_option_names_is_the_users(name, users):
    assert is_built_in(name) is not users


@pytest.mark.parametrize("workers", [None, 1])
def test_a_run_and_its_live_agent_play_as_its_folder_does(workers):
    run = load_run(SAMPLES / "run")
    game = run.config.games()[0]
    forms = (str(run.folder), run, jpenv_agents.load(run, game))
    results = [jpenv_agents.evaluate(game, [each, "random"], games=2, workers=workers) for each in forms]
    by_folder, by_run, live = results
    assert not any(result.forfeits for result in results)
    assert games_of(by_folder) == games_of(by_run) == games_of(live)
    assert by_run.plan == by_folder.plan
