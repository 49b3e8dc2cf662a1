"""What differs on Windows and macOS, as far as Linux can show it."""

import subprocess
import sys
from types import SimpleNamespace
from unittest import mock

from jpenv_agents.training.runs import checkpoints
from jpenv_agents.training.runs.recipes import read_config
from jpenv_agents.workers import processes

WITHOUT_UNIX = """
import importlib, os, pkgutil, select, signal, sys, types

# These may use whatever they find when they are imported.
import asyncio, gymnasium, multiprocessing.connection, numba, pettingzoo, sb3_contrib, scipy.stats

ON_WINDOWS = "SIGABRT SIGFPE SIGILL SIGINT SIGSEGV SIGTERM SIG_DFL SIG_IGN".split()
for name in [name for name in vars(signal) if name.startswith(("SIG", "ITIMER")) and name not in ON_WINDOWS]:
    delattr(signal, name)
for module, names in {
    signal: "alarm getitimer setitimer pthread_kill pthread_sigmask sigtimedwait",
    os: "fork killpg setpgrp setsid sched_getaffinity wait4 WNOHANG",
    select: "poll",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "pty"]))

import jpenv, jpenv_agents

class WindowsSys(types.ModuleType):
    platform = "win32"
    __getattr__ = staticmethod(lambda name: getattr(sys, name))

for package in (jpenv, jpenv_agents):
    for found in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        module = importlib.import_module(found.name)
        if "sys" in vars(module):
            module.sys = WindowsSys("sys")

game = jpenv.game("parts", components="mini")
agents = [lambda view: view.legal_actions[0], "greedy"]
result = jpenv_agents.evaluate(game, agents, games=2, journal="journal")
print(result.games, result.forfeits)
"""


def test_every_module_imports_and_a_match_is_played_without_what_only_unix_has(tmp_path):
    done = subprocess.run([sys.executable, "-c", WITHOUT_UNIX], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "2 []\n", done.stderr


def test_the_command_to_resume_is_quoted_for_windows(monkeypatch):
    monkeypatch.setattr(checkpoints, "sys", SimpleNamespace(platform="win32"))
    config = read_config("parts", {})
    assert checkpoints.resume_hint(r"runs\a", config) == r"jpenv train --resume runs\a"
    assert checkpoints.resume_hint(r"my runs\a", config) == r'jpenv train --resume "my runs\a"'


def test_a_worker_that_may_save_gets_no_signal_on_windows_which_would_end_it(monkeypatch):
    signalled = {}
    for platform in ("linux", "win32"):
        worker = processes.ProcessWorker(b"", grace=1)
        worker._process = mock.Mock()
        worker._is_busy = True
        with monkeypatch.context() as patch:
            patch.setattr(processes, "sys", SimpleNamespace(platform=platform))
            worker.interrupt()
        signalled[platform] = worker._process.send_signal.called
    assert signalled == {"linux": True, "win32": False}
