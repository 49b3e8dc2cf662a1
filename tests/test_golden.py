"""The playthroughs pin each released game and encoder: its moves, rewards and digests must never change.

After changing a drawing or adding an encoder, rewrite them with `python -m tests.golden` and read the diff.
"""

import pytest

from tests.golden.playthrough import path_of, recorded_actions, write_out
from tests.lockstep.harness import GAMES, plan_of


@pytest.mark.parametrize(
    ("name", "title"), [(name, title) for name in GAMES for title in plan_of(name).GOLDEN]
)
def test_the_recorded_moves_give_the_recorded_game(name, title):
    seed, table = plan_of(name).GOLDEN[title]
    recorded = path_of(name, title).read_text(encoding="utf-8")
    replayed = write_out(name, seed, table.options, recorded_actions(recorded))
    assert replayed.splitlines() == recorded.splitlines()
    assert "status: playing" not in recorded
