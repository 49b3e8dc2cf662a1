"""The compiled network against torch's, and the sampled softmax against the full one."""

import numpy as np
import pytest
import torch

import jpenv
from jpenv_agents.networks.modules import ScoringModule
from jpenv_agents.networks.scoring import ScoringNetwork, Shape, infer
from jpenv_agents.training.policies import ScoringPolicy
from jpenv_agents.training.rollouts.buffer import Minibatch
from tests.games import each_game, random_play


def rough_network(game):
    rng = np.random.default_rng(0)
    shape = Shape.of(game, 128, 3, sees_flat=game.cooperative)
    weights = {name: rng.normal(0, 0.12, size).astype(np.float32) for name, size in shape.tensors.items()}
    return ScoringNetwork(shape, {**weights, "logit.weight": 4 * weights["logit.weight"]})


def in_torch(module, position):
    """The logits of the legal actions, and the values."""
    observations = [torch.tensor(position.observe(encoder=name)[None]) for name in module.observation]
    logits, values = module(*observations, action_mask=torch.tensor(position.action_mask()[None]))
    return logits[:, position.legal_actions()], values


@each_game
def test_both_forward_passes_agree(name):
    game = jpenv.game(name, players=3)
    network = rough_network(game)
    for position in random_play(game, 0, every=7, most=100):
        if not position.done:
            found = network.predict(game, position.states)
            logits, values = in_torch(ScoringModule(network), position)
            assert found.probs[0, position.legal_actions()] == pytest.approx(
                logits.softmax(1)[0].tolist(), abs=1e-4
            )
            assert found.values[0] == pytest.approx(values[0].tolist(), abs=1e-4)


def test_a_few_sampled_actions_give_the_exact_probability_and_on_average_the_exact_gradient():
    game = jpenv.game("parts")
    draws = 4000
    network = rough_network(game)
    position = game.start(0)
    found = infer(
        network.shape, network.packed, game, position.states.repeat(draws, axis=0), np.arange(draws), draws=4
    )
    played = found.drawn[:, 0]
    probs = found.probs[0]
    counts = np.bincount(played, minlength=len(probs))
    assert (np.abs(counts - draws * probs) <= 5 * np.sqrt(draws * probs)).all()

    policy = ScoringPolicy(network, "cpu", 4, 1)
    policy.dtype = torch.float32
    logits, _ = in_torch(policy.module, position)
    weight = policy.module.scorer_1.weight
    advantages = torch.tensor(np.sin(played) + 1)
    exact = logits.log_softmax(1)[0, np.searchsorted(position.legal_actions(), played)]
    decisions = policy.act(game, position.states.repeat(draws, axis=0), np.arange(draws), None)
    inputs = {name: torch.tensor(each) for name, each in decisions.inputs.items()}
    sampled = policy.evaluate(Minibatch(inputs, None, None, None, None, seated=1)).log_prob
    assert sampled.tolist() == pytest.approx(exact.tolist(), abs=1e-3)
    # The part that sampling replaces: the mean gradient of the logits.
    played_logits = logits[0, np.searchsorted(position.legal_actions(), played)]
    wanted, got = (
        torch.autograd.grad((advantages * (played_logits - each)).mean(), weight, retain_graph=True)[0]
        for each in (exact, sampled)
    )
    assert (got - wanted).norm() < 0.03 * wanted.norm()
