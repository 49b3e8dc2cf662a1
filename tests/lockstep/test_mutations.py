import json
import os
import subprocess
import sys
from functools import cache

import pytest

from .mutation import GAMES, REPOSITORY, mutations_of, occurrences

CASES = [pytest.param(name, m, id=f"{name}: {m.rule}") for name in GAMES for m in mutations_of(name)]


@cache
def run_mutations(name):
    return subprocess.run(
        [sys.executable, "-m", "tests.lockstep.mutation", name],
        cwd=REPOSITORY,
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )


def report(name):
    result = run_mutations(name)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(("name", "mutation"), CASES)
def test_the_comparison_catches_a_broken_rule(name, mutation):
    assert occurrences(mutation) == 1, f"update this mutation: {mutation.module} has changed"
    assert report(name)["caught"][mutation.rule] is not None


@pytest.mark.parametrize("name", GAMES)
def test_the_intact_engine_agrees_on_the_games_that_caught_the_broken_ones(name):
    assert report(name)["intact"] is None
