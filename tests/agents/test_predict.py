"""`predict` gives policies and values in batches, for every learned and searching player."""

import numpy as np
import pytest

import jpenv
import jpenv_agents
from tests.games import each_game
from tests.training.helpers import some_views


@each_game
@pytest.mark.parametrize("player", ["ppo", "mcts?simulations=8", "expert?simulations=8"])
def test_the_policy_is_over_legal_actions_and_its_best_is_what_is_played(name, player):
    game = jpenv.game(name, players=3)
    agent = jpenv_agents.load(player, game)
    views = some_views(game)
    policy, value = agent.predict(views)
    assert (policy.shape, value.shape) == ((12, game.num_actions), (12, 3))
    assert policy.sum(axis=1) == pytest.approx(1) and not policy[views.action_mask == 0].any()
    assert policy.argmax(axis=1).tolist() == agent.act_batch(views).tolist()
    assert np.array_equal(agent.predict([views[7]]).value[0], value[7])
    assert np.ptp(value, axis=1).any() != game.cooperative
    assert agent.predict([]).value.shape == (0, 3)
    with pytest.raises(jpenv.OptionError, match="give a list of views"):
        agent.predict(views[0])


@pytest.mark.parametrize("player", ["ppo", "expert?simulations=8"])
def test_values_are_by_seat_number_whoever_moves(player):
    """At the end of a rout, the network expects the outcome's reward for the seat that leads."""
    game = jpenv.game("parts")
    agent = jpenv_agents.load(player, game)
    strong = jpenv_agents.load("heuristic", game)
    for leader in (0, 1):
        position = game.start(leader)
        views = []
        while not position.done:
            views.append(position.view(seed=len(views)))
            position.apply(strong.act(views[-1]) if position.seat == leader else position.legal_actions()[-1])
        late = agent.predict(views[-12:])
        assert position.outcome()[leader] == 1 and {view.seat for view in views[-12:]} == {0, 1}
        assert (late.value[:, leader] - late.value[:, 1 - leader]).mean() > 0.2
