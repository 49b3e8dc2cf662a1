"""Prints a trace of seeded games, to compare between Numba's modes: python -m tests.lockstep.modes parts"""

import json
import random
import sys

import numba

import jpenv

from .harness import plan_of
from .outputs import digest, encoders_of, viewer_after
from .players import make_player

# Uncompiled code is slow, and its encoders most of all.
MAX_STEPS = 400
OBSERVED_STEPS = (7, 40, 125, 300)
BATCH_STEPS = 150


def chosen_seeds(plan):
    """For each component set in the slice, a table with its fewest and one with its most players."""
    by_set = {}
    for seed in plan.SLICE:
        options = plan.table(seed).options
        by_set.setdefault(json.dumps(options["components"]), {}).setdefault(options["players"], seed)
    return [seeds[extreme(seeds)] for seeds in by_set.values() for extreme in (min, max)]


def shown(position, step):
    game = position.game
    seat = viewer_after(step, position)
    for encoder in encoders_of(game):
        yield f"{encoder} {digest(position.observe(seat, encoder))}"
    yield f"state {digest(position.state())}"
    yield f"key {position.key(seat)}"
    yield f"resampled {position.resample(seat, seed=step).to_dict()['state']}"


def trace_game(name, seed):
    plan = plan_of(name)
    rng = random.Random(seed)
    table = plan.table(seed).without_agents()
    game = jpenv.game(name, **table.options)
    players = [make_player(player, game, plan.kind_of, rng) for player in table.players]
    position = game.start(seed=seed)
    step = 0
    while not position.done and step < MAX_STEPS:
        legal = [game.action_name(action) for action in position.legal_actions()]
        action = players[position.seat](position, legal)
        rewards = [float(reward) for reward in position.apply(action)]
        step += 1
        state = json.dumps(game.ruleset.export_state(position.record))
        yield f"seed {seed} step {step}: {action} {rewards} {position.revealed} {digest([legal, state])}"
        if step in OBSERVED_STEPS or position.done:
            yield from shown(position, step)
    yield f"status: {position.to_dict()['status']} {[float(score) for score in position.scores()]}"


def trace_batch(name):
    """At the table whose game is shortest, so that new games are dealt too."""
    plan = plan_of(name)
    tables = (plan.table(seed).options for seed in plan.SLICE)
    options = min(tables, key=lambda options: options.get("max_turns") or options.get("max_rounds"))
    batch = jpenv.batch(name, num_envs=2, **options)
    batch.reset(seed=0)
    for number in range(BATCH_STEPS):
        step = batch.step(batch.random_actions())
        arrays = [step.observation, step.action_mask, step.seat, step.reward, step.terminated, step.truncated]
        yield f"batch step {number}: {digest(arrays)}, {len(step.final.indices)} ended"


def main(name):
    print(f"uncompiled {bool(numba.config.DISABLE_JIT)}, bounds-checked {bool(numba.config.BOUNDSCHECK)}")
    for seed in chosen_seeds(plan_of(name)):
        print(*trace_game(name, seed), sep="\n")
    print(*trace_batch(name), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
