"""A run saves before an opponent's accident or any signal ends it, and fits in memory."""

import io
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

import jpenv
import jpenv_agents
from jpenv.compiled import resources
from jpenv_agents import signals
from jpenv_agents.training import loop
from jpenv_agents.training.algorithms.ppo import PPO
from jpenv_agents.training.runs.checkpoints import load_run
from tests.evaluation.helpers import is_running

from .helpers import TINY, Small, same_weights, train

OPPONENT = """
import os, subprocess, sys, time
from pathlib import Path

HERE = Path(__file__).parent
CALLS = []

class Agent:
    stateless = True

    def act(self, view):
        CALLS.append(1)
        if len(CALLS) == {call}:
            {accident}
        return view.legal_actions[0]
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, file, format: file.write(b"curve"))


def rival(accident="pass", call=3):
    Path("rival.py").write_text(OPPONENT.format(accident=accident, call=call))
    return "rival.py:Agent"


@pytest.mark.parametrize(
    "role",
    [
        {"opponents": "@", "self_play": 0},
        {"opponents": "@", "self_play": 0, "algorithm": "sb3", "n_epochs": 1},
        {"teacher": "@", "teacher_share": 1},
        {"eval_opponents": "@"},
    ],
    ids=lambda role: "-".join(role),
)
def test_an_exit_stops_the_run_unless_the_agent_is_forgiven(role):
    name = rival("sys.exit()")
    with pytest.raises(jpenv.AgentError, match="called sys.exit"):
        train("strict", **{key: name if each == "@" else each for key, each in role.items()})
    rival("sys.exit(0)")
    forgiven = jpenv.Forgiving(name)
    with pytest.warns(UserWarning, match="called sys.exit"):
        run = train("run", **{key: forgiven if each == "@" else each for key, each in role.items()})
    assert run.progress >= 1 and forgiven.failures == 1


def test_it_learns_although_gradients_were_turned_off():
    with torch.no_grad():
        run = train("run", network=Small)
    assert same_weights(run.network, train("plain", network=Small).network)


def test_an_opponent_that_breaks_for_good_stops_the_run_after_a_save():
    name = rival("CALLS.pop(); raise KeyError('broken')", call=150)
    with pytest.raises(KeyError, match="broken") as raised:
        train("run", opponents=name, self_play=0, steps=10_000, eval_opponents=[])
    assert """--resume run --set 'opponents=["rival.py:Agent"]'""" in raised.value.__notes__[-1]
    saved = load_run("run", {"opponents": name})
    assert saved.updates > 0 and saved.optimiser and saved.steps < saved.updates * (64 + 8)
    rival()
    assert jpenv_agents.train(resume="run", opponents=name, steps=saved.steps + 64).progress >= 1


@pytest.mark.parametrize("key", ["opponents", "teacher", "eval_opponents"])
def test_resuming_imports_no_file_that_was_not_named_again(key):
    name = rival()
    keys = {key: name, **({"teacher_share": 0.5} if key == "teacher" else {})}
    train("run", **keys)
    jpenv_agents.sweep(TINY, out="sweep", progress=False, **keys)
    Path("rival.py").write_text("raise SystemError('imported')")
    with pytest.raises(jpenv.OptionError, match=f"pass it again as {key}="):
        jpenv_agents.train(resume="run", steps=1000)
    with pytest.raises(jpenv.OptionError, match=f"pass it again as {key}="):
        jpenv_agents.sweep(resume="sweep", steps=1000)
    with pytest.raises(jpenv.OptionError, match=f"keeps its {key}"):
        jpenv_agents.train(resume="run", steps=1000, **{key: "greedy"})


def test_an_edited_opponent_gets_a_curve_of_its_own():
    name = rival()
    before = len(train("run", eval_opponents=name).curve)
    rival("'edited'")
    curve = jpenv_agents.train(resume="run", eval_opponents=name, steps=600).curve
    assert [name in point.win_rates for point in curve[before - 1 : before + 1]] == [False, True]


def test_an_algorithm_that_exits_does_not_look_finished():
    class Quitter(PPO):
        def update(self):
            return sys.exit() if self.run.updates == 2 else super().update()

    with pytest.raises(jpenv.AgentError, match=r"test_faults.py, line \d+, called sys.exit\(None\)"):
        train("run", algorithm=Quitter)
    assert load_run("run", {"algorithm": Quitter}).updates == 2


def in_a_child(monkeypatch, at_second_update):
    """Trains in a forked child, and returns its exit code."""
    train("so that the child compiles nothing", steps=64)
    update = loop._update

    def disturbed(run, *rest):
        if run.updates == 1:
            at_second_update()
        return update(run, *rest)

    monkeypatch.setattr(loop, "_update", disturbed)
    child = os.fork()
    if child == 0:
        try:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for number in signals.ENDING_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            torch.set_num_threads(1)
            train("run", steps=10**6, eval_opponents=[])
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("names", ["TERM", "HUP", "USR1", "USR2", "XCPU", "TERM HUP HUP"])
def test_a_signal_saves_and_then_takes_effect(names, monkeypatch):
    numbers = [getattr(signal, f"SIG{name}") for name in names.split()]
    assert in_a_child(monkeypatch, lambda: list(map(signal.raise_signal, numbers))) == -numbers[0]
    assert load_run("run").updates == 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_signal_saves_although_the_update_hangs(monkeypatch):
    monkeypatch.setattr(signals, "_SECONDS_OF_PATIENCE", 0.6)
    assert in_a_child(monkeypatch, lambda: (signal.raise_signal(signal.SIGTERM), time.sleep(60))) == -15
    assert load_run("run").updates == 1


def test_a_programs_own_use_of_a_signal_does_not_stop_training():
    seen = []
    before = signal.signal(signal.SIGUSR1, lambda *_: seen.append(1))
    try:
        run = train("run", opponents=rival(f"os.kill(os.getpid(), {signal.SIGUSR1:d})"), self_play=0)
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert seen == [1] and run.progress >= 1


def test_a_closed_terminal_saves_every_run_of_a_sweep():
    """Its signal reaches the whole process group, and nothing can be printed any more."""
    # Each worker leaves a file once it is well into its run.
    name = rival("(HERE / f'worker-{os.getpid()}').touch()", call=300)
    Path("recipe.yaml").write_text(json.dumps(TINY | {"opponents": [name], "self_play": 0, "steps": 10**9}))
    command = [sys.executable, "-m", "jpenv_agents.cli", "train", "--config", "recipe.yaml"]
    command += ["--seeds", "0,1", "--workers", "2", "--out", "sweep"]
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        signal.signal(signal.SIGHUP, before)
        while len(workers := list(Path().glob("worker-*"))) < 2:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        process.stderr.close()
        os.killpg(process.pid, signal.SIGHUP)
        assert process.wait(60) == -signal.SIGHUP
    assert all(load_run(f"sweep/seed-{seed}", {"opponents": name}).updates > 1 for seed in (0, 1))
    assert not any(is_running(int(each.name.partition("-")[2])) for each in workers)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_an_odd_file_name_is_stored_and_shown_as_it_is(capsys):
    Path("rival.py").write_text(OPPONENT.format(accident="pass", call=0).replace("Agent", "A"))
    os.link("rival.py", os.fsdecode(b"caf\xe9.py"))
    keys = {"opponents": os.fsdecode(b"caf\xe9.py:A"), "eval_opponents": "rival.py:A", "steps": 64}
    folders = jpenv_agents.sweep(TINY, out="sweep", **keys)
    assert jpenv_agents.sweep(resume="sweep", **keys) == folders
    # Rich would read ":A:" as an emoji.
    assert "rival.py:A: " in capsys.readouterr().err


def test_training_goes_on_when_nobody_reads_its_output(monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb", buffering=0) as pipe:
        monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(pipe, write_through=True))
        assert jpenv_agents.train(TINY, out="run").progress >= 1
        monkeypatch.setattr(sys, "stderr", sys.__stderr__)


@pytest.mark.parametrize(
    ("keys", "blamed"),
    [
        ({"rollout": 10**7}, "rollout: 10,000,000 decisions"),
        ({"rollout": 10**6, "observation": "actions"}, "rollout: 1,000,000 decisions"),
        ({"rollout": 10**6, "batch_size": 10**6}, "batch_size: 1,000,000 decisions"),
        ({"network": Small, "network_kwargs": {"hidden": 10**5}, "rollout": 64}, "network: its"),
        ({"algorithm": "sb3", "rollout": None, "n_steps": 10**7}, "n_steps: 80,000,000 decisions"),
    ],
)
def test_a_recipe_that_cannot_fit_is_refused_before_anything_is_written(keys, blamed, monkeypatch):
    monkeypatch.setattr(resources, "usable_memory", lambda: 10**9)
    with pytest.raises(jpenv.OptionError, match=f"{blamed}.* would take about .* there are 1.0 GB"):
        train("run", minutes=1, **keys)
    assert not Path("run").exists()


def test_an_evaluation_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr(resources, "usable_memory", lambda: 10**9)
    for keys, blamed in (({"games": 10**8}, "games"), ({"games": 10**5, "workers": 300}, "workers")):
        with pytest.raises(jpenv.OptionError, match=f"{blamed}: .* would take about"):
            jpenv_agents.evaluate("parts", ["random"] * 2, **keys)
