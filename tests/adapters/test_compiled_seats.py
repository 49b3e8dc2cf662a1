"""Envs whose opponents are compiled play just what they would if each opponent were asked from Python."""

import copy
import pickle
from contextlib import contextmanager
from unittest import mock

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import jpenv
from jpenv.compiled.jit import compiled
from jpenv.seating import compiled_seats
from jpenv.seating.tables import Table
from jpenv_agents.players.base import CompiledPlayer

POOL = jpenv.OpponentPool(["random", "greedy"])
CASES = [
    ("parts", {"components": "mini"}),
    ("parts", {"components": "mini", "players": 3, "opponents": ["greedy", "random"], "reward": "score"}),
    ("parts", {"components": "mini", "opponents": POOL, "on_illegal": "random", "max_episode_steps": 9}),
    ("parts", {"components": "mini", "seat": 1, "dtype": "float32", "mask_in_observation": True}),
    ("world", {}),
    ("world", {"opponents": "random", "players": 3, "on_illegal": "random"}),
]


@contextmanager
def general_path():
    with (
        mock.patch.object(compiled_seats.CompiledSeats, "of", return_value=None),
        mock.patch("jpenv.observations.forms.ObservationFormat.single_observer", return_value=None),
    ):
        yield


def never_asking():
    return mock.patch.object(Table, "ask", side_effect=AssertionError("an opponent was asked from Python"))


def any_action(env, mask, rng):
    legal = np.flatnonzero(mask)
    may_err = env.unwrapped.on_illegal == "random" and rng.random() < 0.3
    return rng.integers(len(mask)) if may_err or not len(legal) else rng.choice(legal)


def single_record(name, options):
    env = jpenv.gym_env(name, **options)
    rng = np.random.default_rng(0)
    record = []
    for seed in (3, None):
        record.append(env.reset(seed=seed))
        over = False
        while not over:
            record.append(env.step(any_action(env, record[-1][-1]["action_mask"], rng)))
            over = record[-1][2] or record[-1][3]
        record.append((env.position.states, env.position.history, env.position.events))
    return record


def vector_record(name, options):
    env_id = jpenv.game(name).ruleset.registration.env_id
    envs = gymnasium.make_vec(env_id, 130, threads=2, **options).unwrapped
    rng = np.random.default_rng(0)
    record = [envs.reset(seed=3)]
    for _ in range(40):
        record.append(envs.step([any_action(envs, mask, rng) for mask in record[-1][-1]["action_mask"]]))
    return record


@pytest.mark.parametrize("record", [single_record, vector_record])
@pytest.mark.parametrize(("name", "options"), CASES)
def test_both_paths_give_the_same(record, name, options):
    with never_asking():
        quick = record(name, options)
    with general_path():
        assert data_equivalence(quick, record(name, options), exact=True)


def test_a_run_of_moves_that_overflows_the_log_is_kept_whole(monkeypatch):
    whole = single_record(*CASES[1])
    monkeypatch.setattr(compiled_seats, "_LOG_SIZE", 1)
    assert data_equivalence(whole, single_record(*CASES[1]), exact=True)


def test_an_env_may_change_paths_and_be_copied_in_the_middle_of_a_game():
    def record():
        env = jpenv.gym_env("parts", components="mini", seat=0)
        seen = []
        for opponents in (
            "random",
            lambda view: view.legal_actions[len(view.history) % len(view.legal_actions)],
            "greedy",
        ):
            env.set_opponents(opponents)
            seen.append(env.reset(seed=1))
            env.set_opponents("random")
            for step in range(6):
                action = int(env.action_masks().argmax())
                seen.append(env.step(jpenv.NotedAction(action, "why") if step == 2 else action))
                env = pickle.loads(pickle.dumps(env)) if opponents == "greedy" else copy.deepcopy(env)
            seen.append((env.position.history, env.position.moves.notes))
        return seen

    quick = record()
    with general_path():
        assert data_equivalence(quick, record(), exact=True)


@compiled
def _choose_nonsense(rules, state):
    return 10_000


def test_a_compiled_opponent_that_breaks_the_rules_is_named():
    game = jpenv.game("parts", components="mini")
    env = jpenv.gym_env(game, opponents=CompiledPlayer(game, _choose_nonsense), seat=1)
    with pytest.raises(jpenv.IllegalActionError, match="the agent CompiledPlayer: .*10000"):
        env.reset(seed=0)
        while True:
            env.step(env.action_masks().argmax())
    with pytest.raises(RuntimeError, match="cut the last step or reset short"):
        env.step(env.action_masks().argmax())
