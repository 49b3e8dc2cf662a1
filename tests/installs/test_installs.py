"""Installs the package as a user would, in empty environments outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from tools.install import install_torch

pytestmark = pytest.mark.installs

ROOT = Path(__file__).parents[2]
PACKAGES = {"jpenv": "jpenv", "agents": "jpenv_agents", "configs": "jpenv_agents/configs"}
PLAY = """
import importlib.util, sys, gymnasium, jpenv, jpenv_agents
assert jpenv.__file__.startswith(sys.prefix) and importlib.util.find_spec("torch") is None
for name in ("Parts", "World"):
    env = gymnasium.make(f"jpenv/Jurassic{name}-v0", opponents="greedy" if name == "Parts" else None)
    info, over = env.reset(seed=0)[1], False
    while not over:
        _, _, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
        over = terminated or truncated
"""


def run(*command, cwd, check=True):
    clean = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "VIRTUAL_ENV")}
    clean["NUMBA_CACHE_DIR"] = str(cwd.parent / "numba-cache")
    done = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


class Environment:
    def __init__(self, folder):
        self.folder = folder
        self.programs = folder / "venv" / "bin"
        venv.create(folder / "venv", symlinks=True)

    def install(self, requirement):
        pip = sys.executable, "-m", "pip", "--python", self.programs / "python"
        if "[train]" in requirement:
            # The build that is in use here. On Linux, pip would choose one for GPUs, of several gigabytes.
            assert install_torch(pip, version("torch").partition("+")[2] or "pypi", "--no-compile")
        run(*pip, "install", "--no-compile", requirement, cwd=self.folder)

    def run(self, program, *arguments, check=True):
        return run(self.programs / program, *arguments, cwd=self.folder, check=check)

    def evaluate(self, *agents):
        self.run("jpenv", "evaluate", "parts", *agents, "--games", "4", "--json", "result.json")
        result = self.folder / "result.json"
        agents = json.loads(result.read_text())["agents"]
        result.unlink()
        assert [(agent["games"], agent["forfeits"]) for agent in agents] == [(4, 0), (4, 0)]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a commit would hold it, with no stale build folder."""
    folder = tmp_path_factory.mktemp("source") / "jpenv"
    ignored = shutil.ignore_patterns(".git", ".venv*", ".*_cache", ".hypothesis", "__pycache__", "*.egg-info")
    shutil.copytree(ROOT, folder, ignore=ignored)
    author = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for command in (("init",), ("add", "."), (*author, "commit", "-m", "Test"), ("clean", "-dfx")):
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", repository, cwd=folder)
    return next(folder.glob("jpenv-*.whl"))


@pytest.fixture
def environment(tmp_path_factory):
    """Each is new, but at the same path, so that Numba reuses what it compiled from identical sources."""
    folder = tmp_path_factory.getbasetemp() / "user"
    yield Environment(folder)
    shutil.rmtree(folder)


def test_the_wheel_holds_every_file_of_the_packages_and_no_other(repository, wheel):
    tracked = [
        path.partition("/") for path in run("git", "ls-files", *PACKAGES, cwd=repository).stdout.split()
    ]
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert shipped == {f"{PACKAGES[folder]}/{rest}" for folder, _, rest in tracked}
    assert {"jpenv/py.typed", "jpenv_agents/py.typed"} <= shipped


def test_the_wheel_plays_without_extras_and_names_the_one_that_is_missing(environment, wheel):
    environment.install(str(wheel))
    environment.run("python", "-c", PLAY)
    environment.evaluate("greedy", "random")
    for package, command in (
        ("torch", ("jpenv", "train", "parts", "--steps", "2048", "--out", "run")),
        ("torch", ("python", "-c", "import jpenv; jpenv.sb3_env('parts')")),
        ("jax", ("python", "-c", "import jpenv.jax")),
        ("open_spiel", ("jpenv", "evaluate", "parts", "openspiel-ismcts", "random")),
    ):
        refused = environment.run(*command, check=False)
        assert refused.returncode != 0 and re.search(f'"{package}[<>]', refused.stderr)
        assert ("whl/cpu" in refused.stderr) == (package == "torch" and sys.platform == "linux")
        assert command[0] == "python" or "Traceback" not in refused.stderr


def test_a_users_mypy_sees_the_types_of_both_packages(environment, wheel):
    environment.install(str(wheel))
    lines = [
        "import jpenv, jpenv_agents",
        'jpenv.game("parts", playrs=3)',
        'jpenv_agents.Result.load("a").agnets',
    ]
    (environment.folder / "mine.py").write_text("\n".join(lines))
    mypy = sys.executable, "-m", "mypy", "--python-executable", environment.programs / "python"
    report = run(*mypy, "mine.py", cwd=environment.folder, check=False).stdout
    assert {line.split(":")[1] for line in report.splitlines() if ": error" in line} == {"2", "3"}, report


def test_a_git_url_installs_what_trains_and_evaluates(environment, repository):
    environment.install(f"jpenv[train] @ git+file://localhost{repository}")
    environment.run("jpenv", "train", "parts", "--steps", "2048", "--out", "run")
    environment.evaluate("run", "random")
