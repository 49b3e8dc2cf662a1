"""Threads spin only while that does no harm. The benchmark times it, and these tests check the causes."""

import os
import sys
import threading
import time
from queue import SimpleQueue
from unittest import mock

import pytest

from jpenv.compiled.spinning import Backoff
from jpenv_agents.training import contention

pytest.importorskip("torch")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells how busy each core is")


def spins_of(backoff, calls, finished_in_time):
    spins = 0
    for _ in range(calls):
        if backoff.allows_spinning():
            spins += 1
            backoff.record(finished_in_time)
    return spins


def test_a_batchs_threads_stop_spinning_in_vain_and_start_again():
    backoff = Backoff()
    assert spins_of(backoff, 100, True) == 100
    assert 0 < spins_of(backoff, 5000, False) < 25
    spins_of(backoff, 600, True)
    assert spins_of(backoff, 1, False) == 1
    assert spins_of(backoff, 100, True) == 98


@on_linux
@pytest.mark.parametrize(
    ("cores", "others", "expected"), [(2, 0.1, False), (2, 0.9, True), (8, 5.9, False), (8, 6.9, True)]
)
def test_cores_are_contested_when_others_leave_too_few(monkeypatch, cores, others, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(cores)))
    monkeypatch.setattr(contention, "time", mock.Mock(monotonic=iter([0, 1]).__next__))
    monkeypatch.setattr(contention, "_seconds_used_by_others", mock.Mock(side_effect=[5, 5 + others]))
    assert next(contention._contested(2, mock.Mock(wait=lambda _: False))) is expected


@on_linux
def test_only_other_programs_time_on_our_cores_counts(monkeypatch):
    times = [mock.Mock(user=1, nice=2, system=3, idle=50), mock.Mock(user=7, nice=0, system=0, idle=0)]
    monkeypatch.setattr(contention.psutil, "cpu_times", lambda percpu: times)
    monkeypatch.setattr(contention, "time", mock.Mock(process_time=lambda: 2))
    assert contention._seconds_used_by_others({0}) == 4


def native_threads():
    return set(os.listdir("/proc/self/task"))


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


@on_linux
def test_a_team_sleeps_while_the_cores_are_contested_and_nothing_is_left(monkeypatch):
    looks = SimpleQueue()
    monkeypatch.setattr(contention, "_contested", lambda *_: iter(looks.get, None))
    for name in ("OMP_WAIT_POLICY", "GOMP_SPINCOUNT"):
        monkeypatch.delenv(name, raising=False)
    cores = len(os.sched_getaffinity(0))
    before = native_threads()
    with contention.sharing_cores(2):
        try:
            watching = native_threads()
            for _ in range(2):
                looks.put(True)
                assert eventually(lambda: len(native_threads() - watching) >= cores)
                looks.put(False)
                assert eventually(lambda: native_threads() <= watching)
            looks.put(True)
        finally:
            looks.put(None)
    assert eventually(lambda: native_threads() <= before)


def test_a_users_own_wait_policy_is_left_alone(monkeypatch):
    monkeypatch.setenv("OMP_WAIT_POLICY", "ACTIVE")
    before = threading.active_count()
    with contention.sharing_cores(2):
        assert threading.active_count() == before
