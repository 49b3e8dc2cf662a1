"""Never write the samples again. If a test here fails, users' files have broken too.

The samples of replays and results are tested in test_replays.py and evaluation/test_outputs.py.
"""

import json
import shutil

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.networks.storage import read_tensors
from jpenv_agents.training.runs.checkpoints import load_run
from jpenv_agents.training.runs.recipes import read_config

from .formats import RESULT, SAMPLES, WRITTEN, content_of

RUN = SAMPLES / "run"


def holds(found, written):
    """Whether everything written is there, whether or not a value was marked with its source."""
    if (
        isinstance(found, dict)
        and "source" in found
        and not (isinstance(written, dict) and "source" in written)
    ):
        found = found["value"]
    if isinstance(written, dict):
        return all(holds(found[key], written[key]) for key in written)
    if isinstance(written, list):
        return len(found) == len(written) and all(map(holds, found, written))
    return found == written


def played_out(position):
    while not position.done:
        legal = position.legal_actions()
        position.apply(legal[len(position.history) ** 2 % len(legal)])
    return position


@pytest.mark.parametrize("name", sorted(WRITTEN.keys() - {"config", "suite"}))
def test_every_value_is_read(name):
    path, read = WRITTEN[name]
    assert holds(read(path), content_of(path))


@pytest.mark.parametrize(
    ("name", "fingerprint"), [("parts", "d66f8a35e7f864be"), ("world", "6351fb6d59edb909")]
)
def test_components_keep_the_fingerprint_that_replays_and_results_record(name, fingerprint):
    assert jpenv.game(name, components=SAMPLES / f"{name}-components.yaml").fingerprint == fingerprint


@pytest.mark.parametrize(("name", "moves", "scores"), [("parts", 67, [6, 5, 6]), ("world", 106, [0, 0, 0])])
def test_a_position_goes_on_as_it_always_did(name, moves, scores):
    end = played_out(jpenv.Position.load(SAMPLES / f"{name}-position.json"))
    assert end.terminated and (len(end.history), end.scores().tolist()) == (moves, scores)


def test_a_config_keeps_every_value():
    written = content_of(SAMPLES / "config.yaml")
    config = read_config(SAMPLES / "config.yaml", {})
    written["options"]["components"] = str(SAMPLES / "world-components.yaml")
    written["eval_opponents"] = written.pop("yardsticks")
    assert holds(config.to_dict(), {**written, "game": "world-v0"})
    assert len(set(config.games())) == 4


def test_a_suite_plays_the_same_games():
    result = jpenv_agents.evaluate_suite(SAMPLES / "suite.yaml", ["random"])
    assert [(cell.games, cell.win_rate) for cell in result.cells] == [(8, 1 / 8), (6, pytest.approx(5 / 12))]
    assert sum(len(game.actions) for game in result.records()) == 529
    assert jpenv_agents.evaluate_suite(SAMPLES / "suite.yaml", ["random"], quick=True).games == 2


def test_an_agent_plays_the_same_moves():
    replay = jpenv.Replay.load(SAMPLES / "run-game.json")
    agent = jpenv_agents.load(RUN / "agent.safetensors", replay.game)
    views = [position.view(seed=0) for position in replay.positions() if not position.done]
    assert tuple(agent.act_batch(views)) == replay.actions and len(views) == 120


def test_a_run_folder_loads_whole_and_resumes(tmp_path):
    run = load_run(RUN)
    tensors, _ = read_tensors(RUN / "checkpoint.safetensors")
    groups = {"network": run.network.weights, "pool_0": run.pool[0].weights, "optimiser": run.optimiser}
    loaded = {f"{owner}.{name}": each for owner in groups for name, each in groups[owner].items()}
    assert loaded.keys() == tensors.keys() and all(
        np.array_equal(loaded[key], tensors[key]) for key in loaded
    )
    written = read_config(RUN / "config.yaml", {"network": "scoring", "sees_flat": False})
    assert (run.steps, run.updates, run.config) == (16_018, 16, written)
    assert [point.model_dump() for point in run.curve] == content_of(RUN / "curve.json")["points"]

    resumed = jpenv_agents.train(
        resume=shutil.copytree(RUN, tmp_path / "moved"), steps=16_500, progress=False
    )
    assert resumed.updates == 17 and resumed.curve[:9] == run.curve
    assert 0 < np.abs(load_run(tmp_path / "moved").network.packed - run.network.packed).max() < 0.01


def test_each_format_carries_its_version():
    paths = [*(path for path, _ in WRITTEN.values()), RESULT, RUN / "config.yaml", RUN / "curve.json"]
    heads = [*map(content_of, paths), *(read_tensors(path)[1] for path in RUN.glob("*.safetensors"))]
    assert [head["format"] for head in heads] == [1] * 13
    assert json.loads(RESULT.with_suffix(".json.journal").read_text().splitlines()[0])["journal"] == 1
