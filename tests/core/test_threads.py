"""Threads that share a batch or a position take turns with it."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import jpenv
from jpenv.compiled.threads import _Pool


@pytest.fixture(autouse=True)
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def at_once(*tasks):
    with ThreadPoolExecutor(len(tasks)) as threads:
        return [each.result(60) for each in [threads.submit(task) for task in tasks]]


def follows_from(start, end):
    start = start.copy()
    for move in end.history:
        assert move.seat == start.seat
        start.apply(move.action)
    return np.array_equal(start.states, end.states)


def test_a_shared_batch_holds_only_games_that_were_played():
    batch = jpenv.batch("parts", 1024, autoreset=False, history=True, on_illegal="random")
    batch.reset(seed=0)
    starts = {row: batch.position(row) for row in range(0, 1024, 64)}

    def play():
        for _ in range(12):
            batch.step(batch.random_actions())

    def copy_it():
        return [copy.deepcopy(batch), pickle.loads(pickle.dumps(batch)), batch.gather(np.arange(1024))]

    *_, copies = at_once(play, play, copy_it)
    assert len(batch.position(0).history) == 24
    for each in (batch, *copies):
        assert all(follows_from(start, each.position(row)) for row, start in starts.items())


def test_an_action_that_another_thread_outdated_is_refused_with_that_cause():
    batch = jpenv.batch("parts", 64)
    batch.reset(seed=0)
    actions = batch.random_actions()
    at_once(lambda: batch.step(actions))
    with pytest.raises(jpenv.IllegalActionError, match="Another thread made the last step"):
        batch.step(actions)


def test_a_shared_env_never_gives_the_learner_an_opponents_move():
    moves = []

    def opponent(view):
        moves.append(view.seat)
        return view.legal_actions[0]

    env = jpenv.gym_env("parts", opponents=opponent, seat=0, on_illegal="random")
    env.reset(seed=0)
    at_once(*[lambda: [env.step(0) for _ in range(8)]] * 3)
    seats = [move.seat for move in env.position.history]
    assert (seats.count(0), seats.count(1)) == (24, len(moves))


def test_two_threaded_batches_share_the_pool():
    def play():
        batch = jpenv.batch("parts", 256, threads=2)
        batch.reset(seed=1)
        for _ in range(30):
            batch.step(batch.random_actions())
        return batch.states

    assert all(np.array_equal(each, play()) for each in at_once(play, play))


def test_a_shared_position_stays_a_game_that_was_played():
    def play():
        while legal := position.legal_actions():
            with suppress(jpenv.IllegalActionError):
                position.apply(legal[0])

    for seed in range(20):
        start = jpenv.game("parts").start(seed)
        position = start.copy()
        at_once(play, play, play)
        assert follows_from(start, position)


@pytest.mark.parametrize(("rows", "threads"), [(1024, 2), (1001, 3), (3, 4)])
def test_rows_move_to_the_quicker_threads_and_each_is_run_once(rows, threads):
    pool = _Pool()
    for caller_was_last, share in [(True, 0.5), (False, 1.5)]:
        for _ in range(150):
            pool.balance(caller_was_last)
            bounds = pool.bounds(rows, threads)
            assert (bounds[0], bounds[-1], len(bounds)) == (0, rows, threads + 1) and bounds == sorted(bounds)
        assert bounds[1] == int(share * rows / threads)
