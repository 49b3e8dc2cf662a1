"""Who is credited with what, against a slow reference."""

import numpy as np
import pytest

import jpenv_agents
from jpenv_agents.training.rollouts.buffer import GAME_OVER, NOT_YET, Decisions, RolloutBuffer


def one_game(movers, values, rewards, ending, players=3):
    """`values` and `rewards` are by decision and seat."""
    buffer = RolloutBuffer(len(movers), 4, np.random.default_rng(0))
    for index, mover in enumerate(movers):
        clockwise = np.append(np.roll(values[index], -mover), 99)[None]
        found = Decisions(np.zeros(1, int), np.zeros(1), clockwise, {})
        buffer.add_rewards(buffer.add(found, np.array([mover]), players), rewards[index][None])
    buffer.following[:] = [*range(1, len(movers)), ending]
    return buffer


def test_a_loser_is_not_credited_with_the_win():
    rewards = np.array([[0, 0, 0]] * 4 + [[-0.5, 1, -0.5]])
    _, advantages, returns = one_game([0, 0, 1, 2, 0], np.zeros((5, 3)), rewards, GAME_OVER).gae(1, 1)
    assert advantages.tolist() == [-0.5, -0.5, 1, -0.5, -0.5]
    assert returns[2].tolist() == [1, -0.5, -0.5, 0]


@pytest.mark.parametrize("ending", [GAME_OVER, NOT_YET])
def test_advantages_match_each_seats_own_trajectory(ending):
    rng = np.random.default_rng(0)
    size = 12
    gamma = 0.9
    weight = 0.8
    movers = rng.integers(3, size=size)
    values, rewards = rng.normal(size=(2, size, 3))
    usable, advantages, _ = one_game(movers, values, rewards, ending).gae(gamma, weight)
    last = size if ending == GAME_OVER else size - 1
    assert usable.tolist() == list(range(last))
    for start in range(last):
        value = [*values[:, movers[start]], 0]
        reward = rewards[:, movers[start]]
        surprises = [reward[at] + gamma * value[at + 1] - value[at] for at in range(start, last)]
        assert advantages[start] == pytest.approx(
            sum((gamma * weight) ** at * each for at, each in enumerate(surprises))
        )


@pytest.mark.parametrize("network", ["scoring", "mlp"])
def test_outcomes_that_arrive_during_an_opponents_move_are_passed_on(network, tmp_path):
    buffers = []

    class Collecting(jpenv_agents.Algorithm):
        def update(self):
            buffers.append(self.collect())

    recipe = {"options": {"components": "mini"}, "opponents": ["greedy"], "self_play": 0, "envs": 8}
    recipe |= {"dense_weight": 0, "outcome_weight": 1, "steps": 1500, "eval_opponents": []}
    jpenv_agents.train("parts", algorithm=Collecting, network=network, out=tmp_path, **recipe)
    (buffer,) = buffers
    ended = buffer.following == GAME_OVER
    own = np.take_along_axis(buffer.rewards, buffer.seats[:, :1], axis=1)[:, 0]
    assert ended.sum() > 20 and not buffer.rewards[~ended].any()
    # An untrained learner loses, whoever makes the last move.
    assert own[ended].mean() < -0.8
