"""The usual loops over one env. All is timed: the resets, and the choice of a random legal action too."""

import random
from functools import partial
from typing import Any

import gymnasium
import numpy as np

import jpenv

from .timing import GAMES, Measure, Row, Table, timed_work

CONNECT_FOUR = "PettingZoo's Connect Four"
OPEN_SPIEL = "OpenSpiel's Hex 11x11, from Python"
CART_POLE = "Gymnasium's CartPole"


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

    return timed_work(play)


def our_agent_loop(name: str) -> Measure:
    return agent_loop(jpenv.env(name))


def connect_four_loop() -> Measure:
    from pettingzoo.classic.connect_four import connect_four

    return agent_loop(connect_four.env())


def parallel_loop(name: str) -> Measure:
    env = jpenv.parallel_env(name)
    env.reset(seed=0)

    def play() -> int:
        steps = 0
        observations, _ = env.reset()
        while env.agents:
            mover = env.possible_agents[env.position.seat]
            action = random.choice(np.flatnonzero(observations[mover]["action_mask"]))
            observations = env.step({mover: action})[0]
            steps += 1
        return steps

    return timed_work(play)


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

    return timed_work(play)


def gym_loop(env: gymnasium.Env[Any, Any]) -> Measure:
    env.reset(seed=0)

    def play() -> int:
        steps = 0
        _, info = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            # CartPole has no mask, and is spared the time of reading one.
            action = random.choice(np.flatnonzero(info["action_mask"])) if info else random.getrandbits(1)
            _, _, terminated, truncated, info = env.step(action)
            steps += 1
        return steps

    return timed_work(play)


def our_gym_loop(name: str, opponents: str | None = None) -> Measure:
    return gym_loop(jpenv.gym_env(name, opponents=opponents))


def cart_pole_loop() -> Measure:
    return gym_loop(gymnasium.make("CartPole-v1"))


def pettingzoo_envs() -> Table:
    peers = {"Connect Four": CONNECT_FOUR, "OpenSpiel": OPEN_SPIEL}
    rows = {
        f"{name.title()}, `{label}`": Row(partial(loop, name), peers)
        for label, loop in (("agent_iter", our_agent_loop), ("parallel_env", parallel_loop))
        for name in GAMES
    }
    rows |= {CONNECT_FOUR: Row(connect_four_loop), OPEN_SPIEL: Row(open_spiel_loop)}
    return Table("One PettingZoo env", "Steps", rows)


def gym_envs() -> Table:
    peers = {"CartPole": CART_POLE}
    rows = {f"{name.title()}, default options": Row(partial(our_gym_loop, name), peers) for name in GAMES}
    rows["Parts, against `greedy`"] = Row(partial(our_gym_loop, "parts", "greedy"), peers)
    return Table("One `gym_env`", "Learner's steps", rows | {CART_POLE: Row(cart_pole_loop)})
