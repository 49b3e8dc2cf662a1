"""The compiled network against torch's, and the sampled softmax against the full one."""

import numpy as np
import pytest
import torch

import jpenv
from jpenv_agents.learned.inference import judge
from jpenv_agents.learned.network import Network, Shape
from jpenv_agents.training.policy import Observations, ScoringPolicy
from tests.games import each_game, random_play


def rough_network(game):
    rng = np.random.default_rng(0)
    shape = Shape.of(game, 128, 3, sees_flat=game.cooperative)
    weights = {name: rng.normal(0, 0.12, size).astype(np.float32) for name, size in shape.tensors.items()}
    return Network(shape, {**weights, "logit.weight": 4 * weights["logit.weight"]})


def in_torch(network, position):
    rows = position.observe(encoder="actions")[position.legal_actions()]
    columns = network.shape.action_columns
    policy = ScoringPolicy(network, torch.device("cpu"), 1e-3)
    summary = np.append(rows.max(axis=0), position.observe()[: network.shape.flat_columns])
    return policy, *policy(torch.tensor(summary[None]), torch.tensor(rows[None, :, :columns]))


@each_game
def test_both_forward_passes_agree(name):
    game = jpenv.game(name, players=3)
    network = rough_network(game)
    for position in random_play(game, 0, every=7, most=100):
        if not position.done:
            found = judge(network, game, position.states)
            _, logits, values = in_torch(network, position)
            assert found.chances[0, position.legal_actions()] == pytest.approx(
                logits.softmax(1)[0].tolist(), abs=1e-4
            )
            assert found.values[0] == pytest.approx(values[0].tolist(), abs=1e-4)


def test_a_few_sampled_actions_give_the_exact_chance_and_on_average_the_exact_gradient():
    game = jpenv.game("parts")
    draws = 4000
    network = rough_network(game)
    position = game.start(0)
    found = judge(network, game, position.states.repeat(draws, axis=0), np.arange(draws), draws=4)
    played = found.drawn[:, 0]
    chances = found.chances[0]
    counts = np.bincount(played, minlength=len(chances))
    assert (np.abs(counts - draws * chances) <= 5 * np.sqrt(draws * chances)).all()

    policy, logits, _ = in_torch(network, position)
    weight = policy.tensors["scorer_1.weight"]
    advantages = torch.tensor(np.sin(played) + 1)
    exact = logits.log_softmax(1)[0, np.searchsorted(position.legal_actions(), played)]
    seen = Observations(*map(torch.tensor, (found.summaries, found.drawn_rows, found.offsets, 1)))
    sampled = policy.evaluate_actions(seen, None)[1]
    assert sampled.tolist() == pytest.approx(exact.tolist(), abs=1e-3)
    # The part that sampling replaces: the mean gradient of the logits.
    played_logits = logits[0, np.searchsorted(position.legal_actions(), played)]
    wanted, got = (
        torch.autograd.grad((advantages * (played_logits - each)).mean(), weight, retain_graph=True)[0]
        for each in (exact, sampled)
    )
    assert (got - wanted).norm() < 0.03 * wanted.norm()
