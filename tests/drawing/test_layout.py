"""Nothing overlaps, and nothing is cut off."""

import random
from itertools import combinations

import pytest

import jpenv
from jpenv.drawing.artist import artist_of
from jpenv.drawing.pictures import BADGE_RADIUS, badge_places, pieces_of
from jpenv.drawing.scene import CAPITAL, Box, Path, Rectangle, Text, around, bounds, fitted, grid, width_of

from .games import BUILT_IN, GAMES, samples


def extent(shape):
    if isinstance(shape, Text):
        return Box(shape.x, shape.y - shape.size * CAPITAL / 2, shape.width, shape.size * CAPITAL)
    if isinstance(shape, Path):
        return bounds(shape.points)
    if isinstance(shape, Rectangle):
        return shape.box
    return Box(shape.x, shape.y, shape.figure.width * shape.scale, shape.figure.height * shape.scale)


def colliding_texts(scene):
    texts = sorted((extent(each), each.text) for each in scene.shapes if isinstance(each, Text))
    for index, (box, text) in enumerate(texts):
        for other_box, other in texts[index + 1 :]:
            if other_box.x >= box.right:
                break
            if box.meets(other_box):
                yield text, other


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("title", GAMES)
def test_everything_fits(title, narrow):
    for number, position in enumerate(samples(title)):
        seat = position.seat if number % 2 else None
        artist = artist_of(position, seat, ["heuristic"] * position.game.players)
        scene = artist.table_scene(narrow) if narrow else artist.scene()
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


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("title", GAMES)
def test_legal_moves_can_be_clicked_on_the_board(title, narrow):
    for position in samples(title):
        legal = {position.game.action_name(action) for action in position.legal_actions()}
        scene = artist_of(position, position.seat).table_scene(narrow)
        pieces = pieces_of(scene)
        offered = [piece for piece in pieces if legal & {*piece.actions}]
        buttons = legal - {action for piece in offered for action in piece.actions}
        assert {action.split()[0] for action in buttons} <= {"end", "complete", "pass", "accept", "refuse"}
        assert all(piece.text for piece in pieces)
        for piece, later in combinations(offered, 2):
            assert not Box(*piece.shape.box.centre, 0, 0).meets(later.shape.box)
        if narrow and title in BUILT_IN:
            assert all(min(piece.shape.box[2:]) >= 40 for piece in offered)


@pytest.mark.parametrize("title", BUILT_IN)
def test_a_phone_gets_legible_text(title):
    for position in samples(title):
        scene = artist_of(position, position.seat).table_scene(narrow=True)
        assert [
            (each.text, each.size) for each in scene.shapes if isinstance(each, Text) and each.size < 9
        ] == []


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("title", BUILT_IN)
def test_a_badge_lies_on_its_move_and_off_a_tile_covers_no_text(title, narrow):
    for number, position in enumerate(samples(title)):
        legal = [position.game.action_name(action) for action in position.legal_actions()]
        scene = artist_of(position, position.seat).table_scene(narrow)
        hinted = random.Random(number).sample(legal, min(len(legal), 3))
        texts = [each for each in scene.shapes if isinstance(each, Text)]
        pieces = pieces_of(scene)
        for action, place in zip(hinted, badge_places(scene, pieces, hinted), strict=True):
            homes = [piece.shape for piece in pieces if action in piece.actions]
            if not homes:
                continue
            assert any(home.box.inset(-1).holds(around(*place, 0)) for home in homes), action
            covered = [each.text for each in texts if around(*place, BADGE_RADIUS).meets(extent(each))]
            assert isinstance(homes[0], Path) or covered == [], action


@pytest.mark.parametrize("narrow", [False, True])
def test_a_badge_on_a_place_of_the_park_keeps_clear_of_its_neighbours(narrow):
    position = jpenv.game("world").start(0)
    scene = artist_of(position, position.seat).table_scene(narrow)
    pieces = pieces_of(scene)
    for action in map(position.game.action_name, position.legal_actions()):
        (place,) = badge_places(scene, pieces, [action])
        home = next(piece.shape for piece in pieces if action in piece.actions)
        assert home.box.inset(4).holds(around(*place, 0)), action


@pytest.mark.parametrize("count", [1, 2, 7, 24, 60])
def test_a_grid_stays_in_its_box(count):
    box = Box(10, 20, 300, 90)
    cells = grid(box, count, 70, 80)
    assert len(cells) == count
    assert all(cell.right <= box.right + 1e-9 and cell.bottom <= box.bottom + 1e-9 for cell in cells)
    assert not any(Box.meets(*pair) for pair in combinations(cells, 2))


@pytest.mark.parametrize("text", ["Rex", "W" * 60, "ティラノサウルス" * 3, "a\nb"])
def test_text_is_fitted_to_its_room(text):
    words, size = fitted(text, 12, True, 50)
    assert words.isprintable() and words[0] == text[0]
    assert width_of(words, size, True) <= 50.01
