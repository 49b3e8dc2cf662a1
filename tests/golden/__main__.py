"""Rewrites the golden playthroughs: python -m tests.golden [game ...]

A playthrough keeps its encoders, and its moves while they still make a whole game, so the diff stays small.
"""

import sys
from collections import Counter

import jpenv
from tests.lockstep.harness import GAMES, plan_of, play
from tests.lockstep.outputs import state_encoders_of

from .playthrough import path_of, recorded_actions, recorded_encoders, write_out


def rewrite(name, title, seed, table):
    path = path_of(name, title)
    actions = []
    encoders = state_encoders_of(jpenv.game(name))
    if path.exists():
        actions = recorded_actions(path.read_text(encoding="utf-8"))
        encoders = recorded_encoders(path.read_text(encoding="utf-8"))
    text = write_out(name, seed, table.options, actions, encoders)
    if "\nillegal: " in text or "\nstatus: playing" in text:
        text = write_out(name, seed, table.options, play(name, seed, Counter(), table).played, encoders)
    path.write_text(text, encoding="utf-8")
    print(f"{path.name}: {len(recorded_actions(text))} moves")


if __name__ == "__main__":
    for name in sys.argv[1:] or GAMES:
        for title, (seed, table) in plan_of(name).GOLDEN.items():
            rewrite(name, title, seed, table)
