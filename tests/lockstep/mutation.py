"""Breaks the engine on purpose, to show that the comparison can fail: python -m tests.lockstep.mutation parts

Each mutation is made in a temporary copy of the package, which runs uncompiled.
"""

import argparse
import importlib
import os
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
GAMES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/mutations.py"))
GAMES_TO_TRY = 200


@dataclass(frozen=True)
class Mutation:
    rule: str  # what the broken engine does
    module: str  # such as "jpenv.parts.rules.turns"
    old: str  # must occur exactly once in that module
    new: str
    first_seed: int = 0  # where the search for a disagreement starts

    def path(self, root=REPOSITORY):
        return root.joinpath(*self.module.split(".")).with_suffix(".py")

    def applies(self):
        return self.path().read_text(encoding="utf-8").count(self.old) == 1


def mutations_of(name):
    return importlib.import_module(f"tests.lockstep.{name}.mutations").MUTATIONS


@contextmanager
def harness_on_a_copy(mutation=None):
    """Imports the harness afresh, on a copy of the package with that mutation in it."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(REPOSITORY / "jpenv", root / "jpenv", ignore=shutil.ignore_patterns("*.nb[ci]*"))
        if mutation:
            source = mutation.path(root).read_text(encoding="utf-8")
            mutation.path(root).write_text(source.replace(mutation.old, mutation.new), encoding="utf-8")
        for module in [module for module in sys.modules if module.startswith(("jpenv", "tests.lockstep."))]:
            del sys.modules[module]
        sys.path.insert(0, folder)
        try:
            harness = importlib.import_module("tests.lockstep.harness")
            assert Path(harness.jpenv.__file__).is_relative_to(root)
            yield harness
        finally:
            sys.path.remove(folder)


def first_disagreement(name, seeds, mutation=None):
    """(seed, message), or None."""
    with harness_on_a_copy(mutation) as harness:
        for seed in seeds:
            try:
                harness.play(name, seed, Counter(), harness.plan_of(name).table(seed).without_agents())
            except harness.Disagreement as error:
                return seed, str(error)
    return None


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.lockstep.mutation", description=__doc__)
    parser.add_argument("game", choices=GAMES)
    name = parser.parse_args().game
    os.environ["NUMBA_DISABLE_JIT"] = "1"
    mutations = mutations_of(name)
    if stale := [mutation.rule for mutation in mutations if not mutation.applies()]:
        sys.exit(f"The source has changed. Update these mutations: {stale}")

    print("| The broken engine | Caught at seed | First difference |\n|---|--:|---|")
    seeds = []
    for mutation in mutations:
        tried = range(mutation.first_seed, mutation.first_seed + GAMES_TO_TRY)
        if found := first_disagreement(name, tried, mutation):
            seeds.append(found[0])
            print(f"| {mutation.rule} | {found[0]} | {found[1].splitlines()[1].strip()[:70]} |", flush=True)
        else:
            print(f"| {mutation.rule} | missed | |", flush=True)
    if found := first_disagreement(name, sorted(set(seeds))):
        sys.exit(f"The intact engine disagrees too: {found[1]}")
    print(f"\n{len(seeds)} of {len(mutations)} caught. The intact engine agrees on those games.")
    sys.exit(len(seeds) != len(mutations))


if __name__ == "__main__":
    main()
