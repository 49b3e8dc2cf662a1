import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import jpenv
from jpenv.drawing import style
from jpenv.drawing.artist import artist_of

from .games import BUILT_IN, MARKUP, samples, with_markup

SVG = "{http://www.w3.org/2000/svg}"


def words(picture):
    return [
        each.text for each in ElementTree.fromstring(picture.svg()).iter() if each.text and each.text.strip()
    ]


@pytest.mark.parametrize("title", [*BUILT_IN, "lavish parts"])
def test_a_seat_sees_nothing_hidden(title):
    revealing = 0
    for number, position in enumerate(samples(title)[1:5]):
        seat = number % position.game.players
        twin = position.resample(seat, number)
        seen = position.picture(seat).svg()
        assert twin.picture(seat).svg() == seen
        assert position.view(seat, number)._repr_svg_() == seen
        revealing += twin._repr_svg_() != position._repr_svg_()
    assert revealing


def test_a_peeked_tile_shows_to_its_seat_alone():
    state = {"tiles": {"0": "plant", "1": "Triceratops 2", "2": "plant"}, "face_down": [1]}
    state |= {"played_items": ["Ground Radar"], "players": [{"peeked": [1]}, {}]}
    position = jpenv.Position.from_dict(
        {"game": "parts", "options": {"components": "mini", "items": 1}, "state": state}
    )
    assert any(
        re.fullmatch("Tile 1: Triceratops 2, .*face down", each) for each in words(position.picture(0))
    )
    assert "Tile 1: face down" in words(position.picture(1))


@pytest.mark.parametrize(("name", "action"), [("parts", "crack 21-22"), ("world", "place on dig site")])
def test_the_last_move_is_named_and_marked(name, action):
    position = jpenv.game(name).start(0)
    assert style.LAST_MOVE not in position.picture().svg()
    position.apply(action)
    assert f"Seat 0: {action}" in words(position.picture())
    # Once under the words, and once on the board.
    assert position.picture().svg().count(style.LAST_MOVE) == 2


def test_a_move_that_names_nothing_is_marked_where_its_marker_stood():
    position = jpenv.game("world", players=2).start(0)
    for action in ("place on main street", "place on dig site", "keep hammond", "shop"):
        position.apply(action)
    assert position.picture().svg().count(style.LAST_MOVE) == 2


def test_a_pens_chance_is_that_of_its_highest_defence():
    content = jpenv.game("world").components.model_dump(mode="json")
    for tile in content["dinosaurs"]:
        tile["defence"] = 11 if tile["name"]["value"] == "Velociraptor" else 4
    content["employees"][0]["defence"] = 3
    state = {
        "phase": "act",
        "markers": ["Enclosure E", "dig site"],
        "top_row": ["Velociraptor", "Raptor Baby"],
    }
    state["employees"] = ["Director", "Mascot"]
    options = {"players": 2, "components": content, "employees": "random"}
    position = jpenv.Position.from_dict({"game": "world", "options": options, "state": state})
    position.apply("pen Velociraptor")
    guide = artist_of(position, 0).guide(position, 0)
    # Three dice reach 11 half of the time.
    assert guide.details(position.game.action_id("pen Raptor Baby")) == "defence 11+, 50%"


def test_a_chisel_shows_its_seat_without_colour():
    position = jpenv.game("parts", players=2).start(0)
    before = words(position.picture()).count("0")
    position.apply(position.legal_actions()[0])
    assert words(position.picture()).count("0") == before + 1


@pytest.mark.parametrize("name", ["parts", "world"])
def test_names_stay_text(name):
    position = jpenv.game(name, components=with_markup(name)).start(0)
    picture = position.picture()
    tags = {each.tag.removeprefix(SVG) for each in ElementTree.fromstring(picture.svg()).iter()}
    assert tags <= {"svg", "defs", "g", "use", "polygon", "polyline", "rect", "text", "title"}
    assert any("<img" in each for each in words(picture))
    assert MARKUP not in picture.svg()
    assert picture.array(0.25).std() > 10


@pytest.mark.parametrize(("title", "height"), [("parts for 2", 800), ("world for 6", 832)])
def test_pixels_have_one_size_and_follow_the_game(title, height):
    first, last = (position.picture().array() for position in (samples(title)[0], samples(title)[-1]))
    assert first.shape == last.shape == (height, 1280, 3)
    assert first.dtype == np.uint8 and first.flags.writeable
    assert (first != last).any(axis=2).mean() > 0.02
    for colour, _ in style.SEATS[:2]:
        assert (first == tuple(bytes.fromhex(colour[1:]))).all(axis=2).any()


@pytest.mark.parametrize("title", ["largest parts", "largest world"])
def test_the_smallest_shapes_can_be_painted(title):
    assert samples(title)[3].picture().array(0.1).shape[1] == 128


def test_saving(tmp_path):
    picture = jpenv.game("parts", components="mini").start(0).picture()
    picture.save(tmp_path / "a.svg")
    picture.save(tmp_path / "a.PNG", scale=0.5)
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == picture.svg() == picture._repr_svg_()
    assert np.array_equal(Image.open(tmp_path / "a.PNG"), picture.array(0.5))
    with pytest.raises(jpenv.OptionError, match=r"\.svg or \.png"):
        picture.save(tmp_path / "a.pdf")
    for scale in (0, 100, "2", float("nan")):
        with pytest.raises(jpenv.OptionError, match="from 0.1 to 4"):
            picture.array(scale)
    with pytest.raises(jpenv.OptionError, match="from 0 to 1"):
        jpenv.game("parts", players=2).start(0).picture(2)


def test_only_those_who_draw_load_the_drawing():
    code = (
        "import sys, jpenv, jpenv_agents.cli.play, jpenv_agents.cli.recorded;"
        "jpenv.game('parts'); jpenv.game('world');"
        "print([name for name in sys.modules if name == 'PIL' or '.drawing' in name])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
