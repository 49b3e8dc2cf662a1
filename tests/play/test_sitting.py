import json

import pytest

import jpenv
from jpenv_agents.play import messages
from jpenv_agents.play.sitting import Refusal, Sitting

from .tables import Ranking, finish, mini


def test_agents_fill_the_other_seats_in_order():
    assert Sitting(mini(players=4), ["random", Ranking], seat=1).story.names == [
        "random",
        "You",
        "Ranking",
        "random",
    ]
    with pytest.raises(jpenv.OptionError, match="2 agents for 1 other seats"):
        Sitting(mini(), ["random", "random"])


def test_each_agent_is_reset_and_gets_its_own_seat_and_encoder():
    calls = []

    class Watcher:
        observation = "text"

        def reset(self, view):
            self.seat = view.seat

        def act(self, view):
            calls.append((self.seat, view.seat, type(view.observation), len(view.history)))
            return view.legal_actions[0]

    sitting = Sitting(jpenv.game("world", players=3), [Watcher], seat=2)
    sitting.advance()
    sitting.advance()
    sitting.hint()
    assert calls == [(seat, seat, str, seat) for seat in range(3)]


def test_a_seed_repeats_the_game_and_the_next_deal_has_another_key(tmp_path):
    sitting, again = (Sitting(mini(), ["random"], seed=5, save=tmp_path / "a.json") for _ in range(2))
    assert sitting.position.to_dict() == mini().start(5).to_dict()
    finish(sitting)
    finish(again)
    assert (
        jpenv.Replay.load(tmp_path / "a.json") == jpenv.Replay.load(tmp_path / "a-2.json") == sitting.replay()
    )
    sitting.deal()
    assert sitting.position.origin[0] != again.position.origin[0]


def test_hints_are_ranked_and_change_nothing():
    sitting = Sitting(mini(), ["random"], adviser=Ranking, seed=0)
    legal = sitting.legal_actions()
    before = sitting.position.to_dict()
    assert sitting.hint() == [(legal[2], 0.75), (legal[0], 0.25)]
    assert sitting.position.to_dict() == before
    ((action, share),) = Sitting(mini(), ["random"], seed=0).hint()
    assert action in legal and share is None


@pytest.mark.parametrize("fault", [lambda view: 1 / 0, lambda view: "end turn", lambda view: None])
def test_the_game_goes_on_when_an_agent_fails(fault, capsys):
    sitting = Sitting(mini(), [fault], seat=1, seed=0)
    sitting.advance()
    assert "A random move" in sitting.story.entries[0].events[-1]
    assert "Error" in capsys.readouterr().err and "Error" not in json.dumps(messages.state(sitting))
    sitting = Sitting(mini(), ["random"], adviser=fault, seed=0)
    with pytest.raises(Refusal, match="failed to give a hint"):
        sitting.hint()


@pytest.mark.parametrize(
    "game", [mini(players=3, items=2), mini(hands="concealed"), jpenv.game("world", players=2)]
)
def test_the_page_is_told_nothing_that_the_seat_cannot_know(game):
    sitting = Sitting(game, ["random"], seed=1)
    differing = 0
    while not sitting.position.done and sitting.step < 50:
        if sitting.step % 6 == 0:
            told = messages.state(sitting)
            artist = sitting.story.artist
            truth = sitting.position.states.copy()
            sitting.position.states[:] = artist.position.states[:] = sitting.position.resample(0, 7).states
            vars(artist).pop("saved", None)
            differing += sitting.position.states.tobytes() != truth.tobytes()
            assert messages.state(sitting) == told
            assert sitting.persons_turn or ("data-action" not in told["picture"] and not told["buttons"])
            sitting.position.states[:] = artist.position.states[:] = truth
        sitting.advance() if sitting.agents_turn else sitting.move(sitting.legal_actions()[-1])
    assert differing >= 4
