"""Batches with each encoder, beside Pgx and beside merely writing as many bytes. The step alone is timed."""

import math
from functools import partial
from typing import Any

import numpy as np

import jpenv

from .timing import BATCH, Measure, Row, Table, timed_calls

ENCODERS = {"parts": ("flat", "planes", "actions"), "world": ("flat", "actions")}
PGX = "Pgx's Hex 11x11"


def at_all_stages(name: str | jpenv.Game, size: int, **options: Any) -> jpenv.Batch:
    played = jpenv.batch(name, min(size, BATCH))
    played.reset(seed=0)
    for _ in range(300):
        played.step(played.random_actions())
    positions = [played.position(slot % len(played)) for slot in range(size)]
    return jpenv.batch_from(positions, autoreset=True, copy=False, **options)


def stepping(name: str, size: int, encoder: str, threads: int, components: str = "standard") -> Measure:
    game = jpenv.game(name, components=components)
    batch = at_all_stages(game, size, observation=encoder, threads=threads)
    return timed_calls(batch.random_actions, batch.step, size)


def writing(name: str, size: int, encoder: str) -> Measure:
    """Fills as many bytes as the observations and the masks have, on one thread."""
    game = jpenv.game(name)
    written = np.ones((size, math.prod(game.encoder(encoder).space.shape or ()) + game.num_actions), np.int8)
    return timed_calls(int, written.fill, size)


def pgx_stepping() -> Measure:
    import jax
    import pgx
    from pgx.experimental import act_randomly

    env = pgx.make("hex")

    def restarted(state: Any, key: Any) -> Any:
        return jax.lax.cond(state.terminated, lambda: env.init(key), lambda: state)

    # Its ended games restart outside the clock; ours restart within the step.
    step = jax.jit(jax.vmap(env.step))
    restart = jax.jit(jax.vmap(restarted))
    choose = jax.jit(act_randomly)
    key = jax.random.key(0)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH))

    def actions() -> Any:
        nonlocal key, state
        key, first, second = jax.random.split(key, 3)
        state = restart(state, jax.random.split(first, BATCH))
        return jax.block_until_ready((choose(second, state.legal_action_mask), state))[0]

    def advance(chosen: Any) -> None:
        nonlocal state
        state = jax.block_until_ready(step(state, chosen))

    return timed_calls(actions, advance, BATCH)


def _rows(label: str, name: str, size: int, encoder: str, peers: dict[str, str]) -> dict[str, Row]:
    floor = f"{label}, writing alone"
    peers = {**peers, "writing alone": floor}
    return {
        f"{label}, one thread": Row(partial(stepping, name, size, encoder, 1), peers),
        f"{label}, two threads": Row(partial(stepping, name, size, encoder, 2), peers),
        floor: Row(partial(writing, name, size, encoder), is_shown=False),
    }


def by_encoder() -> Table:
    rows: dict[str, Row] = {}
    for name, encoders in ENCODERS.items():
        for encoder in encoders:
            rows |= _rows(f"{name.title()}, `{encoder}`", name, BATCH, encoder, {"Pgx": PGX})
    return Table(f"Batch of {BATCH:,}", "Steps", rows | {PGX: Row(pgx_stepping)})


def by_size() -> Table:
    rows: dict[str, Row] = {}
    for name in ENCODERS:
        for size in (1, 10, 100, 1_000, 10_000, 100_000):
            rows |= _rows(f"{name.title()}, batch of {size:,}", name, size, "flat", {})
    return Table("`flat`, by size", "Steps", rows, length=0.25)


def with_drawn_sets() -> Table:
    rows: dict[str, Row] = {}
    for name in ENCODERS:
        for encoder in ("flat", "flat-v1", "actions"):
            peer = f"{name.title()}, `{encoder}`, the standard set"
            drawn = partial(stepping, name, BATCH, encoder, 2, "random")
            rows[f"{name.title()}, `{encoder}`, drawn sets"] = Row(drawn, {"the standard set": peer})
            rows[peer] = Row(partial(stepping, name, BATCH, encoder, 2), is_shown=False)
    return Table(f"Batch of {BATCH:,}, two threads", "Steps", rows)
