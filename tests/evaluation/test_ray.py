"""On a real cluster of two nodes, which listens on loopback and contacts no other address."""

import os
import secrets
import shutil
import site
import socket
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import yaml

from jpenv import OptionError
from jpenv_agents import Result, evaluate, train
from jpenv_agents.training.runs.checkpoints import load_run

from ..training.helpers import same_weights
from .helpers import PLAYERS, TINY, games_of, killing, mini
from .players import Fickle

pytestmark = [pytest.mark.ray, pytest.mark.filterwarnings("ignore:.* forfeited")]

TRAVELLER = """
import os
import time
from pathlib import Path

import players

class Traveller(players.Fickle):
    def __init__(self, pause):
        super().__init__(pause)
        assert not __file__.startswith(pause) and not players.__file__.startswith(pause)
        assert Path(__file__).with_name("weights.txt").read_text() == "sent"
        Path(pause, "node-" + os.environ["RAY_RAYLET_PID"]).touch()
        self.meeting_place = Path(pause)

    def act_batch(self, views):
        # One node could play every game before the other's workers have started.
        while len(list(self.meeting_place.glob("node-*"))) < 2:
            time.sleep(0.1)
        return super().act_batch(views)
"""


WITNESS = """
import os
from pathlib import Path

from jpenv_agents.training import loop
from jpenv_agents.training.algorithms.ppo import PPO

# The GPU is only claimed.
loop.checked_device = lambda name: "cpu"

class Witness(PPO):
    def __init__(self, run):
        if "RAY_RAYLET_PID" in os.environ:
            gpu = os.environ.get("CUDA_VISIBLE_DEVICES") or "none"
            report = os.environ["OMP_NUM_THREADS"] + " CPUs, GPU " + gpu
            Path({folder!r}, "on-" + run.config.device).write_text(report)
        run.config = run.config.model_copy(update=dict(device="cpu", threads=1))
        super().__init__(run)
"""


@pytest.fixture(scope="module")
def on_cluster():
    """Runs a command of jpenv with --ray."""
    with TemporaryDirectory() as home:
        settings = {"HOME": home, "PYTHONUSERBASE": site.getuserbase(), "RAY_TMPDIR": home, "TMPDIR": home}
        settings |= {
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
        }
        environment = {**os.environ, **settings}
        for name in ("OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES"):
            environment.pop(name, None)
        with subprocess.Popen(
            [sys.executable, Path(__file__).with_name("two_nodes.py")],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as cluster:
            address = cluster.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")

            def run(folder, *arguments):
                command = [sys.executable, "-m", "jpenv_agents.cli", *map(str, arguments), "--ray", address]
                subprocess.run(command, cwd=folder, env=environment, check=True, timeout=300)
                deadline = time.monotonic() + 20
                while sent := list(Path(home).glob("jpenv-*")):
                    assert time.monotonic() < deadline, f"left on a node: {sent}"
                    time.sleep(0.1)

            yield run


def test_ray_plays_the_same_games_from_sent_files_although_a_worker_is_killed(on_cluster, tmp_path):
    (tmp_path / "mine").mkdir()
    shutil.copy(PLAYERS, tmp_path / "mine")
    (tmp_path / "mine/agent.py").write_text(TRAVELLER)
    (tmp_path / "mine/weights.txt").write_text("sent")
    agents = [f"mine/agent.py:Traveller?pause={tmp_path}", "greedy"]
    flags = ["--components", "mini", "--games", 200, "--json", "r.json", "--send", "mine/weights.txt"]
    with killing(tmp_path, generations=2):
        on_cluster(tmp_path, "evaluate", "parts", *agents, *flags)
    result = Result.load(tmp_path / "r.json")
    assert games_of(result) == games_of(evaluate(mini(), [Fickle, "greedy"], games=200))
    assert list(result.notes.values()) == [1] and "Ray worker was lost" in str(result)
    assert len(list(tmp_path.glob("node-*"))) == 2


def test_an_agent_that_ends_its_process_forfeits_on_ray_as_it_does_here(on_cluster, tmp_path):
    agents = [f"{PLAYERS}:Faulty?how=exit", "random"]
    on_cluster(
        tmp_path, "evaluate", "parts", *agents, "--components", "mini", "--games", 4, "--json", "r.json"
    )
    result = Result.load(tmp_path / "r.json")
    assert result.agents[0].forfeits == 2
    assert list(result.records()) == list(evaluate(mini(), agents, games=4).records())


def test_run_folders_come_back_from_ray(on_cluster, tmp_path):
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump({**TINY, "opponents": [f"{PLAYERS}:Steady"]}))
    on_cluster(tmp_path, "train", "--config", "tiny.yaml", "--seeds", "3,4", "--out", tmp_path / "runs")
    code = {"opponents": [f"{PLAYERS}:Steady"]}
    runs = [load_run(tmp_path / "runs" / name, code) for name in ("seed-3", "seed-4")]
    assert [(run.config.seed, run.progress >= 1) for run in runs] == [(3, True), (4, True)]
    assert any((runs[0].folder / "tensorboard").iterdir())
    assert not evaluate(mini(), runs, games=2).forfeits


def test_expert_iteration_learns_the_same_from_games_played_on_ray(on_cluster, tmp_path):
    recipe = {
        "game": "parts",
        "options": {"components": "mini"},
        "algorithm": "expert-iteration",
        "threads": 1,
    }
    recipe |= {"steps": 600, "envs": 8, "simulations": 4, "batch_size": 32, "eval_opponents": []}
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(recipe))
    on_cluster(tmp_path, "train", "--config", "tiny.yaml", "--out", tmp_path / "far")
    near = train(recipe, out=tmp_path / "near", progress=False)
    assert near.updates > 1 and same_weights(near.network, load_run(tmp_path / "far").network)


def test_a_run_gets_the_cpus_and_the_gpu_that_it_needs(on_cluster, tmp_path):
    (tmp_path / "witness.py").write_text(WITNESS.format(folder=str(tmp_path)))
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump({**TINY, "threads": 3}))
    flags = ["--algorithm", "witness.py:Witness", "--sweep", "device=cpu,cuda", "--out", "runs"]
    on_cluster(tmp_path, "train", "--config", "tiny.yaml", *flags)
    seen = {device: (tmp_path / f"on-{device}").read_text() for device in ("cpu", "cuda")}
    # A node has two CPUs. Ray sets OMP_NUM_THREADS to those that it reserved.
    assert seen == {"cpu": "2 CPUs, GPU none", "cuda": "2 CPUs, GPU 0"}


def test_an_address_without_a_cluster_is_refused():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(OptionError, match="cannot join a cluster"):
            evaluate(mini(), ["greedy", "random"], games=2, ray=f"127.0.0.1:{ours.getsockname()[1]}")
