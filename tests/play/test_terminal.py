import io

import pytest

import jpenv
from jpenv_agents.cli import main
from jpenv_agents.play.session import PlaySession

from .tables import finish


def play(monkeypatch, capsys, typed, *arguments):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
    with pytest.raises(SystemExit) as stop:
        main(["play", *arguments, "--terminal"])
    printed = capsys.readouterr()
    # Errors go first, since a cold cache adds notices of compiling to them.
    return stop.value.code, printed.err + printed.out


@pytest.mark.parametrize(
    ("name", "flag", "components"), [("parts", "--opponents", "mini"), ("world", "--teammates", "standard")]
)
def test_a_whole_game_by_typed_names(name, flag, components, monkeypatch, capsys, tmp_path):
    game = jpenv.game(name, components=components)
    rehearsal = PlaySession(game, ["random"], seat=1, seed=4)
    finish(rehearsal)
    moves = [game.action_name(action).upper() for seat, action in rehearsal.position.history if seat == 1]
    typed = ["dance", "9999", "", "hint", "moves", "board", *moves]
    settings = ["--components", components, "--seat", "1", "--seed", "4", "--save", str(tmp_path / "a.json")]
    code, printed = play(monkeypatch, capsys, typed, name, flag, "random", *settings)
    assert code == 0 and "unknown action 'dance'" in printed and "9999 is no action" in printed
    assert printed.endswith(f"{rehearsal.log.artist.situation()}.\n")
    assert jpenv.Replay.load(tmp_path / "a.json") == rehearsal.replay()


@pytest.mark.parametrize("typed", [["quit"], []])
def test_leaving(typed, monkeypatch, capsys):
    code, printed = play(monkeypatch, capsys, typed, "parts", "--opponents", "random", "--seed", "0")
    assert code == 0 and printed.endswith("left unfinished.\n")
    assert jpenv.game("parts").start(0).render(0) in printed


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--opponents", "gredy"], "did you mean 'greedy'"),
        (["--seat", "2"], "from 0 to 1"),
        (["--save", "a"], ".json"),
    ],
)
def test_bad_flags(arguments, reason, monkeypatch, capsys):
    code, printed = play(monkeypatch, capsys, [], "parts", *arguments)
    assert code == 2 and reason in printed
