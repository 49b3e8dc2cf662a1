"""Samples of a sweep of a user's network, its export, and that agent's games. Never write them again."""

import shutil

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.networks.storage import read_tensors
from jpenv_agents.training.runs.checkpoints import load_run

from .formats import SAMPLES, content_of

GAME = jpenv.game("parts", components="mini")
NETWORK = f"{SAMPLES}/tiny_network.py:Tiny"
RUNS = ["algorithm=td/seed-0", "algorithm=ppo/seed-0"]
RESULT = SAMPLES / "adjusted-result.json"


def exported_moves(result):
    """By seat, since the exported agent sat once in each."""
    moves = {}
    for record in result.records():
        seat = record.agents.index("exported")
        history = result.replay(record.number).end.history
        moves[seat] = [action for mover, action in history if mover == seat]
    return moves


@pytest.mark.parametrize("agent", ["agent.onnx", f"sweep/{RUNS[0]}?network={NETWORK}"])
def test_an_export_and_its_run_find_their_saved_moves_best(agent):
    # Which of two equally good moves is played depends on how the processor rounds.
    saved = jpenv_agents.Result.load(RESULT)
    player = jpenv_agents.load(f"{SAMPLES}/{agent}", GAME)
    moves = exported_moves(saved)
    losses = []
    spreads = []

    def repeat(view):
        move = moves[view.seat].pop(0)
        values = player.action_values([view])[0, :, view.seat]
        losses.append(np.nanmax(values) - values[move])
        losses.append(np.nanmax(values) - values[player.act(view)])
        spreads.append(np.nanmax(values) - np.nanmin(values))
        return move

    played = jpenv_agents.evaluate(GAME, {"exported": repeat, "random": "random"}, games=2, seed=1)
    assert [game.actions for game in played.records()] == [game.actions for game in saved.records()]
    assert max(losses) < 1e-6 < np.median(spreads)


def test_a_result_keeps_its_luck():
    result = jpenv_agents.Result.load(RESULT)
    assert next(iter(result.records())).luck == [-0.049164, 0.009441]
    written = content_of(RESULT)["agents"][0]["adjusted"]["win_rate"]
    assert result.agents[0].adjusted.win_rate == pytest.approx(written) != result.agents[0].win_rate


def test_a_sweep_finishes_the_run_that_it_lacks(tmp_path):
    sweep = shutil.copytree(SAMPLES / "sweep", tmp_path / "moved")
    shutil.rmtree(sweep / RUNS[1])
    folders = jpenv_agents.sweep(resume=sweep, network=NETWORK, progress=False)
    assert folders == [sweep / name for name in RUNS]
    assert (folders[1] / "agent.safetensors").exists()


@pytest.mark.parametrize("name", RUNS)
def test_a_run_of_a_users_network_resumes(tmp_path, name):
    folder = shutil.copytree(SAMPLES / "sweep" / name, tmp_path / "moved")
    before, _ = read_tensors(folder / "checkpoint.safetensors")
    updates = load_run(folder, {"network": NETWORK}).updates
    resumed = jpenv_agents.train(resume=folder, network=NETWORK, steps=3000, progress=False)
    after, _ = read_tensors(folder / "checkpoint.safetensors")
    assert resumed.updates > updates and before.keys() <= after.keys()
    assert 0 < np.abs(after["network.hidden.weight"] - before["network.hidden.weight"]).max() < 0.1


def test_a_dataset_is_written_with_the_same_arrays(tmp_path):
    jpenv_agents.Result.load(RESULT).save_dataset(tmp_path / "again.npz")
    with np.load(SAMPLES / "dataset.npz") as sample, np.load(tmp_path / "again.npz") as again:
        for name in set(sample) - {"metadata"}:
            np.testing.assert_array_equal(again[name], sample[name], strict=True)
