"""Every kind of learner on a GPU. Without one, these tests are skipped."""

import numpy as np
import pytest
import torch

import jpenv
import jpenv_agents

from .helpers import EXAMPLES, TINY, same_weights, some_views

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")

PACKED = f"{EXAMPLES}/networks/packed.py:PackedScorer"
RECALL = f"{EXAMPLES}/networks/recall.py:Recall"
SEARCHING = {"algorithm": "expert-iteration", "simulations": 4, "steps": 600}
LEARNERS = {
    "parts scoring": ("parts", {}),
    "parts mlp": ("parts", {"network": "mlp", "optimizer": "adam"}),
    "parts packed": ("parts", {"network": PACKED, "bfloat16": True}),
    "parts recall": ("parts", {"network": RECALL}),
    "parts slab": ("parts-zero", {}),
    "parts sb3": ("parts", {"algorithm": "sb3", "n_steps": 8}),
    "parts own algorithm": ("parts", {"algorithm": f"{EXAMPLES}/own_algorithm.py:A2C"}),
    "parts searching scoring": ("parts", SEARCHING),
    "parts searching slab": ("parts", {**SEARCHING, "network": "slab", "bfloat16": True}),
    "world td": ("world", {}),
    "world td mlp": ("world", {"algorithm": "td", "network": "mlp"}),
    "world scoring": ("world", {"algorithm": "ppo"}),
    "world park": ("world-zero", {}),
}
SMALL = {key: value for key, value in TINY.items() if key not in ("game", "rollout", "batch_size")}


def train(learner, out, device="cuda"):
    recipe, keys = LEARNERS[learner]
    return jpenv_agents.train(recipe, out=out, progress=False, device=device, **{**SMALL, **keys})


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_run_moves_between_the_gpu_and_the_cpu(learner, tmp_path):
    recipe, keys = LEARNERS[learner]
    own_code = {key: value for key, value in keys.items() if ".py:" in str(value)}
    generator = torch.cuda.get_rng_state()
    run = train(learner, tmp_path)
    assert torch.equal(generator, torch.cuda.get_rng_state())
    for device in ("cpu", "cuda"):
        before = run.network.with_weights(run.network.weights)
        torch.cuda.reset_peak_memory_stats()
        held = torch.cuda.memory_allocated()
        run = jpenv_agents.train(
            resume=tmp_path, steps=2 * run.steps, device=device, progress=False, **own_code
        )
        assert (torch.cuda.max_memory_allocated() > held) == (device == "cuda")
        assert not same_weights(before, run.network)
    game = jpenv.game(recipe.partition("-")[0], components="mini")
    assert np.isfinite(jpenv_agents.load(run, game).predict(some_views(game)).policy).all()


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_seed_repeats_a_run(learner, tmp_path):
    assert same_weights(train(learner, tmp_path / "a").network, train(learner, tmp_path / "b").network)
    assert not torch.are_deterministic_algorithms_enabled()
