import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import jpenv
from jpenv import FileError, OptionError
from jpenv_agents import Result, evaluate

from .helpers import games_of, mini, refusal, succeed
from .players import Faulty

pytestmark = pytest.mark.filterwarnings("ignore:.* forfeited")

SAMPLES = Path(__file__).with_name("samples")
NAMES = ["<b>x</b>", "=1+1", "[red]\x1b[2J\udc80"]


@pytest.fixture(scope="module")
def result():
    return evaluate(mini(), dict(zip(NAMES, ["greedy", "random", Faulty()], strict=True)), games=20, seed=5)


def test_a_saved_result_loads_with_the_same_games_and_findings(result, tmp_path):
    result.save(tmp_path / "result.json")
    loaded = Result.load(tmp_path / "result.json")
    data = json.loads((tmp_path / "result.json").read_text())
    assert list(loaded.records()) == list(result.records()) and str(loaded) == str(result)
    assert {**loaded.to_dict(), "chunks": data["chunks"]} == data
    assert [each["name"] for each in data["agents"]] == NAMES
    assert data["plan"]["seed"] == 5 and data["versions"]["jpenv"] == jpenv.__version__
    assert data["plan"]["settings"][0]["options"] == mini().options


def test_a_csv_row_is_enough_to_play_its_game_again_and_holds_no_formula(result, tmp_path):
    result.save(tmp_path / "games.csv")
    with (tmp_path / "games.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 60 and (rows[0]["agent_0"], rows[0]["agent_1"]) == ("<b>x</b>", "'=1+1")
    assert not any(value.startswith(("=", "+", "-", "@")) for row in rows for value in row.values())
    row = rows[7]
    key = np.array([int(row["deal_key"], 16)], np.uint64).astype(np.int64).item()
    game = jpenv.game(row["game"], **json.loads(row["options"]))
    end = jpenv.Replay.from_deal(game, key, list(map(int, row["actions"].split()))).end
    assert end.done and end.scores().tolist() == [float(row["score_0"]), float(row["score_1"])]
    assert sum("boom" in row["forfeit_cause"] for row in rows) == 20


def test_the_page_stands_alone_and_keeps_names_and_errors_as_text(result, tmp_path):
    tags = set()
    attributes = set()
    texts = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.add(tag)
            attributes.update(name for name, _ in attrs)

        def handle_data(self, data):
            texts.append(data)

    result.save(tmp_path / "report.html")
    Reader().feed((tmp_path / "report.html").read_text("utf-8"))
    assert {"svg", "circle", "table"} <= tags and not tags & {"b", "i", "script", "link", "img"}
    assert not attributes & {"src", "href"}
    assert {"<b>x</b>", "=1+1", "Ratings", "Head to head", result.plan.settings[0].components_hash} <= set(
        texts
    )
    assert any("<i>boom</i>" in text for text in texts)


def test_names_cannot_steer_the_terminal(result):
    assert "[red]\\x1b[2J\\udc80" in str(result) and "\x1b" not in str(result)


def test_saving_overwrites_nothing_unasked(result, tmp_path):
    (tmp_path / "a.csv").write_text("mine")
    with pytest.raises(FileError, match="exists already"):
        result.save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "mine"
    result.save(tmp_path / "a.csv", overwrite=True)
    assert (tmp_path / "a.csv").read_text().startswith("number,")
    with pytest.raises(OptionError, match=".json, .csv, .html, .md, .tex or .pdf"):
        result.save(tmp_path / "a.xlsx")


@pytest.mark.parametrize("number", [-1, 60, "3", 1.0])
def test_only_a_played_game_can_be_replayed(result, number):
    with pytest.raises(OptionError, match="0 to 59|whole number"):
        result.replay(number)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.update(format=2), "upgrade jpenv"),
        (lambda data: data.pop("plan"), "no result"),
        (lambda data: data["plan"]["cells"][0].update(seats=[0, 9]), "not listed"),
        (lambda data: data["chunks"].append(data["chunks"][0]), "twice"),
        (lambda data: data["chunks"][0]["wins"].pop(), "shape"),
        (lambda data: data["chunks"][0].update(first=1), "no chunk starts"),
        (lambda data: data["chunks"][0].update(actions="AAAA"), "damaged"),
        (lambda data: data["chunks"][0].pop("scores"), "'scores' is missing"),
        (lambda data: data["plan"]["settings"][0].update(fingerprint="0"), "fingerprint"),
    ],
)
def test_a_damaged_result_is_refused(result, tmp_path, damage, message):
    result.save(tmp_path / "result.json")
    data = json.loads((tmp_path / "result.json").read_text())
    damage(data)
    (tmp_path / "result.json").write_text(json.dumps(data))
    with pytest.raises(FileError, match=message):
        Result.load(tmp_path / "result.json").replay(0)


def test_the_first_format_loads_for_ever():
    """Never write these samples again."""
    saved = json.loads((SAMPLES / "result-1.json").read_text())
    loaded = Result.load(SAMPLES / "result-1.json")
    for was, now in zip(saved["agents"], loaded.to_dict()["agents"], strict=True):
        assert was.keys() <= now.keys()
        assert all(now[key] == pytest.approx(was[key]) for key in ("name", "games", "win_rate", "interval"))
    for record in loaded.records():
        assert loaded.replay(record.number).end.scores().tolist() == record.scores
    assert games_of(Result.load(SAMPLES / "result-1.json.journal")) == games_of(loaded)


def test_the_command_writes_every_form_and_keeps_an_earlier_result(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    succeed("parts", "greedy", "random", "--players", 3, "--games", 4, "--json", "out/r.json")
    first = Path("out/r.json").read_text()
    agent = json.loads(first)["agents"][0]
    assert (agent["name"], agent["games"], agent["win_rate"], agent["interval"][1]) == ("greedy", 6, 1, 1)
    assert "100.0%" in capsys.readouterr().out
    succeed("world", "random", "--games", 2, "--json", "out/r.json", "--csv", "out/r.csv")
    assert "out/r.old-1.json" in capsys.readouterr().err and Path("out/r.old-1.json").read_text() == first
    succeed("--load", "out/r.json", "--html", "out/r.html")
    assert "Jurassic World" in Path("out/r.html").read_text("utf-8")
    assert {each.name for each in Path("out").iterdir()} == {"r.json", "r.old-1.json", "r.csv", "r.html"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chess greedy random", "unknown game 'chess'"),
        ("parts greedy random --mission hard", "unknown key 'mission'"),
        ("parts greedy random --quick", "only a suite"),
        ("parts greedy random --resume", "give the same --json"),
        ("parts greedy random --json .", "is a folder"),
        ("parts greedy random --json file/a.json", "cannot be written"),
        ("parts greedy random --json a --csv a", "a file of their own"),
        ("parts greedy random?x=1 --json a.json", "unknown option 'x'"),
        ("--suite parts-ladder greedy --games 4", "leave out --games"),
        ("--suite parts-ladder world greedy", "plays parts-v0, not world"),
        ("--suite ladder greedy", "valid: parts-ladder, "),
        ("--load file", "no JSON result"),
        ("--load missing.json", "cannot be read"),
        ("--games 3", "give a game and agents"),
    ],
)
def test_the_command_refuses_bad_input_and_leaves_nothing_behind(
    arguments, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    Path("file").write_text("text")
    assert message in refusal(arguments.split(), capsys)
    assert [each.name for each in tmp_path.iterdir()] == ["file"]
