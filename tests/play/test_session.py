import json

import pytest

import jpenv
from jpenv_agents.play import messages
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

    session = PlaySession(jpenv.game("world", players=3), [Watcher], seat=2)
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
    assert session.hint() == [(legal[2], 0.75), (legal[0], 0.25)]
    assert session.position.to_dict() == before
    ((action, share),) = PlaySession(mini(), ["random"], seed=0).hint()
    assert action in legal and share is None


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
            told = messages.state(session)
            artist = session.log.artist
            truth = session.position.states.copy()
            session.position.states[:] = artist.position.states[:] = session.position.resample(0, 7).states
            vars(artist).pop("saved", None)
            differing += session.position.states.tobytes() != truth.tobytes()
            assert messages.state(session) == told
            assert session.persons_turn or ("data-action" not in told["picture"] and not told["buttons"])
            session.position.states[:] = artist.position.states[:] = truth
        session.advance() if session.agents_turn else session.move(session.legal_actions()[-1])
    assert differing >= 4
