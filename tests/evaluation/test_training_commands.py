import json

import pytest

from jpenv_agents.training.runs.checkpoints import load_run

from .helpers import refusal, succeed


def test_exploit_trains_against_the_agent_alone_and_reports_the_match(tmp_path, capsys):
    flags = ["--components", "mini", "--steps", 2000, "--games", 20, "--threads", 1]
    succeed("random", *flags, "--out", tmp_path / "run", "--json", tmp_path / "r.json", command="exploit")
    response, target = json.loads((tmp_path / "r.json").read_text())["agents"]
    assert (response["trained_against"], response["games"], target["name"]) == (["random"], 20, "random")
    assert f"a best response to random wins {response['win_rate']:.1%} of 20 games" in capsys.readouterr().out


def test_exploit_takes_a_recipe_and_a_network_to_start_from(tmp_path):
    (tmp_path / "mine.yaml").write_text("{game: parts, envs: 8, rollout: 64, self_play: 1, eval_games: 2}")
    flags = ["--recipe", tmp_path / "mine.yaml", "--start-from", "ppo", "--steps", 64, "--games", 2]
    succeed("greedy", *flags, "--out", tmp_path / "run", command="exploit")
    config = load_run(tmp_path / "run").config
    assert (config.envs, config.width, config.self_play, config.opponents) == (8, 192, 0, ("greedy",))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("greedy --game world", "cooperative"),
        ("gredy", "did you mean 'greedy'"),
        ("greedy --games 0", "games: 0"),
        ("greedy --workers 0", "workers: 0"),
        ("greedy --json .", "is a folder"),
        ("greedy --recipe world", "is a recipe for world"),
    ],
)
def test_exploit_refuses_bad_input_before_training(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert message in refusal(arguments.split(), capsys, command="exploit")
    assert not any(tmp_path.iterdir())
