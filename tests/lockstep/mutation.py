"""Breaks the engine on purpose, to show that the comparison can fail.

    NUMBA_DISABLE_JIT=1 python -m tests.lockstep.mutation parts

The source is patched as it is imported, so no file changes, and without the JIT nothing stale is cached.
"""

import importlib
import json
import os
import sys
from collections import Counter
from dataclasses import dataclass, replace
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

from .players import needs_agents

REPOSITORY = Path(__file__).parents[2]
GAMES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/mutations.py"))
GAMES_TO_TRY = 200


@dataclass(frozen=True)
class Mutation:
    rule: str  # what the broken engine does
    module: str  # such as "jpenv.parts.rules.turn"
    old: str  # must occur exactly once in that module
    new: str
    first_seed: int = 0  # where the search starts; one that catches it at once keeps CI short


class PatchingLoader(SourceFileLoader):
    def __init__(self, mutation, path):
        super().__init__(mutation.module, path)
        self.mutation = mutation

    def get_code(self, fullname):
        return compile(
            self.get_source(fullname).replace(self.mutation.old, self.mutation.new), self.path, "exec"
        )


class PatchingFinder:
    def __init__(self, mutation):
        self.mutation = mutation

    def find_spec(self, fullname, path, target=None):
        if fullname != self.mutation.module:
            return None
        spec = PathFinder.find_spec(fullname, path)
        spec.loader = PatchingLoader(self.mutation, spec.origin)
        return spec


def mutations_of(name):
    return importlib.import_module(f"tests.lockstep.{name}.mutations").MUTATIONS


def occurrences(mutation):
    source = REPOSITORY.joinpath(*mutation.module.split(".")).with_suffix(".py").read_text()
    return source.count(mutation.old)


def fresh_harness():
    for module in list(sys.modules):
        if module.startswith(("jpenv", "tests.lockstep.")):
            del sys.modules[module]
    return importlib.import_module("tests.lockstep.harness")


def first_disagreement(harness, name, seeds):
    """(seed, message), or None. Agents are too slow uncompiled, so `varied` takes their seats."""
    for seed in seeds:
        table = harness.plan_of(name).table(seed)
        players = tuple("varied" if needs_agents(player) else player for player in table.players)
        try:
            harness.play(name, seed, Counter(), replace(table, players=players))
        except harness.Disagreement as error:
            return seed, str(error)
    return None


def catch(name, mutation):
    finder = PatchingFinder(mutation)
    sys.meta_path.insert(0, finder)
    try:
        seeds = range(mutation.first_seed, mutation.first_seed + GAMES_TO_TRY)
        return first_disagreement(fresh_harness(), name, seeds)
    finally:
        sys.meta_path.remove(finder)


def main(name):
    if os.environ.get("NUMBA_DISABLE_JIT") != "1":
        sys.exit("Set NUMBA_DISABLE_JIT=1, or compiled code would be cached from the broken source.")
    caught = {m.rule: catch(name, m) for m in mutations_of(name) if occurrences(m) == 1}
    seeds = sorted({found[0] for found in caught.values() if found})
    print(
        json.dumps({"caught": caught, "intact": first_disagreement(fresh_harness(), name, seeds)}, indent=1)
    )


if __name__ == "__main__":
    main(sys.argv[1])
