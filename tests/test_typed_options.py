"""A user's type checker catches wrong options, and the types say what the games take."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import jpenv
from jpenv.core.batches import BatchSettings
from jpenv.core.games import SharedOptions

ROOT = Path(__file__).parents[1]
GOOD = [
    'jpenv.game("parts", players=3, hands="concealed", observation="planes", reward="score")',
    'jpenv.game("world-v0", mission="hard", employees=["Engineer", "Mascot"], components=Path("a.yaml"))',
    "jpenv.game(game, max_turns=9, observation=lambda view: view.observation)",
    "jpenv.game(name, players=3)",
    'jpenv.game("an-outside-game", **own_options)',
    'jpenv.env("an-outside-game", render_mode="ansi", **own_options)',
    'jpenv.parallel_env(name, mission="hard")',
    'jpenv.gym_env("parts", opponents="greedy", items=1)',
    'jpenv.sb3_env("world", 8, seed=0, errata=False)',
    "jpenv.batch(game, 8, threads=2, players=3).views().seats",
    'jpenv.batch_from([game.start()], history=True, observation="actions")',
]
BAD = [
    'jpenv.game("parts", playrs=3)',
    'jpenv.game("parts", mission="hard")',
    'jpenv.game("world", hands="open")',
    'jpenv.game("parts", hands="hidden")',
    'jpenv.game("parts", players="three")',
    "jpenv.game(game, playrs=3)",
    "jpenv.game(name, playrs=3)",
    *(
        f'jpenv.{builder}("parts", playrs=3)'
        for builder in ("env", "parallel_env", "gym_env", "sb3_env", "batch")
    ),
    "jpenv.batch_from([game.start()], treads=2)",
]
START = """from pathlib import Path
from typing import Any
import jpenv
game = jpenv.game("parts")
name: str = input()
own_options: dict[str, Any] = {"size": 3}
"""


def test_mypy_refuses_the_bad_calls_and_no_others(tmp_path):
    lines = [*START.splitlines(), *GOOD, *BAD]
    (tmp_path / "calls.py").write_text("\n".join(lines))
    # Following torch's types would take a minute.
    skipped = "torch.*,stable_baselines3.*,numba.*,pettingzoo.*,PIL.*"
    settings = (
        f"[mypy]\nmypy_path = {ROOT}\nfollow_imports = silent\n[mypy-{skipped}]\nfollow_imports = skip\n"
    )
    (tmp_path / "mypy.ini").write_text(settings)
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "calls.py"], cwd=tmp_path, capture_output=True, text=True
    )
    numbers = sorted(set(map(int, re.findall(r"(?m)^calls\.py:(\d+): error", done.stdout))))
    assert [lines[number - 1] for number in numbers] == BAD, done.stdout + done.stderr


@pytest.mark.parametrize(("name", "typed"), [("parts", jpenv.PartsOptions), ("world", jpenv.WorldOptions)])
def test_the_typed_options_are_the_games_own(name, typed):
    assert typed.__optional_keys__ == {*jpenv.game(name).ruleset.all_options, "observation", "reward"}
    assert not typed.__required_keys__


def test_the_other_types_follow_from_those():
    parts = jpenv.PartsOptions.__optional_keys__
    world = jpenv.WorldOptions.__optional_keys__
    assert SharedOptions.__optional_keys__ == parts & world
    assert jpenv.GameOptions.__optional_keys__ == parts | world
    of_batch = inspect.signature(jpenv.batch).parameters.keys() - {"name", "num_envs", "autoreset", "options"}
    assert BatchSettings.__optional_keys__ == parts | world | of_batch
