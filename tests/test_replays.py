import copy
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import jpenv
import jpenv_agents
from jpenv import FileError, Replay
from jpenv.core.seeds import Stream, keys
from jpenv_agents.cli import main
from tests.drawing.games import MARKUP, played, with_markup

SAMPLES = Path(__file__).parent / "drawing" / "samples"


@pytest.fixture(params=["parts", "world"])
def game(request):
    return (
        jpenv.game("parts", components="mini", items=1) if request.param == "parts" else jpenv.game("world")
    )


def short(game, moves=4, **settings):
    whole = Replay.of(played(game))
    return Replay.of(list(whole.positions())[moves], **settings)


def test_a_saved_game_comes_back_move_for_move(game, tmp_path):
    position = game.start(3)
    states = []
    while not position.done:
        states.append(position.states.tobytes())
        position.apply(position.legal_actions()[len(states) ** 2 % len(position.legal_actions())])
    Replay.of(position, [f"agent {seat}" for seat in range(game.players)], "a note").save(tmp_path / "a.json")
    replay = Replay.load(tmp_path / "a.json")
    assert [each.states.tobytes() for each in replay.positions()] == [*states, position.states.tobytes()]
    assert (replay.names[1], replay.note, replay.end.history) == ("agent 1", "a note", position.history)


def test_games_of_envs_and_batches_can_be_recorded(game):
    env = jpenv.env(game)
    env.reset(seed=1)
    env.reset()
    batch = jpenv.batch(game, num_envs=3, history=True)
    batch.reset(seed=1)
    for step in range(300):
        batch.step(batch.random_actions())
        if step < 9:
            env.step(env.position.legal_actions()[-1])
    for position in (env.position, copy.deepcopy(env).position, pickle.loads(pickle.dumps(env.position))):
        assert Replay.of(position).end.to_dict() == env.position.to_dict()
    assert (
        Replay.from_dict(Replay.of(batch.position(2)).to_dict()).end.to_dict() == batch.position(2).to_dict()
    )


def test_a_game_of_the_gymnasium_env_can_be_recorded(game):
    env = jpenv.gym_env(game, opponents="random", seat=1)
    _, info = env.reset(seed=0)
    env.step(np.flatnonzero(info["action_mask"])[0])
    replay = Replay.of(env.unwrapped.position)
    assert replay.end.to_dict() == env.unwrapped.position.to_dict() and len(replay.actions) > 1


def test_a_tournament_deal_survives_json(game):
    key = keys(0, Stream.EVALUATION_DEALS)
    saved = json.loads(json.dumps(Replay.from_deal(game, int(key[0]), []).to_dict()))
    assert Replay.from_dict(saved).start.to_dict() == game.deal(key, 0).to_dict()


def test_a_position_without_its_deal_is_recorded_from_where_it_stands(game):
    position = short(game).end
    assert position.view(0).resample(0).origin is None
    for unknown in (position.resample(0, 0), jpenv.Position.from_dict(position.to_dict())):
        with pytest.raises(jpenv.PositionError, match=r"jpenv.Replay\(first_position, actions\)"):
            Replay.of(unknown)
    action = position.legal_actions()[0]
    replay = Replay.from_dict(Replay(position, [action]).to_dict())
    position.apply(action)
    assert replay.end.states.tobytes() == position.states.tobytes()


def test_a_batch_without_history_gives_no_wrong_record(game):
    batch = jpenv.batch(game, num_envs=1)
    batch.reset(seed=0)
    batch.step(batch.random_actions())
    with pytest.raises(jpenv.PositionError, match="keeps no history"):
        Replay.of(batch.position(0))


def test_a_record_carries_its_own_components(tmp_path):
    (tmp_path / "set.yaml").write_text(json.dumps(with_markup("parts")))
    replay = short(jpenv.game("parts", components=tmp_path / "set.yaml"))
    (tmp_path / "set.yaml").unlink()
    assert Replay.from_dict(replay.to_dict()) == replay


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 2}, "format 2, and this jpenv reads format 1"),
        ({"game": "parts-v1"}, "unknown game 'parts-v1'"),
        ({"fingerprint": "0" * 16}, "other components or options"),
        ({"options": {"components": "retail"}}, "other components or options"),
        ({"options": {"components": "sets/mine.yaml"}}, "opens no file"),
        ({"moves": ["end turn"]}, "other rules: move 1: .* not legal"),
        ({"moves": ["jump"]}, "move 1: unknown action 'jump'"),
        ({"ending": {"status": "playing", "scores": [9, 9]}}, "other rules: its moves end in"),
        ({"deal": None}, "either `deal` or `start`"),
        ({"deal": {"key": "xyz", "episode": 0}}, "deal.key"),
        ({"names": ["one"]}, "one for each of the 2 seats"),
    ],
)
def test_a_record_that_does_not_fit_is_refused_with_the_reason(change, reason):
    saved = Replay.of(jpenv.game("parts").start(0)).to_dict()
    with pytest.raises(FileError, match=reason):
        Replay.from_dict(saved | change)


