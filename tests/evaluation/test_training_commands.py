import json

import pytest

from .helpers import refusal, succeed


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
