"""Rewrites the golden playthroughs: python -m tests.golden [game ...]

A playthrough keeps its recorded moves while they still make a whole game, so that the diff stays small.
"""

import sys
from collections import Counter

from tests.lockstep.harness import GAMES, plan_of, play

from .playthrough import path_of, recorded_actions, write_out


def rewrite(name, title, seed, table):
    path = path_of(name, title)
    actions = recorded_actions(path.read_text(encoding="utf-8")) if path.exists() else []
    text = write_out(name, seed, table.options, actions)
    if "\nillegal: " in text or "\nstatus: playing" in text:
        text = write_out(name, seed, table.options, play(name, seed, Counter(), table).played)
    path.write_text(text, encoding="utf-8")
    print(f"{path.name}: {len(recorded_actions(text))} moves")


if __name__ == "__main__":
    for name in sys.argv[1:] or GAMES:
        for title, (seed, table) in plan_of(name).GOLDEN.items():
            rewrite(name, title, seed, table)