@pytest.mark.parametrize(
    ("content", "reason"), [(None, "cannot be read"), (b"\xff{", "not UTF-8"), (b"[1]", "no replay")]
)
def test_a_file_that_is_no_record_is_refused(tmp_path, content, reason):
    if content is not None:
        (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(FileError, match=f"a.json: .*{reason}"):
        Replay.load(tmp_path / "a.json")


@pytest.mark.parametrize("name", ["parts", "world"])
def test_records_of_format_1_load_for_ever(name):
    """Never write these files again. If this fails, users' replays have broken too."""
    saved = json.loads((SAMPLES / f"{name}-v0.json").read_text())
    replay = Replay.load(SAMPLES / f"{name}-v0.json")
    assert replay.end.terminated and replay.end.scores().tolist() == saved["ending"]["scores"]


def frames_of(page):
    """Each position's markup, in all of its layouts."""
    data = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])
    return [
        "".join("".join(data["elements"][a:b]) for runs in frame["layouts"] for a, b in runs)
        for frame in data["frames"]
    ]


def test_the_page_holds_every_picture_and_only_text_from_names(tmp_path):
    replay = short(jpenv.game("parts", components=with_markup("parts")), names=[MARKUP, "b\0"], note=MARKUP)
    replay.save(tmp_path / "a.html", seat=1)
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    frames = frames_of(page)
    assert len(set(frames)) == 5 and all("as seat 1 sees it" in frame for frame in frames)
    assert "<img" not in page + "".join(frames) and page.count("</script>") == 2
    assert set(re.findall(r"https?://[\w.]+", page)) == {"http://www.w3.org"}
    assert "<script" not in replay._repr_html_()


def test_the_gif_has_a_frame_for_each_position(game, tmp_path):
    short(game, moves=2).save(tmp_path / "a.gif", scale=0.4)
    with Image.open(tmp_path / "a.gif") as film:
        assert (film.n_frames, film.width) == (3, 512)


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["replay", *map(str, arguments)])
    return stop.value.code, "".join(capsys.readouterr())


def test_the_command_prints_every_move(game, tmp_path, capsys):
    replay = Replay.of(played(game))
    replay.save(tmp_path / "a.json")
    code, printed = run(capsys, tmp_path / "a.json", "--seat", 1)
    assert code == 0 and replay.end.render(1) in printed
    assert len(re.findall(r"^ *\d+\. Seat \d: ", printed, re.MULTILINE)) == len(replay.actions)


def test_the_command_overwrites_nothing_unasked(tmp_path, capsys):
    record = tmp_path / "a.json"
    page = tmp_path / "a.html"
    short(jpenv.game("parts"), moves=1).save(record)
    page.write_text("mine")
    for arguments, reason in [
        (("--out", page), "--force"),
        (("--out", record, "--force"), "being read"),
        (("--out", tmp_path / "a.mp4"), ".json, .html or .gif"),
        (("--out", tmp_path / "b.json", "--seat", 0), "whole game"),
        (("--seat", 2), "from 0 to 1"),
        (("--game", 0), "leave out --game"),
    ]:
        code, printed = run(capsys, record, *arguments)
        assert code == 2 and reason in printed
    assert page.read_text() == "mine"
    assert run(capsys, record, "--out", page, "--force")[0] == 0 and len(frames_of(page.read_text())) == 2


def test_the_command_opens_a_game_of_a_result(tmp_path, capsys):
    result = jpenv_agents.evaluate(jpenv.game("parts", components="mini"), ["random", "random"], games=4)
    result.save(tmp_path / "result.json")
    assert "--game 0" in run(capsys, tmp_path / "result.json")[1]
    assert run(capsys, tmp_path / "result.json", "--game", 3, "--out", tmp_path / "a.json")[0] == 0
    assert Replay.load(tmp_path / "a.json") == result.replay(3) != result.replay(0)
