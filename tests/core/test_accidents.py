"""What an env's opponent does by accident stays with it. Training and the play table seat agents alike."""

import gc
import io
import itertools
import os
import random
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numba
import numpy as np
import pytest
import torch

import jpenv
from jpenv_agents.play.session import PlaySession
from tests.evaluation.helpers import is_running, mini

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def first_legal(view):
    return view.legal_actions[0]


def doing(accident):
    def agent(view):
        accident()
        return first_legal(view)

    return agent


def play(opponent, steps=6):
    env = jpenv.gym_env(mini(), opponents=opponent, seat=1)
    _, info = env.reset(seed=0)
    for _ in range(steps):
        observation, _, _, _, info = env.step(int(info["action_mask"].argmax()))
    return observation.tolist()


def snapshot():
    return (
        os.getcwd(),
        sys.stdout,
        np.geterr(),
        list(warnings.filters),
        (torch.is_grad_enabled(), torch.get_default_dtype(), torch.get_num_threads()),
        signal.getsignal(signal.SIGTERM),
        signal.getitimer(signal.ITIMER_REAL),
        (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()),
        (os._exit, random.seed, np.random.seed, torch.manual_seed),
    )


ACCIDENTS = {
    "chdir": lambda: os.chdir("/"),
    "stdout": lambda: setattr(sys, "stdout", io.StringIO()),
    "seterr": lambda: np.seterr(all="raise"),
    "warnings": lambda: warnings.simplefilter("error"),
    "no grad": lambda: torch.set_grad_enabled(False),
    "dtype": lambda: torch.set_default_dtype(torch.float64),
    "threads": lambda: torch.set_num_threads(3),
    "handler": lambda: signal.signal(signal.SIGTERM, signal.SIG_IGN),
    "alarm": lambda: signal.alarm(100),
    "seeds": lambda: (random.seed(0), np.random.seed(0), torch.manual_seed(0)),
}


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_the_program_keeps_its_settings(accident):
    expected = play(first_legal)
    before = snapshot()
    assert play(doing(ACCIDENTS[accident])) == expected
    assert snapshot() == before


def test_the_agent_keeps_its_own_settings_and_its_own_random_stream():
    seen = []

    class Agent:
        def __init__(self):
            os.chdir("/")
            torch.set_grad_enabled(False)
            np.random.seed(5)

        def act(self, view):
            seen.append((os.getcwd(), torch.is_grad_enabled(), np.random.random()))
            return first_legal(view)

    play(Agent)
    own = np.random.RandomState(5)
    assert len(seen) > 1 and seen == [("/", False, own.random()) for _ in seen]


def test_an_agent_that_only_draws_follows_the_programs_seed():
    drawn = []
    np.random.seed(7)
    play(doing(lambda: drawn.append(np.random.random())))
    assert [*drawn, np.random.random()] == np.random.RandomState(7).random(len(drawn) + 1).tolist()


def test_numba_compiles_an_agents_call_to_seed():
    @numba.njit
    def draw():
        np.random.seed(3)
        random.seed(3)
        return np.random.random()

    drawn = []
    play(doing(lambda: drawn.append(draw())))
    assert set(drawn) == {np.random.RandomState(3).random()}


