"""An agent's accident changes no game but its own, and its process group ends with it."""

import sys
import time
from pathlib import Path

import pytest

import jpenv
from jpenv import FileError
from jpenv_agents import Result, evaluate

from .helpers import games_of, is_running, mini
from .players import Steady

pytestmark = pytest.mark.filterwarnings("ignore:.* forfeited")

AGENT = """
import os, signal, subprocess, sys, threading, time
from pathlib import Path

HERE = Path(__file__).parent

class Agent:
    stateless = True

    def act(self, view):
        if not (HERE / "done").exists():
            (HERE / "done").touch()
            {accident}
        return int(view.rng.choice(view.legal_actions))
"""
PRINTER = """
class Agent:
    stateless = True

    def act(self, view):
        print(end="")
        return int(view.rng.choice(view.legal_actions))
"""
START = (
    "os.system(f'sleep 60 & echo $! > {HERE}/started'); "
    "os.fork() or (print(os.getpid(), file=open(HERE / 'started', 'a'), flush=True), time.sleep(60)); "
    "time.sleep(0.2)"
)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("printer.py").write_text(PRINTER)


def against_printer(accident, **running):
    Path("mine.py").write_text(AGENT.format(accident=accident))
    return evaluate(mini(), ["mine.py:Agent", "printer.py:Agent"], 34, **running)


@pytest.mark.parametrize(
    "accident",
    ["os.fork()", "os.fork() or 1 / 0", "os.chdir('/')", "sys.stdout.close()"],
)
def test_a_harmless_accident_changes_no_game(accident):
    result = against_printer(accident)
    assert games_of(result) == games_of(evaluate(mini(), [Steady, Steady], 34))
    assert not result.notes


def test_a_signal_to_its_process_group_does_not_reach_the_caller():
    assert against_printer("os.killpg(0, signal.SIGTERM)").games == 34


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("then", ["pass", "os._exit(1)", "time.sleep(60)"])
def test_its_process_group_ends_with_it(then):
    result = against_printer(f"{START}; {then}", time_limit=1.5)
    assert [each.forfeits for each in result.agents] == [then != "pass", 0]
    started = list(map(int, Path("started").read_text().split()))
    # A killed process ends only when it next gets a core.
    deadline = time.monotonic() + 10
    while any(map(is_running, started)) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert list(map(is_running, started)) == [False, False]


def test_a_crash_in_its_thread_is_not_charged_to_the_player_on_turn():
    Path("mine.py").write_text(
        AGENT.format(accident="pass").replace(
            "        return",
            "        threading.Timer(0.02, os._exit, [5]).start()\n        return",
        )
    )
    result = evaluate(mini(), ["mine.py:Agent", "mcts?seconds=0.3&simulations=1000000000"], 2)
    assert [each.forfeits for each in result.agents] == [2, 0]


@pytest.mark.parametrize("attribute", ["seats", "states", "seeds"])
@pytest.mark.parametrize("fails", ["never", "in batches", "always"])
def test_overwritten_views_change_nothing(attribute, fails):
    class Careless(Steady):
        def act_batch(self, views):
            actions = [self.act(view) for view in views]
            getattr(views, attribute)[:] = 1
            assert fails == "never" or (fails == "in batches" and len(views) == 1)
            return actions

    result = evaluate(mini(), [Careless, "random"], 8)
    if fails == "always":
        assert [(each.forfeits, each.win_rate) for each in result.agents] == [(8, 0), (0, 1)]
    else:
        assert games_of(result) == games_of(evaluate(mini(), [Steady, "random"], 8))


def test_an_exit_in_this_process_forfeits_or_refuses_the_agent():
    assert evaluate(mini(), [lambda view: sys.exit(0), "random"], 2).agents[0].forfeits == 2

    class Quitter(Steady):
        def __init__(self):
            sys.exit()

    with pytest.raises(FileError, match=r"Quitter cannot be loaded: it called sys.exit\(\)"):
        evaluate(mini(), [Quitter, "random"], 2)


def test_the_games_reward_and_encoder_reach_the_agents_and_the_result():
    def own(view):
        return [view.seat]

    for observation, name in (("planes", "planes-v0"), (own, "own")):

        def observer(view, name=name):
            assert (view.game.reward, view.game.encoder().name) == ("score", name)
            return view.legal_actions[0]

        result = evaluate(mini(reward="score", observation=observation), [observer, "random"], 2, workers=1)
        result.save("result.json", overwrite=True)
        assert not result.forfeits and "reward=score" in str(Result.load("result.json"))
    assert "reward" not in evaluate(mini(), ["random"] * 2, 2).to_dict()["plan"]["settings"][0]


def test_an_edited_copy_of_a_built_in_set_is_named_so_everywhere():
    copy = mini().components.model_dump(mode="json")
    assert "components='mini'," in repr(mini_with(copy))
    edited = mini_with({**copy, "rock_chance": 0.9})
    result = evaluate(edited, ["random"] * 2, 2)
    for form in ("json", "csv", "html"):
        result.save(f"result.{form}")
        assert "mini (edited)" in Path(f"result.{form}").read_text()
    # As the first release stored it.
    Path("old.json").write_text(Path("result.json").read_text().replace(" (edited)", ""))
    for text in (repr(edited), str(result), str(Result.load("old.json"))):
        assert "mini (edited)" in text


def mini_with(components):
    return jpenv.game("parts", components=components)
