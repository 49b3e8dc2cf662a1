"""The value network, and choosing actions by the mean value of their outcomes."""

import numpy as np
import pytest
import torch

import jpenv
import jpenv_agents
from jpenv_agents.networks.lookahead import Lookahead
from jpenv_agents.networks.modules import ValueModule
from jpenv_agents.networks.value import ValueNetwork
from jpenv_agents.players.learned import NetworkPlayer
from tests.games import random_play
from tests.training.helpers import some_views

GAMES = {
    "world": (lambda: jpenv.game("world", players=3), "features", 1),
    "parts": (lambda: jpenv.game("parts", components="mini", players=3), "flat", 3),
}


@pytest.fixture(params=GAMES)
def game_and_network(request):
    make, encoder, places = GAMES[request.param]
    network = ValueNetwork.build(make(), encoder, 128, places, seed=0)
    network.weights["value.weight"] *= 50
    network.weights["hidden_1.bias"] += 0.1
    return make(), network


def test_the_compiled_network_is_the_torch_one_in_any_order(game_and_network):
    game, network = game_and_network
    inputs = network.inputs.encode(game, some_views(game, 40).states)["observation"]
    chances = network.win_chances({"observation": inputs})
    in_torch = ValueModule(network)(torch.tensor(inputs).float()).sigmoid().detach().numpy()
    assert (chances.std(axis=0) > 0.01 * chances.mean(axis=0)).all()
    assert chances == pytest.approx(in_torch, rel=2e-3)
    assert np.array_equal(network.win_chances({"observation": inputs[::-1].copy()})[::-1], chances)


def test_the_sparse_product_has_the_dense_ones_values_and_gradients(game_and_network):
    game, network = game_and_network
    inputs = torch.tensor(network.inputs.encode(game, some_views(game, 40).states)["observation"])
    module = ValueModule(network)
    found = []
    for given in (inputs, inputs.float()):
        logits = module(given)
        loss = (logits.T * torch.linspace(-1, 1, len(given))).sum()
        found.append([logits, *torch.autograd.grad(loss, list(module.parameters()))])
    for sparse, dense in zip(*found, strict=True):
        assert dense.any() and torch.allclose(sparse, dense, atol=1e-4)


def test_an_action_is_worth_the_mean_over_its_public_successors(game_and_network):
    game, network = game_and_network
    lookahead = Lookahead(network, game, budget=20_000)
    lookahead.stops_halfway = False
    with_chance = 0
    for position in random_play(game, 4, every=5, most=80):
        if position.done:
            break
        mover = position.seat
        values = lookahead.action_values(jpenv.batch_from([position]).states)[0]
        assert np.flatnonzero(values[:, 0] >= 0).tolist() == position.legal_actions()
        for action in position.legal_actions()[-4:]:
            outcomes = position.successors(action, seed=0, max_outcomes=40)
            if outcomes.exact:
                seen = np.array([after.observe(mover, network.encoder) for _, after in outcomes])
                chances = network.win_chances({"observation": seen})
                if not any(after.done for _, after in outcomes):
                    mean = [probability for probability, _ in outcomes] @ chances
                    # Jurassic Parts samples its hidden tiles, however large the budget.
                    assert values[action] == pytest.approx(mean, abs=1e-9 if game.cooperative else 3e-3)
                    with_chance += len(outcomes) > 1
    assert with_chance


def test_an_ended_game_is_worth_its_result_to_each_seat(game_and_network):
    game, network = game_and_network
    *_, last = random_play(game, 0, most=5000)
    states = jpenv.batch_from([last]).states
    won = [float(each > 0) for each in last.outcome()]
    for seat in range(game.players):
        values = Lookahead(network, game).position_values(states, np.array([seat]))[0]
        assert values == pytest.approx((won[seat:] + won[:seat])[: network.places])


def test_its_values_are_by_seat_number():
    """A network that always favours the seat after the viewer."""
    game = GAMES["parts"][0]()
    network = ValueNetwork.build(game, "flat", 64, 3, seed=0)
    network.weights["value.bias"][:] = [-5, 5, -5]
    views = some_views(game)
    value = NetworkPlayer(game, network).predict(views).value
    assert len(set(views.seats)) > 1 and value.argmax(axis=1).tolist() == ((views.seats + 1) % 3).tolist()


def test_the_second_estimate_of_a_chosen_action_has_none_of_the_bias_of_the_best_sample():
    game = jpenv.game("world", players=3)
    network = jpenv_agents.load("net", game).network
    batch = jpenv.batch(game, 2000)
    batch.reset(seed=0)
    for _ in range(14):
        batch.step(jpenv_agents.load("net", game).act_batch(batch.views()))
    states = batch.views().states
    rows = np.arange(len(states))

    hasty = Lookahead(network, game, 2)
    sampled = hasty.action_values(states)[:, :, 0]
    chosen = sampled.argmax(axis=1)
    exact = Lookahead(network, game, 4096).action_values(states)[rows, chosen, 0]
    first_bias = np.mean(sampled[rows, chosen] - exact)
    second_bias = np.mean(hasty.chosen_values(states, chosen)[:, 0] - exact)
    assert abs(second_bias) < first_bias / 3
    assert Lookahead(network, game, 4096).chosen_values(states, chosen)[:, 0] == pytest.approx(
        exact, abs=0.01
    )
