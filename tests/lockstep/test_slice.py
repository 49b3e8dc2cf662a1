from collections import Counter

import pytest

from .harness import GAMES, plan_of, play


@pytest.mark.parametrize("name", GAMES)
def test_engine_and_model_agree_on_games_that_reach_every_common_rule(name):
    plan = plan_of(name)
    counts = Counter()
    for seed in plan.SLICE:
        play(name, seed, counts)
    assert set(counts) - set(plan.RULES) == set()
    assert set(plan.RULES) - set(plan.RARE) - set(counts) == set()
