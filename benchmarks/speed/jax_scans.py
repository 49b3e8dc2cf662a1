"""One `scan` over recorded actions in JAX, beside Pgx's Hex in the same kind of scan and our own batch."""

from functools import partial
from typing import Any

from .batches import PGX, stepping
from .timing import BATCH, GAMES, Measure, Row, Table, timed_calls

LENGTH = 200


def scanning(name: str, wrapped: bool) -> Measure:
    """`wrapped` restarts games with Pgx's `auto_reset`, which deals a game for every slot on every step."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    import jpenv.jax

    env = pgx.make(name) if name == "hex" else jpenv.jax.make(name)
    step = jax.vmap(auto_reset(env.step, env.init) if wrapped else env.step_and_reset)

    def record(state: Any, keys: Any) -> Any:
        actions = act_randomly(keys[0], state.legal_action_mask)
        return step(state, actions, keys[1:]), (actions, keys[1:])

    def replay(state: Any, moves: Any) -> Any:
        state = step(state, *moves)
        # Otherwise the compiler could leave out the observations of all but the last step.
        return jax.lax.optimization_barrier(state), None

    state = jax.vmap(env.init)(jax.random.split(jax.random.key(0), BATCH))
    # The first scan brings the games to all stages.
    for seed in (1, 2):
        start = state
        state, moves = jax.lax.scan(
            record, start, jax.random.split(jax.random.key(seed), (LENGTH, BATCH + 1))
        )
    scan = jax.jit(partial(jax.lax.scan, replay))
    return timed_calls(int, lambda _: jax.block_until_ready(scan(start, moves)), LENGTH * BATCH)


def jax_scans() -> Table:
    rows = {PGX: Row(partial(scanning, "hex", True))}
    for name in GAMES:
        batch = f"{name.title()}, the batch on one thread"
        peers = {"Pgx": PGX, "the batch": batch}
        rows[f"{name.title()}, `step_and_reset`"] = Row(partial(scanning, name, False), peers)
        rows[f"{name.title()}, Pgx's `auto_reset`"] = Row(partial(scanning, name, True), peers)
        rows[batch] = Row(partial(stepping, name, BATCH, "flat", 1))
    return Table(f"A scan over {BATCH:,} games", "Steps", rows)
