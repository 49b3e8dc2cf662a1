"""Whatever stops a run, its last save loads and resumes, and no other run writes over it."""

import errno
import multiprocessing
import os
import resource
import shutil
import signal
from contextlib import contextmanager
from itertools import count

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.utils.tensorboard import SummaryWriter

import jpenv
import jpenv_agents
from jpenv_agents.training import entry, loop
from jpenv_agents.training.algorithms.ppo import PPO
from jpenv_agents.training.runs import sweeps
from jpenv_agents.training.runs.checkpoints import load_run
from jpenv_agents.workers.bundles import Bundle
from jpenv_agents.workers.pools import WorkerPool
from tests.evaluation.helpers import refusal

RECIPE = {
    "game": "parts",
    "options": {"components": "mini"},
    "steps": 128,
    "envs": 8,
    "rollout": 64,
    "width": 64,
    "eval_opponents": [],
    "threads": 1,
}
FILES = [
    "agent.safetensors",
    "best.safetensors",
    "checkpoint.safetensors",
    "config.yaml",
    "curve.json",
    "curve.png",
    "tensorboard",
]
# Four files at the start, six after each of two updates, and five at the end.
WRITES = 21

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture(autouse=True)
def frequent_quick_saves(monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, file, format: file.write(b"curve"))


def train(folder, **changes):
    return jpenv_agents.train(RECIPE, out=folder, progress=False, **changes)


@contextmanager
def at_each_write(monkeypatch, act):
    """Calls `act(number)` while a file is written but not yet in its place."""
    numbers = count()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: act(next(numbers)))
        yield


def check_goes_on(folder, write):
    """The run was stopped in that write. Before its first save there was nothing to lose."""
    if write > 1:
        jpenv_agents.load(folder, jpenv.game("parts", components="mini"))
    if write > 0:
        assert load_run(folder).updates == (write > 5) + (write > 11)
    run = jpenv_agents.train(resume=folder, progress=False) if write else train(folder)
    assert run.updates == 2 and sorted(os.listdir(folder)) == FILES


def test_the_folder_as_it_stands_at_any_moment_can_be_resumed(tmp_path, monkeypatch):
    with at_each_write(monkeypatch, lambda write: shutil.copytree(tmp_path / "a", tmp_path / str(write))):
        train(tmp_path / "a")
    assert len(os.listdir(tmp_path)) == 1 + WRITES
    for write in range(13):
        assert list((tmp_path / str(write)).glob(".*.partial"))
        check_goes_on(tmp_path / str(write), write)


def test_a_killed_run_lets_go_of_its_folder(tmp_path, monkeypatch):
    train(tmp_path / "so that the child compiles nothing")
    with at_each_write(monkeypatch, lambda write: write == 11 and os.kill(os.getpid(), signal.SIGKILL)):
        child = multiprocessing.get_context("fork").Process(target=train, args=[tmp_path / "a"], daemon=True)
        child.start()
        child.join(120)
    assert child.exitcode == -signal.SIGKILL
    check_goes_on(tmp_path / "a", 11)


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("failing", [0, 1, 6, 11])
def test_a_disk_that_fills_during_a_save_keeps_the_last_one(failing, tmp_path, monkeypatch):
    def fill(write):
        if write == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    with at_each_write(monkeypatch, fill), pytest.raises(OSError, match="No space left") as stopped:
        train(tmp_path)
    assert (f"--resume {tmp_path}" in str(stopped.value)) == (failing > 0)
    assert not list(tmp_path.glob(".*"))
    check_goes_on(tmp_path, failing)


def test_tensorboard_reads_the_log_without_what_a_killed_run_lost(tmp_path):
    run = train(tmp_path)
    with SummaryWriter(tmp_path / "tensorboard") as lost:
        lost.add_scalar("time/games", -1, run.steps + 1)
    resumed = jpenv_agents.train(resume=tmp_path, steps=run.steps + 64, progress=False)
    log = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    points = [(each.step, each.value) for each in log.Scalars("time/games")]
    assert points[1:] == [(run.steps, run.games), (resumed.steps, resumed.games)]
    assert len(log.Scalars("train/value_loss")) == 3


