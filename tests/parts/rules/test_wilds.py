"""The option wilds="any", with which a bone pile may stand for any piece."""

import random
from collections import Counter

import pytest

import jpenv
from tests.lockstep.parts.components import components_of

from .scene import held, scene, standard_with
from .test_skeletons_and_scoring import PILE, final, random_hand

ANY = {"wilds": "any"}
ENDINGS = 60


def test_ruling_17_a_bone_pile_can_be_a_pterodactyl_whose_amber_is_spent_at_once():
    game = scene({"loose": held(PILE)}, options=ANY)
    assert game.legal("complete") == {"complete Pterodactyl"}
    game.play("complete Pterodactyl")
    assert (game.scores[0], game["stand_ins"]) == (2, held("Pterodactyl"))
    game.play("buy sharpening")
    assert game.each("sharp")[0] == 2


def test_ruling_17_a_skeleton_can_be_made_of_bone_piles_alone():
    game = scene({"loose": held(PILE, PILE)}, options=ANY)
    assert game.legal("complete") == {"complete Pterodactyl", "complete Velociraptor"}
    game.play("complete Velociraptor")
    assert (game.scores[0], game["stand_ins"]) == (4, held("Velociraptor 1", "Velociraptor 2"))


@pytest.mark.parametrize(
    ("loose", "score", "stand_ins"),
    [
        ({PILE: 1}, 2, held("Pterodactyl")),
        ({PILE: 1, "plant": 4}, 9, held("plant")),
        ({PILE: 2, "plant": 4}, 12, held("plant", "plant")),
        ({PILE: 1, "plant": 4, "Triceratops 1": 1, "Triceratops 2": 1}, 13, held("Triceratops 3")),
        # A fourth plant would add 2 as well.
        ({PILE: 1, "plant": 3}, 6, held("Pterodactyl")),
        # The table of plants ends at ten.
        ({PILE: 2, "plant": 9}, 26, held("plant", "Pterodactyl")),
    ],
)
def test_ruling_18_the_last_bone_piles_become_whatever_scores_most(loose, score, stand_ins):
    game = final({"loose": loose}, options=ANY)
    assert (game.scores[0], game["stand_ins"]) == (score, stand_ins)
    assert jpenv.Position.from_dict(game.position.to_dict()).to_dict() == game.position.to_dict()


def test_ruling_18_a_bone_pile_that_would_add_nothing_stays_one():
    game = final({"loose": held(PILE)}, {"amber": 20}, options=ANY)
    assert (game.scores[0], game.each("loose")[0]) == (1, held(PILE))


def test_ruling_18_the_commitment_is_that_of_an_exhaustive_search_with_any_piece():
    options = standard_with(bone_piles=8, plants=3, plant_points=[1, 2, 5, 9, 10, 16]) | ANY
    rng = random.Random(0)
    stand_ins = Counter()
    for _ in range(ENDINGS):
        hand = random_hand(components_of(options), rng) | {
            PILE: rng.randint(1, 5),
            "plant": rng.randint(1, 3),
        }
        supply = rng.choice([0, 1, 2, 20])
        game = final({"loose": hand}, {"amber": 20 - supply}, options=options)  # compared with the model
        stand_ins.update(game["stand_ins"])
    assert stand_ins["plant"] >= 5


def test_more_plants_than_the_box_holds_are_observed_and_drawn():
    game = scene({"loose": {PILE: 1, "plant": 9}}, slab=[], options=ANY)
    before = game.position.copy()
    game.play("end turn")
    end = game.position
    for name in ("flat", "planes", "actions"):
        assert end.game.encoder(name).space.contains(end.observe(0, name)), name
    assert end.game.state_encoder().space.contains(end.state())
    assert "plant x10" in end.render(0)
    assert "any piece" in end.render(0) and "any piece" in end.picture().svg()
    artist = end.game.ruleset.artist()(end, 0)
    assert artist.events(before) == ["Seat 0 uses 1 bone pile as plant."]


def test_the_successors_of_the_last_step_count_a_concealed_bone_pile_as_a_plant():
    rival = {"loose": {PILE: 1, "plant": 4}}
    before = scene({}, rival, slab=[], options=ANY | {"hands": "concealed"}).position
    found = before.successors("end turn", seed=0)
    assert [list(after.scores()) for _, after in found] == [[0, 9]]


@pytest.mark.parametrize(
    ("options", "status", "player", "stand_in"),
    [
        ({}, "terminated", {"loose": held("plant")}, "plant"),
        ({}, "playing", {"skeletons": held("Pterodactyl")}, "Pterodactyl"),
        (ANY, "playing", {"loose": held("plant")}, "plant"),
        (ANY, "terminated", {}, "plant"),
    ],
)
def test_a_position_with_a_stand_in_that_play_cannot_give_is_refused(options, status, player, stand_in):
    state = {"tiles": {}, "stand_ins": held(stand_in), "players": [player, {}]}
    with pytest.raises(jpenv.PositionError, match=f"at most 0 of '{stand_in}'"):
        jpenv.Position.from_dict({"game": "parts", "options": options, "status": status, "state": state})


def test_a_position_with_more_plants_than_the_table_scores_is_refused():
    state = {"tiles": {}, "stand_ins": {"plant": 2}, "players": [{"loose": {"plant": 11}}, {}]}
    with pytest.raises(jpenv.PositionError, match="at most 10 plants"):
        jpenv.Position.from_dict({"game": "parts", "options": ANY, "status": "terminated", "state": state})


def test_ruling_18_without_amber_to_earn_two_bone_piles_make_a_velociraptor():
    game = final({"loose": held(PILE, PILE)}, {"amber": 20}, options=ANY)
    assert (game.scores[0], game.each("skeletons")[0]) == (3, held("Velociraptor"))
