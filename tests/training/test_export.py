"""An exported network plays as the original does, without torch or its class."""

import json
import pickle
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch

import jpenv
import jpenv_agents
from tests.games import each_game

from .helpers import EXAMPLES, Small, command, mini, some_views, train
from .test_own_network import OnADict, in_parts


def check_same(exported, original, game):
    views = some_views(game, 40)
    found = exported.predict(views)
    expected = original.predict(views)
    assert found.policy == pytest.approx(expected.policy, abs=1e-4)
    assert found.value == pytest.approx(expected.value, abs=1e-4)
    best, second = np.sort(expected.policy)[:, ::-1].T[:2]
    clear = best - second > 1e-4
    assert clear.sum() > 10 and (exported.act_batch(views) == original.act_batch(views))[clear].all()


@each_game
def test_a_shipped_module_exports_for_fewer_players_than_it_was_built_for(name, tmp_path):
    game = jpenv.game(name, players=3)
    path = jpenv_agents.export("zero", game, tmp_path / "agent.onnx")
    check_same(jpenv_agents.load(path, game), jpenv_agents.load("zero", game), game)


@each_game
def test_a_shipped_network_exports_for_every_player_count(name, tmp_path):
    path = tmp_path / "agent.onnx"
    command("export", name, "ppo", "--out", path)
    for players in (2, 4):
        game = jpenv.game(name, players=players)
        check_same(jpenv_agents.load(path, game), jpenv_agents.load("ppo", game), game)
    assert b"/agents/" not in path.read_bytes()
    other_option = {"parts": {"items": 1}, "world": {"errata": False}}[name]
    with pytest.raises(jpenv.OptionError, match="was trained with"):
        jpenv_agents.load(path, jpenv.game(name, **other_option))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    run = train(folder / "run", network=f"{EXAMPLES.parent}/agents/networks/slab.py:SlabNet")
    return run, jpenv_agents.export(run, mini(), folder / "agent.onnx")


def test_a_users_network_plays_the_same_without_torch(exported):
    run, path = exported
    agent = jpenv_agents.load(path, mini())
    check_same(pickle.loads(pickle.dumps(agent)), jpenv_agents.load(run, mini()), mini())
    code = f"""
import sys
sys.modules["torch"] = None
import jpenv, jpenv_agents
game = jpenv.game("parts", components="mini")
agents = [{str(path)!r}, "expert?simulations=4&network=" + {str(path)!r}]
result = jpenv_agents.evaluate(game, agents, games=2)
print(result.games, len(result.forfeits))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.split() == ["2", "0"], done.stderr


def test_it_is_refused_for_a_game_that_it_does_not_fit(exported):
    _, path = exported
    with pytest.raises(jpenv.OptionError, match="trained on parts-v0, and cannot play world-v0"):
        jpenv_agents.load(path, "world")
    with pytest.raises(jpenv.OptionError, match="trained with the components 'mini'"):
        jpenv_agents.load(path, "parts")
    with pytest.raises(jpenv.OptionError, match="cannot read the observations"):
        jpenv_agents.load(path, "parts", strict=False)


def test_bad_files_and_sources_name_the_cause(exported, tmp_path):
    run, path = exported
    model = onnx.load(path)
    facts = json.loads(model.metadata_props.pop().value)
    onnx.save(model, tmp_path / "foreign.onnx")
    model.metadata_props.add(key="jpenv", value=json.dumps({**facts, "format": 2}))
    onnx.save(model, tmp_path / "later.onnx")
    (tmp_path / "cut.onnx").write_bytes(path.read_bytes()[:999])
    torch.save({}, tmp_path / "model.pt")
    for name, message in [
        ("foreign.onnx", "not written by `jpenv export`"),
        ("later.onnx", "this jpenv reads 1"),
        ("cut.onnx", "onnxruntime cannot open it"),
        ("model.pt", "Load anything else in a class"),
    ]:
        with pytest.raises(jpenv.FileError, match=message):
            jpenv_agents.load(tmp_path / name, mini())
    for source, out, message in [
        (run, path, "exists"),
        (run, tmp_path / "a.pt", "ends in .onnx"),
        ("greedy", tmp_path / "a.onnx", "greedy has no network"),
        (path, tmp_path / "a.onnx", "an ONNX file already"),
    ]:
        with pytest.raises(jpenv.InputError, match=message):
            jpenv_agents.export(source, mini(), out)
    with pytest.raises(jpenv.OptionError, match="cannot learn"):
        train(tmp_path / "run", start_from=path)


def test_a_users_encoder_must_be_given_again(tmp_path):
    run = train(tmp_path / "run", network=OnADict)
    path = jpenv_agents.export(run, mini(), tmp_path / "a.onnx")
    with pytest.raises(jpenv.OptionError, match="your function in_parts.*pass it as observation="):
        jpenv_agents.load(path, mini())
    check_same(jpenv_agents.load(path, mini(), observation=in_parts), jpenv_agents.load(run, mini()), mini())


def test_an_sb3_run_exports(tmp_path):
    run = train(tmp_path / "run", algorithm="sb3", epochs=2, learning_rate=0.01)
    path = jpenv_agents.export(run, mini(), tmp_path / "a.onnx")
    check_same(jpenv_agents.load(path, mini()), jpenv_agents.load(run, mini()), mini())


def test_a_graph_that_differs_from_its_module_is_not_written(tmp_path):
    class BySize(Small):
        def forward(self, observation):
            return super().forward(observation * (2 if len(observation) == 1 else 1))

    run = train(tmp_path / "run", network=BySize)
    with pytest.raises(jpenv.InputError, match="BySize"):
        jpenv_agents.export(run, mini(), tmp_path / "a.onnx")
    assert not (tmp_path / "a.onnx").exists()
