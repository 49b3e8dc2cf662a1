"""Plays the engine and an independent model side by side, and compares them after every step.

A game plugs in with `tests/lockstep/<game>/plan.py`, which defines:

    Model           a class with the interface below
    RULES           every name that the model counts, in the order in which to print them
    RARE            those of RULES that the CI slice need not reach
    SLICE           the seeds that CI plays
    HAND_BUILT      the folder, relative to the repository, of the tests that use `Lockstep.from_state`
    table(seed)     the `Table` at which that seed is played; its options name `components` and `players`
    kind_of(name)   the kind of an action, for the `varied` player
    GOLDEN          {file name: (seed, Table)}, the recorded playthroughs

and with `tests/lockstep/<game>/mutations.py`, which defines MUTATIONS: see `mutation.py`.
"""

import importlib
import json
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import jpenv

from .players import make_player, needs_agents

GAMES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/plan.py"))
REWARD_TOLERANCE = 1e-5  # the engine may pay in single precision

hand_built_counts = defaultdict(Counter)  # by game


class Model(Protocol):
    """Actions are names, and states are what `position.to_dict()["state"]` holds."""

    status: str  # "playing", "terminated" or "truncated"
    revealed: bool  # of the last step
    rewards: dict  # optional: those of the last step under each `reward` option, to compare them all

    def __init__(self, options, state, counts):
        """Takes over a position. Adds 1 to `counts[rule]` whenever a rule comes up."""

    def check_start(self):
        """Raises Disagreement unless set-up could have given this position."""

    def legal_actions(self):
        """The names of the legal actions, in any order. Empty once the game is over."""

    def apply(self, action, after):
        """Plays the action, and returns each seat's reward under the `reward` option.

        `after` is the engine's state after the same step. Only chance results may be read from it,
        and an impossible one raises Disagreement.
        """

    def state(self):
        """The whole position."""

    def scores(self):
        """Each seat's score."""

    def outcome(self):
        """Each seat's outcome. Asked for only when the game is over."""


class Disagreement(AssertionError):
    pass


@dataclass(frozen=True)
class Table:
    options: dict  # for jpenv.game, `reward` included
    players: tuple  # one for each seat: see `players.py`

    def without_agents(self):
        """For uncompiled runs, where agents are too slow: `varied` takes their seats."""
        return Table(self.options, tuple("varied" if needs_agents(p) else p for p in self.players))


def plan_of(name):
    return importlib.import_module(f"tests.lockstep.{name}.plan")


def game_of(name, options):
    return _cached_game(name, json.dumps(options))


@cache
def _cached_game(name, options):
    return jpenv.game(name, **json.loads(options))


class Lockstep:
    """One game, as `position` in the engine and as `model`."""

    def __init__(self, name, options, position, counts):
        self.position = position
        self.ruleset = position.game.ruleset
        self.played = []
        self.twins = {}  # the same game under each other reward
        self.state = self.ruleset.export_state(position.record)
        self.model = plan_of(name).Model(options, self.ruleset.export_state(position.record), counts)
        self._compare()

    @classmethod
    def from_seed(cls, name, options, seed, counts):
        lockstep = cls(name, options, game_of(name, options).start(seed=seed), counts)
        lockstep.model.check_start()
        for reward in getattr(lockstep.model, "rewards", {}).keys() - {options.get("reward", "outcome")}:
            lockstep.twins[reward] = game_of(name, {**options, "reward": reward}).start(seed=seed)
        return lockstep

    @classmethod
    def from_state(cls, name, options, state):
        rules = {option: value for option, value in options.items() if option != "reward"}
        reward = options.get("reward", "outcome")
        position = jpenv.Position.from_dict(
            {"game": name, "options": rules, "reward": reward, "state": state}
        )
        return cls(name, options, position, hand_built_counts[name])

    def apply(self, action):
        """Plays an action, given by name, on both sides and returns the rewards."""
        self.played.append(action)
        rewards = [float(reward) for reward in self.position.apply(action)]
        self.state = self.ruleset.export_state(self.position.record)
        expected = self.model.apply(action, self.state)
        self._compare()
        self._require_close("rewards", rewards, expected)
        for reward, twin in self.twins.items():
            self._require_close(f"{reward} rewards", twin.apply(action).tolist(), self.model.rewards[reward])
        self._require_equal("revealed", self.position.revealed, self.model.revealed)
        return rewards

    def _compare(self):
        position = self.position
        model = self.model
        names = self.ruleset.action_names
        status = "terminated" if position.terminated else "truncated" if position.truncated else "playing"
        self.legal = [names[action] for action in position.legal_actions()]
        self._require_equal("state", self.state, model.state())
        self._require_equal("status", status, model.status)
        self._require_equal("legal actions", set(self.legal), set(model.legal_actions()))
        self._require_close("scores", position.scores(), model.scores())
        if status != "playing":
            self._require_close("outcome", position.outcome(), model.outcome())

    def _require_close(self, subject, engine, model):
        if not all(abs(a - b) <= REWARD_TOLERANCE for a, b in zip(engine, model, strict=True)):
            self._fail([f"{subject}: engine {list(engine)}, model {list(model)}"])

    def _require_equal(self, subject, engine, model):
        if engine != model:
            self._fail(differences(subject, engine, model))

    def _fail(self, lines):
        raise Disagreement("\n  ".join([f"after step {len(self.played)}, {self.played[-4:]}:", *lines]))


def differences(path, engine, model):
    """Yields a line for each place where two nested values differ."""
    if engine == model:
        return
    if isinstance(engine, dict) and isinstance(model, dict):
        for key in {**engine, **model}:
            yield from differences(f"{path}.{key}", engine.get(key, "absent"), model.get(key, "absent"))
    elif isinstance(engine, list) and isinstance(model, list) and len(engine) == len(model):
        for index, (left, right) in enumerate(zip(engine, model, strict=True)):
            yield from differences(f"{path}[{index}]", left, right)
    elif isinstance(engine, set) and isinstance(model, set):
        yield f"{path}: only engine {sorted(engine - model)}, only model {sorted(model - engine)}"
    else:
        yield f"{path}: engine {engine!r}, model {model!r}"


def play(name, seed, counts, table=None):
    """Plays one whole game, by default at the plan's table for that seed. Returns its Lockstep."""
    plan = plan_of(name)
    table = table or plan.table(seed)
    rng = random.Random(seed)
    try:
        lockstep = Lockstep.from_seed(name, table.options, seed, counts)
        position = lockstep.position
        players = [make_player(player, position.game, plan.kind_of, rng) for player in table.players]
        while not position.done:
            lockstep.apply(players[position.seat](position, lockstep.legal))
    except Disagreement as error:
        raise Disagreement(f"{name} seed {seed}, {error}\n  at {table}") from None
    return lockstep
