import json
from dataclasses import replace

import pytest

import jpenv
from jpenv.drawing.artist import GameLog
from jpenv_agents.evaluation.analysis.review import as_percent
from jpenv_agents.play import messages
from jpenv_agents.play.messages import look_back, review
from jpenv_agents.play.session import PlaySession, RequestRefusedError

from .tables import Ranking, finish, mini


def test_agents_fill_the_other_seats_in_order():
    assert PlaySession(mini(players=4), ["random", Ranking], seat=1).log.names == [
        "random",
        "You",
        "Ranking",
        "random",
    ]
    with pytest.raises(jpenv.OptionError, match="2 agents for 1 other seats"):
        PlaySession(mini(), ["random", "random"])


def test_each_agent_is_reset_and_gets_its_own_seat_and_encoder():
    calls = []

    class Watcher:
        observation = "text"

        def reset(self, view):
            self.seat = view.seat

        def act(self, view):
            calls.append((self.seat, view.seat, type(view.observation), len(view.history)))
            return view.legal_actions[0]

    session = PlaySession(jpenv.game("world", players=3), [Watcher], seat=2, adviser=Watcher)
    session.advance()
    session.advance()
    session.hint()
    assert calls == [(seat, seat, str, seat) for seat in range(3)]


def test_a_seed_repeats_the_game_and_the_next_deal_has_another_key(tmp_path):
    session, again = (PlaySession(mini(), ["random"], seed=5, save=tmp_path / "a.json") for _ in range(2))
    assert session.position.to_dict() == mini().start(5).to_dict()
    finish(session)
    finish(again)
    assert (
        jpenv.Replay.load(tmp_path / "a.json") == jpenv.Replay.load(tmp_path / "a-2.json") == session.replay()
    )
    session.deal()
    assert session.position.origin[0] != again.position.origin[0]


def test_hints_are_ranked_and_change_nothing():
    session = PlaySession(mini(), ["random"], adviser=Ranking, seed=0)
    legal = session.legal_actions()
    before = session.position.to_dict()
    assert session.hint() == [(legal[2], 0.75, None), (legal[0], 0.25, None)]
    assert session.position.to_dict() == before
    (hint,) = PlaySession(jpenv.game("world", components="mini"), ["random"], seed=0).hint()
    assert hint.action.startswith("place on") and hint.figure == ""


def test_no_hint_reads_as_zero():
    class Sure(Ranking):
        def preferences(self, view):
            return dict(zip(view.legal_actions, (0.994, 0.004, 0.002), strict=False))

    assert [hint.figure for hint in PlaySession(mini(), ["random"], adviser=Sure).hint()] == ["99%"]
    assert [as_percent(chance) for chance in (0, 0.0004, 0.003, 1)] == ["under 0.1%"] * 2 + [
        "0.3%",
        "over 99.9%",
    ]


def test_master_gives_the_hints_with_the_chance_to_win_after_each():
    session = PlaySession(jpenv.game("world", mission="hard"), ["greedy"], seed=0)
    hints = session.hint()
    chances = [hint.chance for hint in hints]
    assert session.adviser.name == "master" and len(hints) == 5
    assert chances == sorted(chances, reverse=True) and 0.3 < chances[0] < 0.7
    assert hints[0].figure == f"{chances[0]:.1%} to win"


def test_undo_restores_the_game_and_marks_it_once_it_crosses_a_roll():
    session = PlaySession(jpenv.game("world", players=2), ["heuristic"], seed=0)
    start = messages.state(session)
    session.move("place on dig site")
    session.advance()
    session.undo()
    assert messages.state(session) == start | {"step": session.step}
    session.move("place on dig site")
    session.advance()
    session.move("keep hammond")
    before = session.position.to_dict()
    session.move(session.legal_actions()[-1])
    session.undo()
    assert session.position.to_dict() == before and "undo" in messages.state(session)["mark"]
    finish(session)
    assert "undo" in session.replay().note
    session.deal()
    assert not messages.state(session)["mark"]


