"""`planes`, `text` and a user's own function."""

import pickle
from itertools import combinations, islice

import numpy as np
import pytest
from gymnasium import spaces

import jpenv

from .cases import assert_same, both_games, midgame, positions, short_game

HIDDEN = {"players": 3, "items": 2, "hands": "concealed"}
EAST_SOUTHEAST_SOUTHWEST = np.array([(0, 1), (1, 0), (1, -1)])


@pytest.mark.parametrize("components", ["standard", "mini", "retail"])
def test_planes_hold_all_of_flat_and_nothing_else(components):
    game = jpenv.game("parts", components=components, **HIDDEN)
    flat = game.encoder("flat")
    planes = game.encoder("planes")
    space = planes.space
    rows, columns = planes.tile_cells.T
    gap_rows, gap_columns, directions = planes.gap_cells.T
    for position in islice(positions(game), 0, None, 9):
        grid = position.observe(1, "planes")
        vector = position.observe(1, "flat")
        assert grid in space
        assert grid[rows, columns, 0].all() and grid[..., 0].sum() == len(rows)
        for field in planes.fields[1:]:
            found = grid[..., planes.slices[field.name]]
            expected = vector[flat.slices[field.name]]
            if field.context:
                assert (found == expected).all()
                continue
            by_direction = found.reshape(*found.shape[:2], -1, 3) if field.name.startswith("gap") else None
            gathered = (
                found[rows, columns]
                if by_direction is None
                else by_direction[gap_rows, gap_columns, :, directions]
            )
            assert np.array_equal(gathered.T.ravel(), expected)
            assert found.sum() == expected.sum()
    assert [field.name for field in planes.fields] == ["cell", *flat.slices]


@pytest.mark.parametrize("components", ["standard", "mini", "retail"])
def test_the_graph_agrees_with_the_grid_and_the_actions(components):
    game = jpenv.game("parts", components=components)
    planes = game.encoder("planes")
    gaps = planes.gap_tiles.tolist()
    cells = planes.tile_cells
    assert [f"crack {a}-{b}" for a, b in gaps] == [game.action_name(gap) for gap in range(len(gaps))]
    assert np.array_equal(planes.gap_cells[:, :2], cells[planes.gap_tiles[:, 0]])
    onward = planes.gap_cells[:, :2] + EAST_SOUTHEAST_SOUTHWEST[planes.gap_cells[:, 2]]
    assert np.array_equal(onward, cells[planes.gap_tiles[:, 1]])
    steps = cells[:, None] - cells[None]
    assert np.array_equal(planes.tile_adjacency, np.abs(steps).sum(-1) + np.abs(steps.sum(-1)) == 2)
    meeting = np.zeros((len(gaps),) * 2, bool)
    for first, second in combinations(range(len(gaps)), 2):
        meeting[first, second] = meeting[second, first] = sorted({*gaps[first]} ^ {*gaps[second]}) in gaps
    assert np.array_equal(planes.gap_adjacency, meeting)


@both_games
def test_text_lists_exactly_the_legal_moves_and_leaks_nothing(name):
    game = jpenv.game(name, observation="text", **(HIDDEN if name == "parts" else {}))
    space = game.encoder().space
    for step, position in enumerate(positions(game)):
        if step % 7 and not position.done:
            continue
        for seat in range(game.players):
            text = position.observe(seat)
            assert text in space and text.startswith(position.render(seat)) and f"You are seat {seat}" in text
            moves = [game.action_id(line[2:]) for line in text.splitlines() if line.startswith("- ")]
            assert moves == np.flatnonzero(position.action_mask(seat)).tolist()
            assert position.resample(seat, step).observe(seat) == text


def test_the_text_space_holds_names_in_any_script():
    components = jpenv.game("parts", components="mini").components.model_dump(mode="json")
    components["skeletons"][0]["name"]["value"] = "翼竜 é"
    env = jpenv.env("parts", components=components, observation="text")
    env.reset(seed=0)
    observation = env.last()[0]
    assert "翼竜 é" in observation["observation"]
    assert observation in env.observation_space("player_0")


def first_values(view):
    return view.observation[:5].astype(np.float32) / 2


@both_games
@pytest.mark.parametrize(
    "function",
    [
        first_values,
        lambda view: [view.seat, len(view.legal_actions) / 3],
        lambda view: view.action_mask > 0,
        lambda view: view.render(),
        lambda view: {"mask": view.action_mask, "inner": {"seat": [view.seat]}},
    ],
)
def test_a_bare_function_serves_every_interface(name, function):
    game = jpenv.game(short_game(name), observation=function)
    position = game.start(0)
    env = jpenv.env(game, dtype=None)
    expected = position.observe()
    assert expected in game.encoder().space
    env.reset(seed=0)
    assert_same(env.last()[0]["observation"], expected)
    assert_same(jpenv.gym_env(game, seat=position.seat, dtype=None).reset(seed=0)[0], expected)
    assert_same(jpenv.batch(game, 2).reset(seed=[0, 1]).observation[0], expected)
    assert_same(short_game(name).start(0).view().observe(function), expected)


@both_games
def test_a_function_cannot_see_what_is_hidden(name):
    def peek(view):
        return view.resample(0).state()

    position = midgame(short_game(name))
    twin = position.resample(0, seed=1)
    assert not np.array_equal(position.state(), twin.state())
    assert_same(position.observe(0, peek), twin.observe(0, peek))


def test_a_functions_space_follows_the_game_and_survives_pickling():
    game = jpenv.game("parts", observation=lambda view: view.action_mask)
    for each in (game, jpenv.game(game, components="mini")):
        assert each.encoder().space.shape == (each.num_actions,)
    twin = pickle.loads(pickle.dumps(jpenv.game("parts", observation=first_values)))
    assert_same(twin.start(0).observe(), first_values(jpenv.game("parts").start(0).view()))


def test_a_functions_reused_buffer_is_copied():
    buffer = np.zeros(1)

    def reusing(view):
        buffer[0] = view.seat
        return {"seat": buffer}

    position = short_game("parts").start(0)
    assert [each["seat"][0] for each in [position.observe(seat, reusing) for seat in range(3)]] == [0, 1, 2]


@pytest.mark.parametrize("value", [np.zeros(3), 1, [0.5, 1], [1, 300], None, "ab"])
def test_a_result_that_does_not_fit_its_space_is_refused(value):
    encoder = jpenv.FunctionEncoder(lambda view: value, spaces.Box(0, 1, (2,), np.int8), name="mine")
    with pytest.raises(jpenv.OptionError, match="mine returned .* does not fit"):
        short_game("parts").start(0).observe(encoder=encoder)


def test_a_function_that_returns_nothing_is_refused_at_once():
    with pytest.raises(jpenv.OptionError, match="returned None.*FunctionEncoder"):
        jpenv.env("parts", observation=lambda view: None)
