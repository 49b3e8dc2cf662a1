"""Nothing overlaps, and nothing is cut off."""

from itertools import combinations

import pytest

import jpenv
from jpenv.drawing.artist import artist_of
from jpenv.drawing.geometry import Box, bounds, grid
from jpenv.drawing.lettering import CAPITAL, fitted, width_of
from jpenv.drawing.scene import Path, Rectangle, Text

from .games import BUILT_IN, GAMES, samples


def extent(shape):
    if isinstance(shape, Text):
        return Box(shape.x, shape.y - shape.size * CAPITAL / 2, shape.width, shape.size * CAPITAL)
    if isinstance(shape, Path):
        return bounds(shape.points)
    if isinstance(shape, Rectangle):
        return shape.box
    return Box(shape.x, shape.y, shape.figure.width * shape.scale, shape.figure.height * shape.scale)


def overlap(one, other):
    return one.x < other.right and other.x < one.right and one.y < other.bottom and other.y < one.bottom


def colliding_texts(scene):
    texts = sorted((extent(each), each.text) for each in scene.shapes if isinstance(each, Text))
    for index, (box, text) in enumerate(texts):
        for other_box, other in texts[index + 1 :]:
            if other_box.x >= box.right:
                break
            if overlap(box, other_box):
                yield text, other


@pytest.mark.parametrize("title", GAMES)
def test_everything_fits(title):
    for number, position in enumerate(samples(title)):
        seat = position.seat if number % 2 else None
        scene = artist_of(position, seat, ["heuristic"] * position.game.players).scene()
        boxes = [extent(shape) for shape in scene.shapes]
        assert all(
            0 <= box.x <= box.right <= scene.width and 0 <= box.y <= box.bottom <= scene.height
            for box in boxes
        )
        assert list(colliding_texts(scene)) == []
        if title in BUILT_IN:
            assert [each.text for each in scene.shapes if isinstance(each, Text) and "…" in each.text] == []


def test_every_card_of_the_standard_world_is_written_out_in_full():
    cards = jpenv.game("world").components
    for number, danger in enumerate(cards.danger_cards):
        name = danger.name.value
        state = {"continuous": name} if danger.neutralise else {"danger_deck": {"known": [name]}}
        state["buildings"] = [each.name.value for each in cards.buildings[number::4][:4]]
        state["developments"] = [[each.name.value] for each in cards.developments[number::3]][:6]
        state["developments"] += [[]] * (6 - len(state["developments"]))
        position = jpenv.Position.from_dict({"game": "world", "options": {"players": 6}, "state": state})
        scene = artist_of(position, None).scene()
        assert [each.text for each in scene.shapes if isinstance(each, Text) and "…" in each.text] == []
        assert list(colliding_texts(scene)) == []


@pytest.mark.parametrize("title", GAMES)
def test_legal_moves_can_be_clicked_on_the_board(title):
    for position in samples(title):
        legal = {position.game.action_name(action) for action in position.legal_actions()}
        spots = [spot for spot in artist_of(position, position.seat).scene().spots if spot.action in legal]
        buttons = legal - {spot.action for spot in spots}
        assert {action.split()[0] for action in buttons} <= {"end", "complete", "pass", "accept", "refuse"}
        middles = [Box(*extent(spot.shape).centre, 0, 0) for spot in spots]
        for (_, middle), (later, _) in combinations(zip(spots, middles, strict=True), 2):
            assert not overlap(middle, extent(later.shape))


@pytest.mark.parametrize("count", [1, 2, 7, 24, 60])
def test_a_grid_stays_in_its_box(count):
    box = Box(10, 20, 300, 90)
    cells = grid(box, count, 70, 80)
    assert len(cells) == count
    assert all(cell.right <= box.right + 1e-9 and cell.bottom <= box.bottom + 1e-9 for cell in cells)
    assert not any(overlap(*pair) for pair in combinations(cells, 2))


@pytest.mark.parametrize("text", ["Rex", "W" * 60, "ティラノサウルス" * 3, "a\nb"])
def test_text_is_fitted_to_its_room(text):
    words, size = fitted(text, 12, True, 50)
    assert words.isprintable() and words[0] == text[0]
    assert width_of(words, size, True) <= 50.01
