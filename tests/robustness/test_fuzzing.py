import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.networks.scoring import Shape, random_network
from jpenv_agents.networks.storage import read_tensors, write_tensors
from jpenv_agents.training.runs.checkpoints import load_run
from tests.frozen.formats import SAMPLES, TESTS

from .fuzzing import fuzz


@pytest.mark.parametrize(
    ("target", "examples"), [("written_files", 60), ("results", 15), ("agents", 40), ("checkpoints", 10)]
)
def test_a_damaged_file_is_refused_or_works(target, examples):
    counts = fuzz(target, examples)
    assert counts["accepted"] and counts["refused"]


def test_what_is_accepted_can_be_played_on_with_every_index_checked():
    result = subprocess.run(
        [sys.executable, "-m", "tests.robustness.fuzzing", "40", "positions", "component_sets"],
        cwd=TESTS.parent,
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert all(counts["accepted"] and counts["refused"] for counts in json.loads(result.stdout).values())


@pytest.mark.parametrize("size", ["action_columns", "context_columns", "places"])
def test_a_sound_network_of_another_shape_never_reaches_compiled_code(size, tmp_path):
    path = shutil.copytree(SAMPLES / "run", tmp_path / "run") / "checkpoint.safetensors"
    _, facts = read_tensors(path)
    facts["agent"][size] -= 1
    shape = Shape(**{**vars(load_run(path.parent).network.shape), size: facts["agent"][size]})
    network = random_network(shape, np.ones(shape.columns, np.float32), np.random.default_rng(0))
    write_tensors(
        path, {f"network.{name}": each for name, each in network.weights.items()}, {**facts, "pool": 0}
    )
    with pytest.raises(jpenv.FileError, match="its network does not fit its recipe"):
        jpenv_agents.train(resume=path.parent, steps=16_100)
