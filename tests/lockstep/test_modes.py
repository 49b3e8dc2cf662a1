import os
import subprocess
import sys
from functools import cache

import pytest

from .harness import GAMES
from .mutation import REPOSITORY

SWITCHES = ("NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT")


@cache
def trace(name, switch=None):
    environment = {key: value for key, value in os.environ.items() if key not in SWITCHES}
    result = subprocess.run(
        [sys.executable, "-m", "tests.lockstep.modes", name],
        cwd=REPOSITORY,
        env={**environment, **({switch: "1"} if switch else {})},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    mode, *lines = result.stdout.splitlines()
    assert mode == f"uncompiled {switch == SWITCHES[1]}, bounds-checked {switch == SWITCHES[0]}"
    return lines


@pytest.mark.parametrize("switch", SWITCHES)
@pytest.mark.parametrize("name", GAMES)
def test_the_same_seeds_give_the_same_games_and_observations_in_every_mode(name, switch):
    compiled = trace(name)
    assert sum(line.startswith("status: terminated") for line in compiled) >= 4
    assert any(line.endswith(("1 ended", "2 ended")) for line in compiled)
    for line, compiled_line in zip(trace(name, switch), compiled, strict=True):
        assert line == compiled_line