@pytest.mark.parametrize("weight", [np.nan, 1e6])
def test_a_diverged_network_does_not_replace_the_last_save(weight, tmp_path, monkeypatch, capsys):
    before = train(tmp_path)
    update = PPO.update

    def diverging(algorithm):
        update(algorithm)
        algorithm.module.logit.bias.data[:] = weight

    monkeypatch.setattr(PPO, "update", diverging)
    assert "training diverged" in refusal(["--resume", tmp_path, "--steps", 999], capsys, "train")
    assert np.array_equal(load_run(tmp_path).network.packed, before.network.packed)


@pytest.mark.parametrize("resuming", [False, True])
def test_a_second_run_cannot_enter_a_folder_in_use(resuming, tmp_path, monkeypatch):
    fit = loop.fit

    def start(**changes):
        return jpenv_agents.train(resume=tmp_path, progress=False) if resuming else train(tmp_path, **changes)

    def with_a_rival(*arguments):
        monkeypatch.setattr(loop, "fit", fit)
        with pytest.raises(jpenv.FileError, match="another run is writing to it now"):
            start(seed=1)
        fit(*arguments)

    if resuming:
        train(tmp_path)
    monkeypatch.setattr(loop, "fit", with_a_rival)
    start()
    assert loop.fit is fit and load_run(tmp_path).config.seed == 0


def test_a_run_folder_is_never_written_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = train(None)
    second = train(None, seed=1)
    assert [str(first), str(second)] == ["runs/parts-1", "runs/parts-2"]
    saved = (first.folder / "checkpoint.safetensors").read_bytes()
    with pytest.raises(jpenv.FileError, match="there already"):
        train(first.folder, seed=2)
    with pytest.raises(jpenv.OptionError, match="a resumed run keeps its folder"):
        jpenv_agents.train(resume=first.folder, out="copy", steps=999)
    # As if it had been filled just after it was found empty.
    monkeypatch.setattr(entry, "new_folder", lambda config: first.folder)
    with pytest.raises(jpenv.FileError, match="there already"):
        train(first.folder, seed=2)
    assert (first.folder / "checkpoint.safetensors").read_bytes() == saved


@pytest.mark.parametrize("key", ["eval_opponents", "opponents", "start_from"])
def test_a_misspelt_agent_leaves_no_folder(key, tmp_path):
    with pytest.raises(jpenv.InputError, match="gredy"):
        train(tmp_path / "a", **{key: "gredy"})
    assert not os.listdir(tmp_path)


def test_a_run_that_started_from_an_agent_for_more_players_can_be_resumed(tmp_path):
    train(tmp_path / "b", start_from=train(tmp_path / "a", variants={"players": [3]}))
    assert jpenv_agents.train(resume=tmp_path / "b", steps=192, progress=False).network.shape.places == 3


def test_a_longer_budget_sends_no_agent_back_to_its_teacher(tmp_path, monkeypatch):
    recipe = {**RECIPE, "teacher": "greedy", "teacher_share": 0.5}
    update = PPO.update
    taught = []

    def noting(algorithm):
        taught.append("imitation_loss" in update(algorithm))

    monkeypatch.setattr(PPO, "update", noting)
    jpenv_agents.train(recipe, out=tmp_path, progress=False)
    for steps in (320, 400):
        run = jpenv_agents.train(recipe, resume=tmp_path, steps=steps, progress=False)
        assert run.config.teacher_share * steps == pytest.approx(64)
    assert taught[0] and not any(taught[1:]) and len(taught) > 4


def test_another_machine_is_sent_the_teacher_and_the_agent_to_start_from(tmp_path, monkeypatch):
    """In place of Ray, one worker here, which sees only the unpacked files."""
    (home := tmp_path / "home").mkdir()
    monkeypatch.chdir(home)
    first = train(home / "first")
    teacher = shutil.copytree(first, home / "teacher")

    @contextmanager
    def elsewhere(function, count, jobs, ray, files, grace, resources):
        folder = Bundle.of(files()).unpack(str(tmp_path / "node"))
        shutil.rmtree(first)
        shutil.rmtree(teacher)

        def call(job):
            with monkeypatch.context() as patch:
                patch.chdir(folder)
                return function(job)

        yield WorkerPool(call, [])

    monkeypatch.setattr(sweeps, "open_workers", elsewhere)
    recipe = {**RECIPE, "teacher": teacher, "teacher_share": 0.5, "start_from": first, "out": "out"}
    assert load_run(*jpenv_agents.sweep(recipe, seeds=[0], ray="stand-in")).updates == 2
