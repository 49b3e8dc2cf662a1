"""However a file was typed or saved, it gives what the clean one gives."""

import csv
import json
import unicodedata

import pytest
import yaml

import jpenv
from jpenv_agents import Result
from jpenv_agents.training.runs.recipes import read_config
from tests.frozen.formats import RESULT, SAMPLES, WRITTEN, content_of, with_component_files

# These keep their letter case.
FREE_TEXT = {"name", "names", "line_ups", "note", "out", "components", "opponents", "yardsticks", "others"}


def changed(data, key=None, text=None, number=None, within=None):
    """With these functions applied to all keys, all strings and all numbers."""
    if isinstance(data, dict):
        return {
            (key or str)(name): changed(value, key, text, number, name if within not in FREE_TEXT else within)
            for name, value in data.items()
        }
    if isinstance(data, list):
        return [changed(item, key, text, number, within) for item in data]
    if isinstance(data, str):
        return text(data, within) if text else data
    return number(data) if number and data is not None else data


def as_yaml(data):
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True)


SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF and trailing blanks": lambda text: text.replace("\n", " \t\r\n").encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "tabs after colons": lambda text: text.replace(": ", ":\t").encode(),
}
TYPED = {
    "keys in other case": {"key": lambda key: f" {key.title()} "},
    "keys with spaces": {"key": lambda key: key.replace("_", " ")},
    "names in capitals": {"text": lambda text, within: text if within in FREE_TEXT else text.upper()},
    "stray spaces": {"text": lambda text, within: text if within == "note" else f" {text}  "},
    "quoted numbers": {"number": lambda number: f" {number}"},
    "numbers with a point": {"number": lambda number: number if isinstance(number, bool) else float(number)},
}


@pytest.fixture(params=WRITTEN)
def sample(request):
    return WRITTEN[request.param]


def test_however_it_was_saved(sample, tmp_path):
    path, read = sample
    clean = read(path)
    copy = with_component_files(tmp_path) / f"é (2){path.suffix.upper()}"
    for form, save in SAVED.items():
        copy.write_bytes(save(path.read_text(encoding="utf-8")))
        assert read(copy) == clean, form


def test_however_it_was_typed(sample, tmp_path):
    path, read = sample
    clean = read(path)
    copy = with_component_files(tmp_path) / "typed.json"
    for form, changes in TYPED.items():
        copy.write_text(json.dumps(changed(content_of(path), **changes)))
        assert read(copy) == clean, form


def test_yaml_serves_for_json_even_when_copied_from_a_web_page(sample, tmp_path):
    path, read = sample
    copy = with_component_files(tmp_path) / "copied.yml"
    copy.write_text(as_yaml(content_of(path)).replace(" ", "\N{NO-BREAK SPACE}"), encoding="utf-8")
    assert read(copy) == read(path)


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("learning_rate: 3e-4", "learning_rate", 0.0003),
        ("steps: 2e6", "steps", 2_000_000),
        ("steps: 2_000_000", "steps", 2_000_000),
        ("seed: 010", "seed", 10),
        ("seed: '9007199254740993'", "seed", 2**53 + 1),
        ("out: 2024-05-01", "out", "2024-05-01"),
        ("out: no", "out", "no"),
        ("device: CPU", "device", "cpu"),
        ("yardsticks: random", "eval_opponents", ("random",)),
        ("yardsticks:", "eval_opponents", ()),
        ("options:", "options", {"max_turns": 150}),
        ("opponents: &them [random]\nyardsticks: *them", "eval_opponents", ("random",)),
    ],
)
def test_values_mean_what_they_look_like(line, key, value, tmp_path):
    (tmp_path / "a.yaml").write_text(f"game: Parts\n{line}\n")
    assert getattr(read_config(tmp_path / "a.yaml", {}), key) == value


def test_yes_and_no_are_flags_only_where_a_flag_is_wanted(tmp_path):
    text = (SAMPLES / "world-components.yaml").read_text(encoding="utf-8")
    (tmp_path / "a.yaml").write_text(text.replace("true", "no").replace("Nord", "No"), encoding="utf-8")
    components = jpenv.game("world", components=tmp_path / "a.yaml").components
    assert components.buildings[1].single_use.value is False and components.board.enclosures[0].name == "No"


def test_a_component_file_may_refer_to_its_own_names_in_other_case():
    content = content_of(SAMPLES / "world-components.yaml")
    clean = jpenv.game("world", components=content, mission="hard")
    content["line_ups"][2] = ["DIRECTOR", "vet", " Ranger", "builder"]
    content["danger_cards"][1]["effects"][0]["names"] = ["baryonyx", "ÉORAPTOR"]
    typed = jpenv.game("world", components=content, mission=" Hard")
    assert typed.ruleset.data.tobytes() == clean.ruleset.data.tobytes()


def test_names_that_differ_only_in_a_hyphen_can_be_saved_and_loaded(tmp_path):
    content = content_of(SAMPLES / "world-components.yaml")
    content["board"]["enclosures"][:2] = [{"name": "A-1", "pens": 1}, {"name": "A 1", "pens": 2}]
    position = jpenv.game("world", components=content).start(0)
    position.save(tmp_path / "a.json")
    assert jpenv.Position.load(tmp_path / "a.json").to_dict() == position.to_dict()


def test_a_row_of_a_results_csv_gives_its_game_again(tmp_path):
    result = Result.load(RESULT)
    result.save(tmp_path / "a.csv")
    row = next(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    game = result.replay(0)
    again = jpenv.Replay.from_deal(
        game.game, int(row["deal_key"], 16), map(int, row["actions"].split()), game.names
    )
    assert again == game
