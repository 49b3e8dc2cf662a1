"""Who is credited with what, against a slow reference."""

import numpy as np
import pytest

from jpenv_agents.learned.inference import Judgement
from jpenv_agents.learned.network import Shape
from jpenv_agents.training.arena import Arena
from jpenv_agents.training.config import read_config
from jpenv_agents.training.experience import GAME_OVER, NOT_YET, Experience
from jpenv_agents.training.scaling import first_network


def one_game(movers, values, rewards, ending, players=3):
    """`values` and `rewards` are by decision and seat."""
    experience = Experience(Shape(1, 0, 64, 4), len(movers), 1)
    for index, mover in enumerate(movers):
        clockwise = np.append(np.roll(values[index], -mover), 99)[None]
        found = Judgement(np.ones((1, 1)), clockwise, 0, np.zeros((1, 1), int), 0, 0)
        experience.credit(experience.add(found, np.array([mover]), players), rewards[index][None])
    experience.following[:] = [*range(1, len(movers)), ending]
    return experience


def test_a_loser_is_not_credited_with_the_win():
    rewards = np.array([[0, 0, 0]] * 4 + [[-0.5, 1, -0.5]])
    _, advantages, returns = one_game([0, 0, 1, 2, 0], np.zeros((5, 3)), rewards, GAME_OVER).finish(1, 1)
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
    usable, advantages, _ = one_game(movers, values, rewards, ending).finish(gamma, weight)
    last = size if ending == GAME_OVER else size - 1
    assert usable.tolist() == list(range(last))
    for start in range(last):
        value = [*values[:, movers[start]], 0]
        reward = rewards[:, movers[start]]
        surprises = [reward[at] + gamma * value[at + 1] - value[at] for at in range(start, last)]
        assert advantages[start] == pytest.approx(
            sum((gamma * weight) ** at * each for at, each in enumerate(surprises))
        )


def test_the_arena_passes_on_outcomes_that_arrive_during_an_opponents_move():
    recipe = {"options": {"components": "mini"}, "opponents": ["greedy"], "self_play": 0, "envs": 8}
    config = read_config("parts", {**recipe, "dense_weight": 0, "outcome_weight": 1})
    network = first_network(config)
    experience = Arena(config, threads=1).collect(network, [], 1500)
    ended = experience.following == GAME_OVER
    own = np.take_along_axis(experience.rewards, experience.seats[:, :1], axis=1)[:, 0]
    assert ended.sum() > 20 and not experience.rewards[~ended].any()
    # An untrained learner loses, whoever makes the last move.
    assert own[ended].mean() < -0.8