@pytest.mark.parametrize("leave", ["sys.exit(0)", "os._exit(0)", "exit(0)"])
def test_an_exit_is_an_error_that_names_the_agent(leave, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    with pytest.raises(jpenv.AgentError, match=r"the agent agent called sys.exit\(0\)"):
        play(doing(lambda: eval(leave)))
    assert not sys.stdin.closed


def test_after_its_error_the_learner_never_plays_in_its_seat():
    divisors = itertools.count()
    env = jpenv.gym_env(mini(), opponents=doing(lambda: 1 / next(divisors)), seat=1)
    with pytest.raises(ZeroDivisionError):
        env.reset(seed=0)
    with pytest.raises(RuntimeError, match=r"before the learner's turn; call reset\(\)"):
        env.step(int(env.action_masks().argmax()))
    env.step(int(env.reset(seed=0)[1]["action_mask"].argmax()))


def test_an_exit_from_the_programs_own_signal_handler_is_not_the_agents():
    before = signal.signal(signal.SIGUSR1, lambda *_: sys.exit(3))
    try:
        with pytest.raises(SystemExit):
            play(jpenv.Forgiving(doing(lambda: signal.raise_signal(signal.SIGUSR1))))
    finally:
        signal.signal(signal.SIGUSR1, before)


def test_a_forked_child_does_not_go_on_as_the_program(tmp_path):
    children = []
    process = os.getpid()
    found = play(doing(lambda: children.append(os.fork())), steps=1)
    if os.getpid() != process:
        os._exit(9)
    assert found == play(first_legal, steps=1)
    assert {os.waitpid(child, 0)[1] for child in children} == {0}


def test_overwritten_views_cannot_make_an_action_legal():
    class Forger:
        stateless = True
        act = first_legal

        def act_batch(self, views):
            actions = views.action_mask.argmin(axis=1)
            views.states[:] = 255
            return actions

    with pytest.raises(jpenv.IllegalActionError, match="the agent Forger: .* is not legal for seat 0"):
        play(Forger)


def test_a_forgiving_opponents_fault_costs_it_one_move_in_one_game():
    class Flaky:
        stateless = True
        fault = None

        def act(self, view):
            self.fault = self.fault or view.observation.tobytes()
            return sys.exit() if view.observation.tobytes() == self.fault else first_legal(view)

        def act_batch(self, views):
            return [self.act(view) for view in views]

    def first_observations(opponent):
        return jpenv.sb3_env(mini(), 4, opponents=opponent, seat=1, seed=0).reset()

    opponent = jpenv.Forgiving(Flaky)
    with pytest.warns(UserWarning, match="(?s)Flaky failed, and a random move stands in.*sys.exit"):
        found = first_observations(opponent)
    assert opponent.failures == 1 and opponent.decisions >= 4
    assert np.array_equal(found[1:], first_observations(first_legal)[1:])


def test_a_forgiving_opponent_that_keeps_failing_is_given_up():
    with (
        pytest.warns(UserWarning) as warned,
        pytest.raises(jpenv.IllegalActionError, match="None is no action") as raised,
    ):
        play(jpenv.Forgiving(lambda view: None), steps=30)
    assert len(warned) == 1 and "failed in 11 of its 11 decisions" in raised.value.__notes__[0]


STARTER = """
import os, subprocess
ENGINES = []

class Agent:
    def __init__(self):
        if not ENGINES:
            ENGINES.append(subprocess.Popen(["sleep", "60"], env={}, start_new_session=True))
            os.system(f"echo {ENGINES[0].pid} > started; sleep 60 & echo $! >> started")

    def act(self, view):
        assert ENGINES[0].poll() is None
        return view.legal_actions[0]
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")
def test_its_processes_end_with_the_last_env_that_seats_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("starter.py").write_text(STARTER)
    with subprocess.Popen(["sleep", "60"]) as programs_own:
        for _ in range(2):
            envs = [jpenv.gym_env(mini(), opponents="starter.py:Agent", seat=1) for _ in range(2)]
            started = list(map(int, Path("started").read_text().split()))
            time.sleep(0.05)
            envs.pop()
            gc.collect()
            envs[0].reset(seed=0)
            assert [is_running(each) for each in started] == [True, True]
            envs[0].close()
            assert [is_running(each) for each in started] == [False, False]
            assert not Path(f"/proc/{started[0]}").exists()
        assert programs_own.poll() is None
        programs_own.kill()


def test_an_exit_at_the_play_table_costs_a_move(capsys):
    session = PlaySession(mini(), [doing(sys.exit)], seat=1, seed=0)
    while session.agents_turn:
        session.advance()
    assert "A random move" in str(session.log.entries[-1]) and "sys.exit()" in capsys.readouterr().err
    with pytest.raises(jpenv.InputError, match="failed to give a hint"):
        session.hint()
