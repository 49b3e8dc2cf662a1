"""A result's games as a dataset."""

import json
import os
import resource
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import jpenv
import jpenv_agents

from .helpers import mini, refusal, succeed


def gives_up(view):
    return -1 if len(view.history) > 5 else view.legal_actions[0]


@pytest.mark.filterwarnings("ignore:.*forfeited")
def test_npz_has_each_decision_as_its_mover_saw_it(tmp_path):
    game = mini(hands="concealed", max_turns=10)
    result = jpenv_agents.evaluate(game, ["greedy", "heuristic", gives_up], games=36, seed=1)
    result.save_dataset(tmp_path / "data.npz", observation="planes", reward="score")
    with np.load(tmp_path / "data.npz") as file:
        data = dict(file)
    assert json.loads(str(data["metadata"]))["observation"] == "planes-v0"
    endings = set()
    for record in result.records():
        rows = {
            name: values[data["game"] == record.number] for name, values in data.items() if values.size > 3
        }
        positions = list(result.replay(record.number).positions())[:-1]
        assert rows["action"].tolist() == record.actions
        assert np.array_equal(rows["observation"], [each.observe(each.seat, "planes") for each in positions])
        assert np.array_equal(rows["action_mask"], [each.action_mask() for each in positions])
        assert data["agent_names"][rows["agent"]].tolist() == [record.agents[each.seat] for each in positions]
        start = np.array(positions[0].scores())
        gain = np.array(record.scores) - start
        assert rows["reward"].sum(axis=0) == pytest.approx(gain - gain[::-1], abs=1e-4)
        flag = "terminated" if record.ending == "finished" else "truncated"
        assert rows[flag][-1] and rows["terminated"].sum() + rows["truncated"].sum() == 1
        endings.add(record.ending)
    assert endings == {"finished", "truncated", "forfeited"}
    assert [path.name for path in tmp_path.iterdir()] == ["data.npz"]


def test_memory_does_not_grow_with_the_dataset(tmp_path):
    result = jpenv_agents.evaluate(mini(), ["random", "random"], games=600, seed=1)
    jpenv_agents.evaluate(mini(), ["random"] * 2, games=2, seed=1).save_dataset(
        tmp_path / "a.npz", observation="planes"
    )
    tracemalloc.start()
    result.save_dataset(tmp_path / "data.npz", observation="planes")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    with np.load(tmp_path / "data.npz") as data:
        assert peak < data["observation"].nbytes / 5


@pytest.mark.parametrize(
    ("name", "agents", "episodes"), [("parts", ["random", "greedy"], 40), ("world", ["greedy", "random"], 40)]
)
def test_minari_has_the_episodes_of_one_agent(name, agents, episodes, tmp_path, monkeypatch, capsys):
    minari = pytest.importorskip("minari")
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    result = jpenv_agents.evaluate(mini() if name == "parts" else name, agents, games=40, seed=1)
    result.save(tmp_path / "result.json")
    command = [tmp_path / "result.json", "--minari", "jpenv/greedy-v0", "--agent", "greedy"]
    succeed(*command, command="dataset")
    dataset = minari.load_dataset("jpenv/greedy-v0")
    assert dataset.total_episodes == episodes
    assert dataset.recover_environment().observation_space == dataset.observation_space
    records = [record for record in result.records() if "greedy" in record.agents]
    for episode, record in zip(dataset.iterate_episodes(), records, strict=True):
        *positions, end = result.replay(record.number).positions()
        own = [index for index, each in enumerate(positions) if record.agents[each.seat] == "greedy"]
        assert episode.actions.tolist() == [record.actions[index] for index in own]
        assert np.array_equal(episode.observations[:-1], [positions[index].observe() for index in own])
        assert np.array_equal(episode.infos["action_mask"][:-1], [positions[i].action_mask() for i in own])
        assert episode.rewards.sum() == end.outcome()[episode.infos["seat"][0]] and episode.terminations[-1]
    assert "exists already" in refusal(command, capsys, "dataset")


def test_what_cannot_be_a_dataset_is_refused_and_nothing_is_lost(tmp_path):
    result = jpenv_agents.evaluate(mini(), ["random", "random"], games=2, seed=1)
    (tmp_path / "mine.npz").write_text("mine")
    with pytest.raises(jpenv.FileError, match="exists already"):
        result.save_dataset(tmp_path / "mine.npz")
    with pytest.raises(jpenv.OptionError, match="one array of numbers"):
        result.save_dataset(tmp_path / "mine.npz", observation="text", overwrite=True)
    with pytest.raises(jpenv.OptionError, match=r"saved as \.npz"):
        result.save_dataset(tmp_path / "mine.csv")
    assert (tmp_path / "mine.npz").read_text() == "mine"


def test_the_deals_of_default_evaluations_and_suites_need_insisting(tmp_path):
    suite = jpenv_agents.evaluate_suite("parts-language-v0", "random", quick=True)
    matches = [jpenv_agents.evaluate(mini(), ["random"] * 2, 2, seed) for seed in (0, suite.plan.seed)]
    for number, result in enumerate([suite, *matches]):
        with pytest.raises(jpenv.OptionError, match="another seed"):
            result.save_dataset(tmp_path / f"{number}.npz")
        result.save_dataset(tmp_path / f"{number}.npz", allow_test_deals=True)


def test_a_function_of_the_games_is_never_swapped_for_a_default(tmp_path):
    functions = {"reward": lambda events, seat: 7, "observation": lambda view: [view.seat]}
    for name, function in functions.items():
        result = jpenv_agents.evaluate(mini(**{name: function}), ["random"] * 2, games=2, seed=1)
        result.save(tmp_path / f"{name}.json")
        result = jpenv_agents.Result.load(tmp_path / f"{name}.json")
        with pytest.raises(jpenv.OptionError, match=f"{name}: these games had a function"):
            result.save_dataset(tmp_path / f"{name}.npz")
        result.save_dataset(tmp_path / f"{name}.npz", **{name: function})
        with np.load(tmp_path / f"{name}.npz") as data:
            assert set(data[name].ravel()) == ({7} if name == "reward" else {0, 1})


def test_a_full_disk_leaves_no_minari_dataset(tmp_path):
    pytest.importorskip("minari")
    jpenv_agents.evaluate("parts", ["greedy", "random"], games=40, seed=1).save(tmp_path / "games.json")
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "jpenv_agents.cli",
            "dataset",
            tmp_path / "games.json",
            "--minari",
            "my/games-v0",
        ],
        env={**os.environ, "MINARI_DATASETS_PATH": str(tmp_path / "minari")},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "cannot be written" in done.stderr and "Traceback" not in done.stderr
    assert list((tmp_path / "minari").iterdir()) == []
