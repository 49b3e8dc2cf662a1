"""Agents for the tests, loaded as "players.py:Name". Each plays like Steady until its fault."""

import os
import random
import signal
import sys
import time
from pathlib import Path

import numpy as np

FAULT_AT = 3


class Steady:
    stateless = True

    def act(self, view):
        return int(view.rng.choice(view.legal_actions))


def misbehave(how):
    if how == "raise":
        raise RuntimeError("<i>boom</i>")
    if how == "interrupt":
        raise KeyboardInterrupt
    if how == "quit":
        sys.exit(3)
    if how == "exit":
        os._exit(7)
    if how == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    if how == "hang":
        time.sleep(600)
    return {"none": None, "huge": 2**70, "minus": -1, "half": 0.5}.get(how)


class Faulty(Steady):
    """Fails in seat 0, at its first decision from move FAULT_AT on."""

    def __init__(self, how="raise"):
        self.how = how

    def act(self, view):
        if view.seat == 0 and len(view.history) >= FAULT_AT:
            return int(np.argmin(view.action_mask)) if self.how == "masked" else misbehave(self.how)
        return super().act(view)


class FaultyBatch(Faulty):
    def act_batch(self, views):
        return [self.act(view) for view in views]


class FaultyReset(Steady):
    stateless = False

    def __init__(self, how="raise"):
        self.how = how

    def reset(self, view):
        if view.seat == 0:
            misbehave(self.how)


class Unloadable(Steady):
    def __init__(self, how):
        misbehave(how)


class Fickle:
    """Depends on all that could differ between workers: its batch's size, its past, the global generators."""

    stateless = True
    trained_against = ("greedy-v0", "self")

    def __init__(self, pause=""):
        self.calls = 0
        self.pause = pause

    def act(self, view):
        raise AssertionError("a batched agent is asked in batches")

    def act_batch(self, views):
        self.calls += 1
        if self.pause and self.calls == 5:
            wait_to_be_killed(Path(self.pause))
        shift = len(views) + self.calls + random.randrange(9) + np.random.randint(9)
        legal = [np.flatnonzero(mask) for mask in views.action_mask]
        return [actions[shift % len(actions)] for actions in legal]


def wait_to_be_killed(folder):
    """The third batch to get here writes down its process, and waits."""
    for name in ("first", "second", "third"):
        try:
            (folder / name).touch(exist_ok=False)
        except FileExistsError:
            continue
        if name == "third":
            (folder / "writing").write_text(str(os.getpid()))
            (folder / "writing").rename(folder / "waiting")
            time.sleep(50)
        return
