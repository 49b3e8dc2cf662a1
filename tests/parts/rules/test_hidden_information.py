"""Nothing hidden reaches a seat. What is hidden is judged by the model, not by the engine."""

import random
from collections import Counter

import pytest

import jpenv
from tests.lockstep.outputs import as_bytes, state_encoders_of
from tests.lockstep.parts.knowledge import Knowledge

from .samples import TABLES, sampled_positions, state_of
from .scene import held, scene

PART = "Triceratops 1"
OTHER_PART = "Tyrannosaurus 2"


def from_state(options, state, like):
    public = {
        key: value for key, value in like.to_dict().items() if key in ("status", "history", "past_moves")
    }
    saved = {"game": "parts", "options": options, **public, "state": state}
    return jpenv.Position.from_dict(saved)


def refusal(position, seat):
    if position.done or seat != position.seat:
        return None
    with pytest.raises(jpenv.IllegalActionError) as error:
        position.apply(int(position.action_mask().argmin()))
    return str(error.value)


def shown_to(position, seat):
    view = position.view(seat, seed=0)
    return {
        **{encoder: as_bytes(view.observe(encoder)) for encoder in state_encoders_of(position.game)},
        "mask": as_bytes(view.action_mask),
        "refusal": refusal(position, seat),
        "drawing": position.render(seat),
        "key": position.key(seat),
        "scores": list(position.scores()),
        "resample": state_of(position.resample(seat, seed=5)),
        "resample of the view": state_of(view.resample(5)),
    }


def differing(first, second, seat):
    one = shown_to(first, seat)
    other = shown_to(second, seat)
    return {channel for channel in one if one[channel] != other[channel]}


def positions_and_viewers(table):
    """The mover, who is shown the most, and by turns a rival of someone who holds a secret."""
    for index, position in enumerate(sampled_positions(table)):
        secrets = [len(player["secret"]) for player in state_of(position)["players"]]
        yield position, position.seat if index % 2 else (secrets.index(max(secrets)) + 1) % len(secrets)


@pytest.mark.parametrize("table", TABLES)
def test_ruling_21_changing_what_a_seat_cannot_see_changes_nothing_that_it_is_shown(table):
    options = TABLES[table]
    rng = random.Random(1)
    changed = Counter()
    for position, seat in positions_and_viewers(table):
        state = state_of(position)
        other = Knowledge(options, state, seat).lookalike(rng)
        assert differing(position, from_state(options, other, like=position), seat) == set()
        changed["tiles"] += state["tiles"] != other["tiles"]
        for before, after in zip(state["players"], other["players"], strict=True):
            changed.update(key for key in ("loose", "items") if before[key] != after[key])
    assert min(changed[key] for key in ("tiles", "loose", "items")) >= 1


@pytest.mark.parametrize("table", TABLES)
def test_ruling_23_a_resampled_position_is_valid_and_looks_the_same(table):
    options = TABLES[table]
    redrawn = 0
    for seed, (position, seat) in enumerate(positions_and_viewers(table)):
        resampled = position.resample(seat, seed=seed)
        before, after = (Knowledge(options, state_of(p), seat) for p in (position, resampled))
        assert after.summary() == before.summary()
        assert after.is_possible(after.pieces)
        assert state_of(from_state(options, state_of(resampled), like=position)) == state_of(resampled)
        assert differing(position, resampled, seat) == set()
        redrawn += after.pieces != before.pieces
    assert redrawn >= 10


def after_buying(piece, hidden_beside_it, rival=None):
    tiles = {19: piece, 25: hidden_beside_it}
    game = scene({"amber": 1}, rival or {}, {}, tiles=tiles, face_down=[19, 25], options={"items": 1})
    game.play("buy tile 19")
    return game


def test_ruling_21_only_the_buyer_sees_a_part_bought_face_down():
    one = after_buying(PART, OTHER_PART).position
    other = after_buying(OTHER_PART, PART).position
    assert differing(one, other, 0) >= {"flat-v0", "drawing", "key"}
    assert differing(one, other, 1) == set()
    assert one.view(1, seed=0).history == other.view(1, seed=0).history


@pytest.mark.parametrize("piece", ["plant", "Pterodactyl"])
def test_ruling_21_a_plant_or_pterodactyl_bought_face_down_is_shown_at_once(piece):
    game = after_buying(piece, PART)
    assert game.each("secret")[0] == {}
    assert differing(game.position, after_buying(PART, piece).position, 1) >= {"flat-v0", "drawing", "key"}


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
    assert differing(one, other, 0) >= {"flat-v0", "mask", "drawing", "key"}
    assert differing(one, other, 1) == set()


def test_ruling_21_only_the_peeker_sees_a_peeked_tile():
    positions = []
    for tiles in ({19: PART, 20: PART, 25: "plant"}, {19: "plant", 20: PART, 25: PART}):
        game = scene({"items": ["Ground Radar"]}, tiles=tiles, face_down=[19, 20, 25], options={"items": 1})
        game.play("play Ground Radar", "peek at tile 19", "peek at tile 20")
        positions.append(game.position)
    assert differing(*positions, 0) >= {"flat-v0", "drawing", "key"}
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
    assert differing(games[0].position, games[1].position, 1) >= {"flat-v0", "drawing", "key"}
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


@pytest.mark.parametrize(("hands", "remembered"), [("open", True), ("concealed", False)])
@pytest.mark.parametrize(
    "actions", [["crack 19-20", "pick {}"], ["buy tile 19"]], ids=["picked", "bought face up"]
)
def test_ruling_22_a_part_that_a_rival_took_in_plain_sight_is_forgotten_if_hands_are_concealed(
    hands, remembered, actions
):
    positions = []
    for taken, hidden in [(PART, OTHER_PART), (OTHER_PART, PART)]:
        tiles = dict.fromkeys(range(20, 25), "plant") | {19: taken, 25: hidden}
        game = scene({"sharp": 1, "amber": 1}, tiles=tiles, face_down=[25], options={"hands": hands})
        game.play(*(action.format(taken) for action in actions))
        positions.append(game.position)
    assert bool(differing(*positions, 1) - {"history-v0"}) == remembered
    hands_drawn = {
        tuple(state_of(positions[0].resample(1, seed=seed))["players"][0]["loose"]) for seed in range(30)
    }
    assert hands_drawn == ({(PART,)} if remembered else {(PART,), (OTHER_PART,)})


def test_ruling_23_a_resample_goes_by_the_present_hand_and_not_by_an_earlier_one():
    """Had the secret tile been the second part, it would have completed the skeleton before the sale."""
    tiles = {19: PART, 25: "Velociraptor 2"}
    game = scene({"amber": 1, "loose": held("Velociraptor 1")}, tiles=tiles, face_down=[19, 25])

    def secrets_drawn():
        states = (state_of(game.position.resample(1, seed=seed)) for seed in range(30))
        return {piece for state in states for piece in state["players"][0]["secret"]}

    game.play("buy tile 19")
    assert secrets_drawn() == {PART}
    game.play("sell Velociraptor 1")
    assert secrets_drawn() == {PART, "Velociraptor 2"}
