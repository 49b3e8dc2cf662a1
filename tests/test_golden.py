"""The playthroughs pin each released game and encoder: its moves, rewards and digests must never change.

After changing a drawing, rewrite them with `python -m tests.golden` and read the diff. For a new encoder, add
a playthrough to the plan's GOLDEN, and the same command writes it.
"""

import pytest

import jpenv
from tests.golden.playthrough import path_of, recorded_actions, recorded_encoders, write_out
from tests.lockstep.harness import GAMES, plan_of
from tests.lockstep.outputs import state_encoders_of


@pytest.mark.parametrize(
    ("name", "title"), [(name, title) for name in GAMES for title in plan_of(name).GOLDEN]
)
def test_the_recorded_moves_give_the_recorded_game(name, title):
    seed, table = plan_of(name).GOLDEN[title]
    recorded = path_of(name, title).read_text(encoding="utf-8")
    replayed = write_out(name, seed, table.options, recorded_actions(recorded), recorded_encoders(recorded))
    assert replayed.splitlines() == recorded.splitlines()
    assert "status: playing" not in recorded


@pytest.mark.parametrize("name", GAMES)
def test_each_encoder_is_pinned(name):
    recorded = [path_of(name, title).read_text(encoding="utf-8") for title in plan_of(name).GOLDEN]
    assert {each for text in recorded for each in recorded_encoders(text)} == set(
        state_encoders_of(jpenv.game(name))
    )