PREDATORS = ["Velociraptor", "Raptor Baby", "Pteranodon"]
HALF_MADE = {
    "world": (
        {"players": 2},
        {"phase": "act", "markers": ["Enclosure G", "dig site"], "top_row": PREDATORS},
        [f"pen {name}" for name in PREDATORS[:2]],
    ),
    "parts": (
        {"components": "mini", "items": 1},
        {
            "tiles": dict.fromkeys("012", "plant"),
            "face_down": [1],
            "players": [{"items": ["Ground Radar"]}, {}],
        },
        ["play Ground Radar"],
    ),
}


@pytest.mark.parametrize("name", HALF_MADE)
def test_a_half_made_choice_is_cancelled_without_a_mark(name):
    options, state, actions = HALF_MADE[name]
    start = jpenv.Position.from_dict({"game": name, "options": options, "state": state})
    session = PlaySession(start.game, ["random"])
    session.log = GameLog(start.copy(), 0, session.log.names)
    for action in actions:
        session.move(action)
    session.cancel()
    assert session.position.to_dict() == start.to_dict() and not session.is_marked and not session.can_cancel


def test_agents_notes_are_kept_and_they_hear_the_end():
    heard = []

    class Diarist:
        def act(self, view):
            return jpenv.NotedAction(view.legal_actions[0], "my secret")

        def on_game_end(self, view, outcome):
            heard.append(outcome[view.seat])

    session = PlaySession(mini(max_turns=6), [Diarist], adviser="random", seed=0)
    finish(session)
    assert heard == [session.position.outcome()[1]] and "my secret" in session.replay().move_notes.values()
    assert "my secret" not in json.dumps(messages.state(session))


def test_the_review_finds_the_persons_worst_move_and_marks_the_better_one():
    session = PlaySession(jpenv.game("world", mission="hard"), ["net"], adviser="net", seed=0)
    blunders = []
    while not session.position.done:
        if session.agents_turn:
            session.advance()
        elif (
            not blunders and "pass" in session.legal_actions() and session.hint()[0].action.startswith("dig")
        ):
            session.move("pass")
            blunders.append(len(session.log.entries))
        else:
            session.move(session.hint()[0].action)
    assert [review(session)["worst"][0][0]] == blunders
    past = look_back(session, blunders[0], narrow=False)
    assert [mark["text"] for mark in past["marks"]] == [f"✓ {session.analysis.worst()[0].best}"]
    assert "Better (✓) was" in past["text"]
    # The other way round, the better move is a pass, which has no badge.
    moves = session.analysis.moves
    blunder = moves[blunders[0] - 1]
    swapped = replace(blunder, action=blunder.best, best=blunder.action)
    session.analysis = replace(
        session.analysis, moves=[swapped if each is blunder else each for each in moves]
    )
    assert "Better was" in look_back(session, blunders[0], narrow=False)["text"]


@pytest.mark.parametrize("fault", [lambda view: 1 / 0, lambda view: "end turn", lambda view: None])
def test_the_game_goes_on_when_an_agent_fails(fault, capsys):
    session = PlaySession(mini(), [fault], seat=1, seed=0)
    session.advance()
    assert "A random move" in session.log.entries[0].events[-1]
    assert "Error" in capsys.readouterr().err and "Error" not in json.dumps(messages.state(session))
    session = PlaySession(mini(), ["random"], adviser=fault, seed=0)
    with pytest.raises(RequestRefusedError, match="failed to give a hint"):
        session.hint()


@pytest.mark.parametrize(
    "game", [mini(players=3, items=2), mini(hands="concealed"), jpenv.game("world", players=2)]
)
def test_the_page_is_told_nothing_that_the_seat_cannot_know(game):
    session = PlaySession(game, ["random"], seed=1)
    differing = 0
    while not session.position.done and session.step < 50:
        if session.step % 6 == 0:
            told = messages.state(session), messages.state(session, narrow=True)
            artist = session.log.artist
            truth = session.position.states.copy()
            session.position.states[:] = artist.position.states[:] = session.position.resample(0, 7).states
            vars(artist).pop("saved", None)
            differing += session.position.states.tobytes() != truth.tobytes()
            assert (messages.state(session), messages.state(session, narrow=True)) == told
            assert session.persons_turn or ("data-action" not in told[0]["picture"] and not told[0]["moves"])
            session.position.states[:] = artist.position.states[:] = truth
        session.advance() if session.agents_turn else session.move(session.legal_actions()[-1])
    assert differing >= 4
