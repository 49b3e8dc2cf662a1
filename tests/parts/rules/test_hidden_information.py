"""Nothing hidden reaches a seat. What is hidden is judged by the model, not by the engine."""

import random
from collections import Counter
from functools import cache

import numpy as np
import pytest

import jpenv
from tests.lockstep.harness import game_of
from tests.lockstep.parts.knowledge import Knowledge
from tests.lockstep.parts.plan import kind_of
from tests.lockstep.players import make_player

from .scene import held, scene

TABLES = {
    "standard": {"players": 3, "items": 2},
    "concealed": {"players": 3, "items": 2, "hands": "concealed"},
    "mini": {"players": 2, "items": 2, "components": "mini"},
    "retail": {"players": 5, "items": 2, "components": "retail"},
}
PART, OTHER_PART = "Triceratops 1", "Tyrannosaurus 2"


def from_state(options, state):
    return jpenv.Position.from_dict({"game": "parts", "options": options, "state": state})


def state_of(position):
    return position.to_dict()["state"]


def comparable(observation):
    if isinstance(observation, dict):
        return {key: comparable(value) for key, value in observation.items()}
    return np.asarray(observation).tobytes()


def shown_to(position, seat):
    view = position.view(seat, seed=0)
    return {
        "flat": comparable(position.observe(seat, "flat")),
        "actions": comparable(position.observe(seat, "actions")),
        "mask": comparable(view.action_mask),
        "drawing": position.render(seat),
        "key": position.key(seat),
        "scores": list(position.scores()),
        "resample": state_of(position.resample(seat, seed=5)),
        "resample of the view": state_of(view.resample(5)),
    }


def differing(first, second, seat):
    one, other = shown_to(first, seat), shown_to(second, seat)
    return {channel for channel in one if one[channel] != other[channel]}


@cache
def sampled_positions(table):
    """From real games: some at random, and more of those in the rarer phases."""
    game, rng, positions = game_of("parts", TABLES[table]), random.Random(0), []
    player = make_player("varied", game, kind_of, rng)
    for seed in range(4):
        position = game.start(seed=seed)
        while not position.done:
            legal = [game.action_name(action) for action in position.legal_actions()]
            if rng.random() < (0.3 if legal[0].startswith(("peek", "award")) else 0.06):
                positions.append(position.copy())
            position.apply(player(position, legal))
    return positions


@pytest.mark.parametrize("table", TABLES)
def test_ruling_21_changing_what_a_seat_cannot_see_changes_nothing_that_it_is_shown(table):
    options, rng, changed = TABLES[table], random.Random(1), Counter()
    for position in sampled_positions(table):
        state = state_of(position)
        for seat in range(options["players"]):
            other = Knowledge(options, state, seat).lookalike(rng)
            assert differing(position, from_state(options, other), seat) == set()
            changed["tiles"] += state["tiles"] != other["tiles"]
            for before, after in zip(state["players"], other["players"], strict=True):
                changed.update(key for key in ("loose", "items") if before[key] != after[key])
    assert min(changed[key] for key in ("tiles", "loose", "items")) >= 5


@pytest.mark.parametrize("table", TABLES)
def test_ruling_23_a_resampled_position_is_valid_and_looks_the_same(table):
    options, redrawn = TABLES[table], 0
    for seed, position in enumerate(sampled_positions(table)):
        for seat in range(options["players"]):
            resampled = position.resample(seat, seed=seed)
            before, after = (Knowledge(options, state_of(p), seat) for p in (position, resampled))
            assert after.summary() == before.summary()
            assert after.is_possible(after.pieces)
            assert state_of(from_state(options, state_of(resampled))) == state_of(resampled)
            assert differing(position, resampled, seat) == set()
            redrawn += after.pieces != before.pieces
    assert redrawn >= 20


def after_buying(piece, hidden_beside_it, rival=None):
    tiles = {19: piece, 25: hidden_beside_it}
    game = scene({"amber": 1}, rival or {}, {}, tiles=tiles, face_down=[19, 25], options={"items": 1})
    game.play("buy tile 19")
    return game


