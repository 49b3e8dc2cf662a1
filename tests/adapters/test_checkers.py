"""The hosts' own checks. Those that play unmasked actions get `on_illegal="random"`."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as checks
from pettingzoo.test.state_test import state_test

import jpenv

from .cases import both_games, every_count

# What PettingZoo says of any env but its own that has a mask in its observation.
pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:Observation space for each agent probably should be",
    "ignore:Observation is not a NumPy array",
    "ignore:Action mask numpy array is all zeros",
)


@every_count
def test_pettingzoo_aec(name, options):
    checks.api_test(jpenv.env(name, **options), num_cycles=200)
    checks.seed_test(lambda: jpenv.env(name, **options), num_cycles=30)


@every_count
def test_pettingzoo_parallel(name, options):
    game = jpenv.game(name, **options)
    checks.parallel_api_test(jpenv.parallel_env(game), num_cycles=600)
    checks.parallel_seed_test(lambda: jpenv.parallel_env(game, on_illegal="random"), num_cycles=10)
    state_test(jpenv.env(game, on_illegal="random"), jpenv.parallel_env(game), num_cycles=100)


@every_count
def test_gymnasium(name, options):
    check_env(jpenv.gym_env(name, on_illegal="random", **options), skip_render_check=True)


@both_games
def test_gymnasium_on_a_registered_env(name):
    env = gymnasium.make(f"jpenv/Jurassic{name.title()}-v0", on_illegal="random", seat=1, render_mode="ansi")
    env.reset(seed=0)
    assert env.render() == env.unwrapped.position.render(1)
    check_env(env.unwrapped, skip_render_check=True)
