"""Measures jpenv and its peers in one run: medians of interleaved rounds of random legal play.

Every step makes the `flat` observation and the mask. Batches time the step alone. The peers play other games
of about the same size, so they give a scale, not like for like. Needs the `benchmark` extra.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import jpenv

GAMES = ("parts", "world")
BATCH = 1024
# Plays for about this many seconds, and returns the steps per second.
Measure = Callable[[float], float]


def our_batch(name: str, threads: int) -> Measure:
    batch = jpenv.batch(name, BATCH, threads=threads, copy=False)
    batch.reset(seed=0)
    for _ in range(300):  # So that the games are at all stages.
        batch.step(batch.random_actions())
    return _timed_steps(batch.random_actions, batch.step)


def pgx_batch() -> Measure:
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

    return _timed_steps(actions, advance)


def _timed_steps(actions: Callable[[], Any], step: Callable[[Any], Any]) -> Measure:
    def measure(seconds: float) -> float:
        spent = 0.0
        steps = 0
        while spent < seconds:
            chosen = actions()
            started = time.perf_counter()
            step(chosen)
            spent = spent + time.perf_counter() - started
            steps = steps + BATCH
        return steps / spent

    return measure


def agent_loop(env: Any) -> Measure:
    env.reset(seed=0)

    def play() -> int:
        steps = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else random.choice(np.flatnonzero(observation["action_mask"])))
            steps += not over
        return steps

    return _timed_games(play)


def open_spiel_loop() -> Measure:
    import pyspiel

    game = pyspiel.load_game("hex")

    def play() -> int:
        state = game.new_initial_state()
        steps = 0
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return _timed_games(play)


def _timed_games(play: Callable[[], int]) -> Measure:
    def measure(seconds: float) -> float:
        started = time.perf_counter()
        steps = 0
        while time.perf_counter() - started < seconds:
            steps += play()
        return steps / (time.perf_counter() - started)

    return measure


def medians(measures: dict[str, Measure], rounds: int, seconds: float) -> dict[str, float]:
    for measure in measures.values():
        measure(0.01)
    rates = [{name: measure(seconds) for name, measure in measures.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in rates) for name in measures}


def first_step_seconds(name: str, cache: str) -> float:
    program = f"import jpenv; e = jpenv.env({name!r}); e.reset(); e.step(e.last()[0]['action_mask'].argmax())"
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True)
    return time.perf_counter() - started


def main() -> None:
    from pettingzoo.classic.connect_four import connect_four

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.4, help="for each measure in each round")
    parser.add_argument("--no-start-up", action="store_true", help="leave out the time to the first step")
    given = parser.parse_args()
    batches = {
        f"{name}, {threads} thread(s)": our_batch(name, threads) for name in GAMES for threads in (1, 2)
    }
    loops = {name: agent_loop(jpenv.env(name)) for name in GAMES}
    peers = {
        "Pgx Hex": pgx_batch(),
        "Connect Four": agent_loop(connect_four.env()),
        "OpenSpiel Hex": open_spiel_loop(),
    }
    rates = medians({**batches, **loops, **peers}, given.rounds, given.seconds)
    for title, ours, theirs in (
        (f"Batch of {BATCH:,}", batches, ["Pgx Hex"]),
        ("agent_iter loop", loops, ["Connect Four", "OpenSpiel Hex"]),
    ):
        print(f"\n{title}")
        for name in (*ours, *theirs):
            ratios = "".join(
                f"  {rates[name] / rates[peer]:5.1f} x {peer}" for peer in theirs if name in ours
            )
            print(f"  {name:20}{rates[name]:12,.0f} steps/s{ratios}")
    for name in () if given.no_start_up else GAMES:
        with tempfile.TemporaryDirectory() as cache:
            cold = first_step_seconds(name, cache)
            warm = first_step_seconds(name, cache)
        size = jpenv.game(name).start(0).states.nbytes
        print(f"{name}: {size} bytes of state; start to first step {cold:.1f} s cold, {warm:.2f} s warm")


if __name__ == "__main__":
    main()