def test_ruling_21_only_the_buyer_sees_a_part_bought_face_down():
    one, other = after_buying(PART, OTHER_PART).position, after_buying(OTHER_PART, PART).position
    assert differing(one, other, 0) >= {"flat", "drawing", "key"}
    assert differing(one, other, 1) == set()
    assert one.view(1, seed=0).history == other.view(1, seed=0).history


@pytest.mark.parametrize("piece", ["plant", "Pterodactyl"])
def test_ruling_21_a_plant_or_pterodactyl_bought_face_down_is_shown_at_once(piece):
    game = after_buying(piece, PART)
    assert game.each("secret")[0] == {}
    assert differing(game.position, after_buying(PART, piece).position, 1) >= {"flat", "drawing", "key"}


def test_ruling_21_a_secret_part_is_shown_when_sold():
    game = after_buying(PART, OTHER_PART)
    game.play(f"sell {PART}")
    assert (game.each("secret")[0], game["leader"], game.position.revealed) == ({}, held(PART), True)


def test_ruling_21_a_secret_part_is_shown_when_its_skeleton_completes():
    player = {"amber": 1, "loose": held("Velociraptor 1"), "secret": held("Velociraptor 1")}
    game = scene(player, leader=held("Velociraptor 2"))
    game.play("buy Velociraptor 2")
    assert (game.each("secret")[0], game.position.revealed) == ({}, True)


def test_ruling_21_only_its_holder_sees_a_card():
    one, other = (
        scene({"items": [card]}, options={"items": 1}).position for card in ("Whetstone", "Tool Roll")
    )
    assert differing(one, other, 0) >= {"flat", "mask", "drawing", "key"}
    assert differing(one, other, 1) == set()


def test_ruling_21_only_the_peeker_sees_a_peeked_tile():
    positions = []
    for tiles in ({19: PART, 20: PART, 25: "plant"}, {19: "plant", 20: PART, 25: PART}):
        game = scene({"items": ["Ground Radar"]}, tiles=tiles, face_down=[19, 20, 25], options={"items": 1})
        game.play("play Ground Radar", "peek at tile 19", "peek at tile 20")
        positions.append(game.position)
    assert differing(*positions, 0) >= {"flat", "key"}
    assert differing(*positions, 1) == set()


def test_ruling_22_a_player_remembers_a_peeked_tile_that_a_rival_buys():
    games = []
    for bought, left in [(PART, OTHER_PART), (OTHER_PART, PART)]:
        game = scene(
            {"amber": 1},
            {"peeked": [19]},
            {},
            tiles={19: bought, 25: left},
            face_down=[19, 25],
            played_items=["Ground Radar"],
            options={"items": 1},
        )
        game.play("buy tile 19")
        games.append(game)
    assert games[0].each("glimpses") == [[], [[0, PART]], []]
    assert differing(games[0].position, games[1].position, 1) >= {"flat", "key"}
    assert differing(games[0].position, games[1].position, 2) == set()
    games[0].play(f"sell {PART}")
    assert games[0].each("glimpses") == [[], [], []]


def test_ruling_22_the_seen_copy_of_a_part_is_sold_first():
    game = scene({"loose": {PART: 2}, "secret": {PART: 1}})
    game.play(f"sell {PART}")
    assert (game.each("secret")[0], game.position.revealed) == (held(PART), False)


def test_ruling_22_the_seen_copy_of_a_part_is_used_first():
    game = scene({"loose": {"Velociraptor 1": 2, "bone pile": 1}, "secret": held("Velociraptor 1")})
    game.play("complete Velociraptor")
    assert (game.each("secret")[0], game.position.revealed) == (held("Velociraptor 1"), False)


@pytest.mark.parametrize(("hands", "told_apart"), [("open", True), ("concealed", False)])
@pytest.mark.parametrize("piece", [OTHER_PART, "bone pile"])
def test_ruling_22_concealed_parts_and_bone_piles_are_only_counted(hands, told_apart, piece):
    one, other = (
        scene({}, {"loose": held(first)}, {"loose": held(second)}, slab=[], options={"hands": hands}).position
        for first, second in [(PART, piece), (piece, PART)]
    )
    assert bool(differing(one, other, 0)) == told_apart
