"""A module that reads only the legal rows of `actions`."""

import numpy as np
import pytest
import torch
from torch import nn

import jpenv
import jpenv_agents
from jpenv_agents.networks.base import ModuleSpec
from jpenv_agents.networks.torch_network import TorchNetwork
from jpenv_agents.training import policies

from .helpers import EXAMPLES, mini, same_weights, some_views, train
from .test_export import check_same


class Whole(nn.Module):
    observation = ("actions", "flat")

    def __init__(self, game):
        super().__init__()
        self.policy = nn.Linear(game.encoder("actions").space.shape[1], 1)
        self.value = nn.Linear(game.encoder("flat").space.shape[0], game.players)

    def forward(self, actions, flat):
        return self.policy(actions / 16)[..., 0], self.value(flat / 16)


class Packed(Whole):
    packed_actions = True

    def forward(self, actions, flat):
        assert torch.equal(actions.parents.bincount(minlength=len(flat)), actions.offsets.diff())
        return super().forward(actions.rows, flat)


def test_it_predicts_what_it_would_from_the_whole_observation():
    states = some_views(mini(), 20).states
    whole, packed = (TorchNetwork.build(ModuleSpec(each), mini()) for each in (Whole, Packed))
    for found, expected in zip(packed.predict(mini(), states), whole.predict(mini(), states), strict=True):
        assert found == pytest.approx(expected, abs=1e-5)


def test_it_learns_what_it_would_from_the_whole_observation(tmp_path):
    whole, packed = (
        train(tmp_path / each.__name__, network=each, steps=200, optimizer="adam") for each in (Whole, Packed)
    )
    assert not same_weights(packed.pool[-1], packed.network)
    assert np.allclose(
        packed.network.weights["policy.weight"], whole.network.weights["policy.weight"], atol=1e-4
    )


def test_it_learns_in_bfloat16_from_the_policy_that_acted(tmp_path, monkeypatch):
    monkeypatch.setattr(policies, "FAST_BFLOAT16", True)
    seen = []
    keys = {"steps": 100, "rollout": 100, "batch_size": 100, "epochs": 1, "bfloat16": True}
    train(tmp_path, network=Packed, callback=lambda run, figures: seen.append(figures), **keys)
    assert seen[0]["train/approx_kl"] < 1e-4


def test_the_example_trains_and_exports(tmp_path):
    run = train(tmp_path / "run", network=f"{EXAMPLES}/networks/packed.py:PackedScorer")
    path = jpenv_agents.export(run, mini(), tmp_path / "agent.onnx")
    check_same(jpenv_agents.load(path, mini()), jpenv_agents.load(run, mini()), mini())


class WithoutRows(Packed):
    observation = "flat"


class LogitsByAction(Packed):
    def forward(self, actions, flat):
        return flat.new_zeros(len(flat), mini().num_actions), self.value(flat)


@pytest.mark.parametrize(
    ("network", "message"),
    [(WithoutRows, 'sets packed_actions, but reads flat-v0.*"actions"'), (LogitsByAction, "number of rows")],
)
def test_a_misfit_is_refused(network, message, tmp_path):
    with pytest.raises(jpenv.OptionError, match=message):
        train(tmp_path / "run", network=network)
