"""`jpenv check`, and what every command says when it cannot go on."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
import torch
from safetensors.torch import save_file

import jpenv
import jpenv_agents
from jpenv.compiled.resources import usable_cores
from jpenv_agents.cli import main
from tests.evaluation.helpers import refusal
from tests.frozen.formats import RESULT, SAMPLES

AGENTS = """
import os, pickle, random, threading, time

class Good:
    def act(self, view):
        return view.legal_actions[0]

class Raises:
    def act(self, view):
        return view.obs

class Unmasked:
    def act(self, view):
        return view.action_mask.argmin()

class Slow:
    def act(self, view):
        time.sleep(60)

class Unloadable(Good):
    def __init__(self):
        pickle.loads(b"")

class NoAct:
    pass

class BatchOnly(Raises):
    stateless = True

    def act_batch(self, views):
        return views.action_mask.argmax(axis=1)

class Untidy:
    def __init__(self, seconds=60):
        os.chdir("/")
        threading.Thread(target=time.sleep, args=[seconds]).start()

    def act(self, view):
        print("\\u0142")
        return random.SystemRandom().choice(view.legal_actions)

    act_batch = None

class OfWorld(Good):
    def __init__(self, game):
        assert game.cooperative
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(AGENTS)


def check(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(["check", *arguments])
    return ended.value.code, capsys.readouterr().out


def test_it_describes_the_installation(capsys):
    jpenv.game("parts").start(0)
    status, text = check(capsys)
    words = " ".join(text.split())
    assert status == 0 and f"numba {numba.__version__}" in words and f"cores {usable_cores()} usable" in words
    assert "parts compiled" in words


def test_it_tells_an_empty_cache_and_compiles_nothing(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-m", "jpenv_agents.cli", "check"]
    words = " ".join(subprocess.check_output(command, env=environment, text=True).split())
    assert f"folder {tmp_path / 'cache'} size 0 kernels" in words and "world not compiled yet" in words


@pytest.mark.parametrize(
    ("agent", "status", "said"),
    [
        ("Good", 0, ["played 2 games of Jurassic Parts", "The agent works"]),
        ("OfWorld", 0, ["played 2 games of Jurassic World"]),
        ("Raises", 1, ["no attribute 'obs'", "mine.py, line 10, in act"]),
        ("Unmasked", 1, ["is not legal", "view.legal_actions"]),
        ("Slow", 1, ["no answer within 0.3 s"]),
        ("Unloadable", 1, ["cannot be loaded", "EOFError", "mine.py, line 22, in __init__"]),
        ("NoAct", 1, ["NoAct is no agent: it has no method act"]),
        ("BatchOnly", 1, ["Its act fails, although act_batch works"]),
        ("Untidy", 0, ["view.rng", "never used"]),
    ],
)
def test_it_explains_an_agent(agent, status, said, capsys):
    limit = "0.3" if agent == "Slow" else "10"
    found, text = check(capsys, f"mine.py:{agent}", "--games", "2", "--time-limit", limit)
    assert found == status and [each for each in said if each not in text] == []
    assert ("Note" in text or "Problem" in text) == (agent not in ("Good", "OfWorld"))


def test_the_end_of_a_file_is_not_taken_for_the_users_abort():
    with pytest.raises(RuntimeError, match="Ran out of input"):
        main(["evaluate", "parts", "mine.py:Unloadable", "random"])


def test_a_legacy_encoding_or_a_stray_thread_fails_no_command():
    """One process runs them all, as a script would."""
    os.rename("mine.py", "\u0142.py")
    Path("script.py").write_text(
        "import contextlib, jpenv_agents, jpenv_agents.cli as cli\n"
        "agent = '\\u0142.py:Untidy'\n"
        "result = jpenv_agents.evaluate('parts', [agent, 'random'], 2)\n"
        "print(result, 'forfeits', len(result.forfeits))\n"
        "cli.main(['play', 'parts', '--terminal', '--seat', '1', '--opponents', agent + '?seconds=0'])\n"
    )
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [sys.executable, "script.py"], env=environment, input=b"\xff\nquit\n", capture_output=True, timeout=50
    )
    assert done.returncode == 0 and b"Traceback" not in done.stderr, done.stderr
    assert b"forfeits 0" in done.stdout and b"left unfinished" in done.stdout


WRONG_FILES = {
    "model": (lambda path: torch.save({}, path), "Load anything else in a class"),
    "a.npz": (lambda path: np.savez(path, a=[1]), "Supported are a run folder"),
    "a.onnx": (lambda path: path.write_text("text"), "onnxruntime cannot open it"),
    "b.safetensors": (lambda path: path.touch(), "no whole safetensors file"),
    "c.safetensors": (lambda path: save_file({"a": torch.ones(1).bfloat16()}, path), "not written by jpenv"),
    "d.safetensors": (lambda path: shutil.copy(SAMPLES / "run/checkpoint.safetensors", path), "a checkpoint"),
    "sweep": (lambda path: shutil.copytree(SAMPLES / "sweep", path), "such as sweep/algorithm="),
    "a.ipynb": (lambda path: path.write_text("{}"), "a notebook"),
    "link": (lambda path: path.symlink_to("gone"), "a link to gone"),
}


@pytest.mark.parametrize("name", WRONG_FILES)
def test_a_file_that_is_no_agent_is_refused_with_a_way_on(name, capsys):
    write, said = WRONG_FILES[name]
    write(Path(name))
    message = refusal(["parts", name, "random"], capsys)
    assert said in message and "damaged" not in message


def test_a_file_that_is_cut_short_is_refused(capsys):
    Path("a.safetensors").write_bytes((SAMPLES / "run/agent.safetensors").read_bytes()[:9000])
    assert "no whole safetensors file" in refusal(["parts", "a.safetensors", "random"], capsys)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["evaluate", "--load", "r.csv"], "no JSON result"),
        (["replay", SAMPLES / "run/agent.safetensors"], "give a replay in YAML or JSON"),
        (["train", "--config", SAMPLES / "suite.yaml"], "unknown key 'name'"),
        (["evaluate", "--suite", SAMPLES / "run/config.yaml", "random"], "unknown key 'variants'"),
        (["play", "parts", "--components", SAMPLES / "run-game.json"], "these components are for"),
        (["train", SAMPLES / "run"], "give it as --resume"),
        (["train", "--resume", SAMPLES / "run/checkpoint.safetensors"], "give the run's folder"),
        (["train", "parts", "--network", "mine.py"], "name the class"),
    ],
)
def test_a_file_in_the_wrong_place_is_refused(arguments, said, capsys):
    jpenv_agents.Result.load(RESULT).save("r.csv")
    assert said in refusal(arguments[1:], capsys, arguments[0])
