import json

import pytest

from jpenv import FileError, OptionError
from jpenv_agents import train
from jpenv_agents.training.checkpoints import load_run
from jpenv_agents.workers.training import train_seeds

from .helpers import TINY, refusal, succeed


def weights(folder):
    return {name: each.tobytes() for name, each in load_run(folder).network.weights.items()}


def test_each_seed_trains_in_a_worker_as_it_would_alone(tmp_path):
    folders = train_seeds({**TINY, "out": tmp_path / "runs"}, [5, 2], workers=1)
    assert folders == [tmp_path / "runs/seed-5", tmp_path / "runs/seed-2"]
    alone = train(TINY, seed=2, threads=1, out=tmp_path / "alone", progress=False)
    assert weights(folders[0]) != weights(folders[1]) == weights(alone)


def test_no_seed_starts_unless_all_can(tmp_path):
    (tmp_path / "seed-1").mkdir()
    (tmp_path / "seed-1/notes").write_text("mine")
    config = {**TINY, "out": tmp_path}
    with pytest.raises(FileError, match="seed-1 is there already"):
        train_seeds(config, [0, 1])
    for seeds, workers, message in [
        ([0, 0], 1, "each once"),
        ([0, -1], 1, "seed: -1"),
        ([0], 0, "workers: 0"),
    ]:
        with pytest.raises(OptionError, match=message):
            train_seeds(config, seeds, workers)
    assert [each.name for each in tmp_path.iterdir()] == ["seed-1"]


def test_exploit_trains_against_the_agent_alone_and_reports_the_match(tmp_path, capsys):
    flags = ["--components", "mini", "--steps", 2000, "--games", 20, "--threads", 1]
    succeed("random", *flags, "--out", tmp_path / "run", "--json", tmp_path / "r.json", command="exploit")
    response, target = json.loads((tmp_path / "r.json").read_text())["agents"]
    assert (response["trained_against"], response["games"], target["name"]) == (["random"], 20, "random")
    assert f"a best response to random wins {response['win_rate']:.1%} of 20 games" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("greedy --game world", "cooperative"),
        ("gredy", "did you mean 'greedy'"),
        ("greedy --games 0", "games: 0"),
        ("greedy --workers 0", "workers: 0"),
        ("greedy --json .", "is a folder"),
    ],
)
def test_exploit_refuses_bad_input_before_training(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert message in refusal(arguments.split(), capsys, command="exploit")
    assert not any(tmp_path.iterdir())
