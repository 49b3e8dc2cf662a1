"""Each error names the cause and what would be valid."""

from pathlib import Path

import pytest
import yaml

import jpenv
import jpenv_agents
from jpenv.errors import how_to_install
from tests.games import each_game

PARTS = Path(jpenv.__file__).parent / "parts" / "sets" / "standard.yaml"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("prats", {}, "unknown game 'prats' .did you mean 'parts'.*valid: parts, world"),
        ("parts-v1", {}, "unknown game 'parts-v1'"),
        ("parts", {"player": 3}, "unknown key 'player' .did you mean 'players'"),
        ("parts", {"players": 5}, "players: 5 is not valid; give a whole number from 2 to 4"),
        ("parts", {"players": True}, "players: True is not valid"),
        ("parts", {"players": 2.5}, "players: 2.5 is not valid"),
        ("world", {"players": 7}, "players: 7 is not valid; give a whole number from 2 to 6"),
        ("parts", {"hands": "conceled"}, "hands: unknown value 'conceled' .did you mean 'concealed'"),
        ("parts", {"observation": "flta"}, "unknown observation 'flta' .did you mean 'flat'"),
        ("parts", {"reward": "progress"}, "unknown reward 'progress'.*valid: outcome, score"),
    ],
)
def test_bad_options(name, options, message):
    jpenv.game(name if name in ("parts", "world") else "parts", players=2)
    for build in (jpenv.game, jpenv.env, jpenv.batch):
        with pytest.raises(jpenv.OptionError, match=message):
            build(name, **options)


@each_game
@pytest.mark.parametrize("action", [-1, 10**30, 1.0, None, True, "jump", [0]])
def test_what_is_no_action(name, action):
    position = jpenv.game(name).start(0)
    before = position.to_dict()
    with pytest.raises(jpenv.IllegalActionError, match="give a whole number from 0|unknown action 'jump'"):
        position.apply(action)
    assert position.to_dict() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"plants": 8}, "45 cells|44 tiles"),
        ({"chisels": 200}, "chisels.value: 200 is not valid; give a whole number from 3 to 30"),
        ({"chisles": 12}, "unknown key 'chisles' .did you mean 'chisels'"),
        ({"game": "world"}, "these components are for 'world'"),
        ({"format": 2}, "format: 2 is not valid; this jpenv reads 1"),
        ({"items": [{"name": "Magnet", "effect": "steal"}]}, "items.0..value.effect: unknown value 'steal'"),
    ],
)
def test_broken_component_files(tmp_path, change, message):
    path = tmp_path / "mine.yaml"
    path.write_text(yaml.safe_dump({**yaml.safe_load(PARTS.read_text()), **change}))
    with pytest.raises(jpenv.ComponentError, match=f"mine.yaml: .*({message})"):
        jpenv.game("parts", components=path)


def test_an_edited_component_file_is_read_again(tmp_path):
    path = tmp_path / "mine.yaml"
    for chisels in (12, 9):
        path.write_text(yaml.safe_dump({**yaml.safe_load(PARTS.read_text()), "chisels": chisels}))
        game = jpenv.game("parts", components=str(path))
        assert game.components.chisels.value == chisels
        assert (game == jpenv.game("parts")) == (chisels == 12)


def test_a_game_cannot_be_changed():
    game = jpenv.game("parts")
    game.options["players"] = 4
    with pytest.raises(AttributeError, match="immutable"):
        game.players = 4
    assert jpenv.game("parts").options["players"] == game.players == 2


def test_advice_for_an_extra_names_its_packages_and_not_this_one():
    assert how_to_install("onnx") == 'run: pip install "onnxruntime>=1.18"'


def test_an_unknown_agent_is_offered_only_the_names_of_its_game():
    for refused in (
        lambda: jpenv_agents.load("nobody", "parts"),
        lambda: jpenv_agents.evaluate("parts", ["nobody"] * 2),
    ):
        with pytest.raises(jpenv.OptionError, match="heuristic") as raised:
            refused()
        assert "maverick" not in str(raised.value)
