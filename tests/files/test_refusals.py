"""A refusal gives the file, the place and what would be valid."""

import json

import pytest

import jpenv
from jpenv.files import reading
from jpenv_agents import Result
from tests.evaluation.helpers import refusal, succeed
from tests.frozen.formats import RESULT, WRITTEN, with_component_files

MISTAKES = [
    ("parts components", "chisels:", "chisles:", "unknown key 'chisles' (did you mean 'chisels'?)"),
    (
        "parts components",
        "amber: 6",
        "amber: 6\nAmber: 7",
        "the key 'Amber' is repeated",
    ),
    ("parts components", "rings: 1", "rings: 1\nrock chance: 0", "the key 'rock_chance' is repeated"),
    (
        "parts components",
        "points: 4",
        "points: 400",
        "skeletons[1].points.value: 400 is not valid; give a whole",
    ),
    (
        "parts components",
        "effect: peek",
        "effect: peak",
        "items[4].value.effect: unknown value 'peak' (did you",
    ),
    ("parts components", "Petit musée", "2024", "name: 2024 is not valid; give a name of 1 to 60 printable"),
    ("world components", "  building_spaces", "\tbuilding_spaces", "line 9: not valid YAML: found character"),
    (
        "world components",
        "kind: bonus",
        "Kind: bonsu",
        "developments[0].effects[0].value: unknown effect 'bonsu'",
    ),
    (
        "world components",
        "level: 2",
        "levle: 2",
        "condition.value: unknown key 'levle' (did you mean 'level'?)",
    ),
    ("world components", "[Baryonyx,", "[Barionyx,", "'Barionyx' (did you mean 'Baryonyx'?)"),
    ("config", "game: world", "game: wrold", "game: unknown game 'wrold' (did you mean 'world'?)"),
    ("config", "gamma: 0.99", "gamma: 1.5", "gamma: input should be less than or equal to 1, not 1.5"),
    ("config", "gamma: 0.99", "gamma: 0,99", "gamma: input should be a valid number"),
    ("config", "minutes: 1.5", "minutes: 1:30", "minutes: input should be a valid number"),
    ("config", "seed: 7", "seed: 7\nbatch-size: 64", "the key 'batch_size' is repeated"),
    ("config", "  errata", "  max rounds: 9\n  errata", "options: the key 'max_rounds' is repeated"),
    ("config", "easy, hard", "easy, hrad", "unknown mission 'hrad' (did you mean 'hard'?)"),
    ("config", "world-components", "absent", "absent.yaml: cannot be read"),
    ("config", "format: 1", "format: 2", "format: 2 is not valid; this jpenv reads 1"),
    ("suite", "games: 6", "gmes: 6", "cells[1]: unknown key 'gmes' (did you mean 'games'?)"),
    ("suite", "greedy-v0", "greddy", "cells[0]: unknown agent 'greddy' (did you mean 'greedy'?)"),
    ("suite", "games: 6", "games: 1e8", "cells: give at most 100,000,000 games in all"),
    ("suite", "format: 1", "format: 2", "format: 2 is not valid; this jpenv reads 1"),
    ("parts position", '"turn":', '"turn": 0, "Turn":', "state: the key 'Turn' is repeated"),
    (
        "parts position",
        '"2": "bone pile"',
        '"2": "bone pil"',
        "tiles.2: unknown piece 'bone pil' (did you mean",
    ),
    ("parts position", '"format": 1', '"format": 2', "format: 2 is not valid; this jpenv reads 1"),
    ("parts position", '"format": 1,', '"format": 1', "line 3, column 2: not valid JSON"),
    ("world position", '"place on ', '"plaice on ', "history[0]: unknown action 'plaice on "),
    (
        "world position",
        '"phase": "act"',
        '"phase": "akt"',
        "state: phase: unknown value 'akt' (did you mean 'act'?)",
    ),
    ("parts replay", '"names"', '"nmes"', "unknown key 'nmes' (did you mean 'names'?)"),
    ("world replay", '"components": "standard"', '"Components": "a.yaml"', "it opens no file"),
]


@pytest.mark.parametrize(("name", "old", "new", "message"), MISTAKES)
def test_a_mistake_is_located(name, old, new, message, tmp_path):
    sample, read = WRITTEN[name]
    path = with_component_files(tmp_path) / f"mine{sample.suffix}"
    path.write_text(sample.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    with pytest.raises(jpenv.InputError) as refused:
        read(path)
    assert str(refused.value).startswith(str(path)) and message in str(refused.value)


def doubling(line):
    return "a0: &a0 {x: 1}\n" + "".join(
        f"a{n + 1}: &a{n + 1} {line.replace('#', str(n))}\n" for n in range(35)
    )


BEYOND = {
    "bytes": (lambda: b" " * 2**24 + b"{}", "larger than the limit of 16 MB"),
    "YAML bytes": (lambda: b"a: " + b"1" * 2**18, "larger than the limit of 256 KB"),
    "JSON values": (lambda: b'{"a": [' + b"0," * 10**6 + b"0]}", "more than 1,000,000 values"),
    "YAML depth": (lambda: b"a: " + b"[" * 100_000, "nested more than 40 deep"),
    "JSON depth": (lambda: b'{"a":' * 41 + b"0" + b"}" * 41, "nested more than 40 deep"),
    "JSON past Python's depth": (lambda: b'{"a":' + b"[" * 500_000, "nested more than 40 deep"),
    "depth by aliases": (lambda: doubling("[[*a#]]").encode(), "nested more than 40 deep"),
    "doubling aliases": (lambda: doubling("[*a#, *a#]").encode(), "more than 100,000 values"),
    "doubling merges": (lambda: doubling("{<<: [*a#, *a#]}").encode(), "more than 100,000 values"),
    "an alias to itself": (lambda: b"a: &a [*a]", "more than 100,000 values"),
    "a long word of digits": (lambda: b"game: " + b"1" * 200_000 + b"x\nstate: {}", "unknown game"),
    "code": (lambda: b"a: !!python/object/apply:print [1]", "line 1: not valid YAML"),
    "a legacy encoding": (lambda: "a: 1\nb: musée".encode("cp1252"), "line 2 is not UTF-8 text"),
    "nothing": (lambda: b"\n", "it is empty"),
}


@pytest.mark.parametrize("case", BEYOND)
def test_what_is_beyond_the_limits_is_refused(case, tmp_path):
    content, message = BEYOND[case]
    (tmp_path / "a.yaml").write_bytes(content())
    with pytest.raises(jpenv.PositionError, match=f"a.yaml.*{message}"):
        jpenv.Position.load(tmp_path / "a.yaml")


def test_what_is_just_within_the_depth_is_read(tmp_path):
    for text in ('{"a":' * 40 + "0" + "}" * 40, "{a: " * 39 + "0" + "}" * 39):
        (tmp_path / "a.yaml").write_text(text)
        assert list(reading.read_mapping(tmp_path / "a.yaml", ValueError)) == ["a"]


def test_a_result_may_be_larger_than_the_limit(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(reading, "MOST_JSON_BYTES", 100)
    resorted = tmp_path / "sorted.json"
    resorted.write_text(json.dumps(json.loads(RESULT.read_text()), sort_keys=True), encoding="utf-16")
    for path in (RESULT, RESULT.with_suffix(".json.journal"), resorted):
        assert "choose one, as in --game 0" in refusal([path], capsys, "replay")
        succeed(path, "--game", 1, "--out", tmp_path / "a.json", "--force", command="replay")
        assert json.loads((tmp_path / "a.json").read_text()) == Result.load(RESULT).replay(1).to_dict()
