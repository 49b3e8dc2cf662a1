"""What an env's opponent's faults cost. Training and the play table seat agents alike."""

import io
import itertools
import signal
import sys

import numpy as np
import pytest

import jpenv
from jpenv_agents.play.session import PlaySession
from tests.evaluation.helpers import mini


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


@pytest.mark.parametrize("leave", ["sys.exit(0)", "exit(0)"])
def test_an_exit_is_an_error_that_names_the_agent(leave, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    with pytest.raises(jpenv.AgentError, match=r"the agent agent called sys.exit\(0\)"):
        play(doing(lambda: eval(leave)))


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


def test_an_exit_at_the_play_table_costs_a_move(capsys):
    session = PlaySession(mini(), [doing(sys.exit)], seat=1, seed=0, adviser=doing(sys.exit))
    while session.agents_turn:
        session.advance()
    assert "A random move" in str(session.log.entries[-1]) and "sys.exit()" in capsys.readouterr().err
    with pytest.raises(jpenv.InputError, match="failed to give a hint"):
        session.hint()
