"""Every kernel is compiled and cached in the same way, so the smallest one stands for all."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import jpenv
from jpenv.core.seeds import derived
from tests.games import each_game

PROGRAM = """
import sys, numpy, jpenv.core.seeds as seeds
print(seeds.__file__, flush=True)
sys.stdin.read()
print(seeds.derived(numpy.arange(3), 1).tolist())
"""
NOTICE = "jpenv: compiling"


def notices_of(count, folder, **environment):
    """The processes all import first, and then call the kernel at once."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", PROGRAM]
    processes = [
        subprocess.Popen(command, cwd=folder, env=inherited | environment, text=True, **pipes)
        for _ in range(count)
    ]
    assert all(Path(each.stdout.readline().strip()).is_relative_to(folder) for each in processes)
    for each in processes:
        each.stdin.close()
    notices = []
    for each in processes:
        with each:
            assert each.stdout.read().strip() == str(derived(np.arange(3), 1).tolist()), each.stderr.read()
            notices.append(NOTICE in each.stderr.read())
    return notices


def test_an_install_with_nowhere_to_write_compiles_without_a_cache(tmp_path):
    """Permissions do not bind root, so a file stands wherever a cache folder would go."""
    skipped = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(Path(jpenv.__file__).parent, tmp_path / "jpenv", ignore=skipped)
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    before = set(tmp_path.rglob("*"))
    assert notices_of(1, tmp_path.resolve(), HOME=str(home), XDG_CACHE_HOME=str(home)) == [True]
    assert set(tmp_path.rglob("*")) == before


def test_cold_processes_at_once_leave_a_cache_that_the_next_one_uses(tmp_path):
    root = Path(jpenv.__file__).parents[1]
    assert any(notices_of(2, root, NUMBA_CACHE_DIR=str(tmp_path)))
    assert notices_of(1, root, NUMBA_CACHE_DIR=str(tmp_path)) == [False]


def played_on(batch):
    for _ in range(20):
        step = batch.step(batch.random_actions())
    return step.observation


@each_game
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_threaded_batch_goes_on_after_fork_in_parent_and_child(name):
    batch = jpenv.batch(name, 200, threads=3)
    batch.reset(seed=0)
    played_on(batch)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(played_on(batch)), daemon=True)
    child.start()
    assert ours.poll(60) and np.array_equal(ours.recv(), played_on(batch))
    child.join()
    assert child.exitcode == 0
