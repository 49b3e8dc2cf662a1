import json
import threading

import pytest

import jpenv
from jpenv import FileError, OptionError
from jpenv_agents import Result, evaluate

from .helpers import games_of, mini, player
from .players import FAULT_AT, Faulty, FaultyBatch, FaultyReset, Steady

pytestmark = pytest.mark.filterwarnings("ignore:.* forfeited")

CAUSES = {
    "raise": ("error", "RuntimeError: <i>boom</i>"),
    "quit": ("error", "SystemExit: 3"),
    "interrupt": ("error", "KeyboardInterrupt"),
    "masked": ("illegal action", "is not legal for seat 0"),
    "none": ("illegal action", "None is no action"),
    "huge": ("illegal action", "is no action"),
    "minus": ("illegal action", "-1 is no action"),
    "half": ("illegal action", "0.5 is no action"),
    "exit": ("crash", "exit code 7"),
    "kill": ("crash", "SIGKILL"),
    "hang": ("time-out", "no answer within 0.5 s"),
}


def check_forfeits(result, how, least_moves):
    """Games with the agent in seat 0 are lost where it failed, and all others are untouched."""
    steady = games_of(evaluate(mini(players=3), [Steady(), "random"], games=result.games))
    (forfeits,) = result.forfeits
    assert (forfeits.agent, forfeits.kind, forfeits.count) == ("faulty", CAUSES[how][0], result.games // 3)
    assert CAUSES[how][1] in forfeits.cause and CAUSES[how][1] in str(result)
    assert [each.forfeits for each in result.agents] == [result.games // 3, 0]
    for ours, theirs in zip(games_of(result), steady, strict=True):
        number, _, wins, _, ending, actions = ours
        if number % 3:
            assert ours == theirs
        else:
            assert (wins, ending) == ([0, 0.5, 0.5], "forfeited")
            assert least_moves <= len(actions) < len(theirs[-1]) and actions == theirs[-1][: len(actions)]
    replay = result.replay(0)
    assert CAUSES[how][1] in replay.note and replay.end.seat == 0


@pytest.mark.parametrize("kind", [Faulty, FaultyBatch])
@pytest.mark.parametrize("how", ["raise", "quit", "masked", "none", "huge", "minus", "half"])
def test_a_fault_forfeits_that_game_alone(kind, how):
    check_forfeits(
        evaluate(mini(players=3), {"faulty": kind(how), "random": "random"}, games=6), how, FAULT_AT
    )


def test_a_fault_in_reset_forfeits_and_shows_where():
    with pytest.warns(UserWarning, match="faulty forfeited 2 games: RuntimeError"):
        result = evaluate(mini(players=3), {"faulty": FaultyReset, "random": "random"}, games=6)
    check_forfeits(result, "raise", 0)
    assert "in reset" in result.forfeits[0].trace


@pytest.mark.parametrize(
    ("kind", "how", "games"),
    [
        ("Faulty", "exit", 6),
        ("Faulty", "kill", 3),
        ("Faulty", "interrupt", 3),
        ("Faulty", "hang", 3),
        ("FaultyBatch", "exit", 6),
        ("FaultyBatch", "hang", 3),
        ("FaultyReset", "exit", 3),
    ],
)
def test_an_agent_that_hangs_or_ends_its_process_forfeits(kind, how, games):
    agents = {"faulty": player(f"{kind}?how={how}"), "random": "random"}
    result = evaluate(mini(players=3), agents, games, time_limit=0.5 if how == "hang" else None)
    check_forfeits(result, how, 0 if kind == "FaultyReset" else FAULT_AT)


def test_a_team_loses_when_a_seat_forfeits():
    result = evaluate(jpenv.game("world", players=2), [Faulty(), "greedy"], games=4, cross_play=True)
    assert [each.forfeits for each in result.agents] == [6, 0]
    assert all(each.wins == [0, 0] for each in result.records() if each.agents[0] == "Faulty")
    assert result.agents[0].figures == {}


def test_a_batch_of_the_wrong_length_is_reported_and_costs_no_game():
    class Short(Steady):
        def act_batch(self, views):
            return [self.act(views[0])]

    result = evaluate(mini(), [Short(), "random"], games=4)
    assert games_of(result) == games_of(evaluate(mini(), [Steady(), "random"], games=4))
    assert "one action for each view" in str(result)


def test_an_agent_cannot_make_an_action_legal_by_changing_its_mask():
    class Forger(Steady):
        def act_batch(self, views):
            actions = views.action_mask.argmin(axis=1)
            views.action_mask[:] = 1
            return actions

    assert evaluate(mini(), [Forger(), "random"], games=4).agents[0].forfeits == 4


def test_an_agent_that_cannot_be_loaded_stops_the_evaluation_before_any_game():
    with pytest.raises(RuntimeError, match="boom"):
        evaluate(mini(), [player("Unloadable?how=raise"), "random"], games=2)
    with pytest.raises(FileError, match="cannot be loaded: its process ended with exit code 7"):
        evaluate(mini(), [player("Unloadable?how=exit"), "random"], games=2)


def test_a_live_agent_that_cannot_be_copied_is_refused():
    agent = FaultyReset()
    agent.lock = threading.Lock()
    with pytest.raises(OptionError, match="cannot be copied"):
        evaluate(mini(), [agent, "random"], games=2)
    with pytest.raises(OptionError, match="cannot be sent to another process"):
        evaluate(mini(), [agent, "random"], games=2, workers=1)


def never_moves(view):
    raise RuntimeError("no move")


@pytest.mark.filterwarnings("ignore:.*forfeited")
@pytest.mark.parametrize("players", [3, 4])
def test_a_forfeit_pays_none_of_the_culprits_seats_also_in_a_stored_result(players, tmp_path):
    result = evaluate(mini(players=players), ["heuristic", never_moves], games=12)
    assert [each.win_rate for each in result.agents] == [1, 0]
    result.save(tmp_path / "result.json")
    stored = json.loads((tmp_path / "result.json").read_text())
    for chunk in stored["chunks"]:
        for fault in chunk["faults"]:
            chunk["wins"][fault["row"]] = [(seat != fault["seat"]) / (players - 1) for seat in range(players)]
    (tmp_path / "old.json").write_text(json.dumps(stored))
    assert [each.win_rate for each in Result.load(tmp_path / "old.json").agents] == [1, 0]
