import random
from collections import Counter

import pytest

from tests.lockstep.parts.components import components_of

from .scene import gaps, held, scene, standard_with

PILE = "bone pile"
ENDINGS = 100


def final(*players, **state):
    game = scene(*players, slab=[], **state)
    game.play("end turn")
    return game


@pytest.mark.parametrize(
    ("skeleton", "points"),
    [
        ("Pterodactyl", 1),
        ("Velociraptor", 3),
        ("Triceratops", 6),
        ("Tyrannosaurus", 10),
        ("Brachiosaurus", 15),
    ],
)
def test_a_complete_dinosaur_scores_its_points(skeleton, points):
    assert final({"skeletons": {skeleton: 1}}).scores == [points, 0]


@pytest.mark.parametrize(("plants", "points"), list(enumerate([1, 2, 4, 6, 9, 12, 15, 18, 21, 24], start=1)))
def test_plants_score_by_their_number(plants, points):
    assert final({"loose": {"plant": plants}}, options={"components": "retail"}).scores == [points, 0]


def test_loose_parts_and_amber_score_one_each():
    assert final({"loose": {"Triceratops 1": 2, "Brachiosaurus 4": 1}}, {"amber": 4}).scores == [3, 4]


def test_a_plant_earns_no_amber():
    game = scene({"sharp": 1}, tiles={19: "plant"})
    game.play("crack 19-20", "pick plant")
    assert game.each("amber") == [0, 0]


def test_two_copies_of_one_part_make_no_skeleton():
    game = scene({"amber": 1, "loose": held("Velociraptor 1")}, leader=held("Velociraptor 1"))
    game.play("buy Velociraptor 1")
    assert (game.each("loose")[0], game.each("skeletons")[0]) == ({"Velociraptor 1": 2}, {})


def test_amber_from_a_skeleton_can_be_spent_in_the_same_turn():
    game = scene({"sharp": 1}, tiles={19: "Pterodactyl"})
    game.play("crack 19-20", "pick Pterodactyl", "buy sharpening")
    assert (game.each("amber")[0], game.each("sharp")[0]) == (0, 2)


@pytest.mark.parametrize(
    ("actions", "amber"),
    [(["crack 19-20", "pick Velociraptor 2"], 2), (["buy tile 19"], 1), (["buy Velociraptor 2"], 1)],
)
def test_ruling_16_the_last_part_completes_a_skeleton_and_earns_amber_wherever_it_came_from(actions, amber):
    player = {"sharp": 1, "amber": 1, "loose": {"Velociraptor 1": 2}}
    game = scene(player, tiles={19: "Velociraptor 2"}, leader=held("Velociraptor 2"))
    game.play(*actions)
    assert (game.each("skeletons")[0], game.each("loose")[0]) == (
        held("Velociraptor"),
        held("Velociraptor 1"),
    )
    assert game.each("amber")[0] == amber


@pytest.mark.parametrize(
    ("actions", "amber"),
    [(["crack 19-20", "pick Pterodactyl"], 2), (["buy tile 19"], 1), (["buy Pterodactyl"], 0)],
)
def test_ruling_16_a_pterodactyl_earns_amber_unless_bought_from_the_field_leader(actions, amber):
    game = scene({"sharp": 1, "amber": 1}, tiles={19: "Pterodactyl"}, leader=held("Pterodactyl"))
    game.play(*actions)
    assert (game.each("skeletons")[0], game.each("amber")[0]) == (held("Pterodactyl"), amber)


def test_ruling_16_a_skeleton_completes_in_another_players_turn():
    game = scene(
        {"sharp": 1},
        {"loose": held("Velociraptor 1")},
        slab=[12, 13, 19, 20, 26],
        tiles={19: "Velociraptor 2"},
        chisels=gaps(1, "12-19 13-19 19-20"),
    )
    game.play("crack 19-26", "pick Velociraptor 2")
    assert (game.each("skeletons"), game.each("amber")) == ([{}, held("Velociraptor")], [0, 1])


def test_ruling_17_a_bone_pile_waits_for_its_owner_to_commit_it():
    game = scene({"amber": 1, "loose": held("Triceratops 1", "Triceratops 3")}, leader=held(PILE))
    game.play("buy bone pile")
    assert (game.each("skeletons")[0], game.legal("complete")) == ({}, {"complete Triceratops"})
    game.play("complete Triceratops")
    assert (game.each("loose")[0], game.each("amber")[0], game.scores[0]) == ({}, 1, 7)
    assert game["stand_ins"] == held("Triceratops 2")


def test_ruling_17_a_committed_bone_pile_stays_when_the_real_part_turns_up():
    game = scene({"loose": held(PILE, "Velociraptor 1")}, leader=held("Velociraptor 2"))
    game.play("complete Velociraptor", "buy Velociraptor 2")
    assert (game.each("loose")[0], game.legal("complete")) == (held("Velociraptor 2"), set())


def test_ruling_17_two_bone_piles_can_go_into_one_skeleton():
    game = scene({"loose": held(PILE, PILE, "Triceratops 2")})
    game.play("complete Triceratops")
    assert (game.each("loose")[0], game.each("skeletons")[0]) == ({}, held("Triceratops"))


@pytest.mark.parametrize("loose", [held(PILE, PILE), held(PILE, "Triceratops 1"), held(PILE, "plant")])
def test_ruling_17_bone_piles_must_finish_a_skeleton_that_has_a_real_part(loose):
    assert scene({"loose": loose}).legal("complete") == set()


def test_ruling_17_a_bone_pile_is_never_a_plant_or_a_pterodactyl():
    game = final({"loose": held(PILE, "plant", "plant")})
    assert (game.scores[0], game.each("skeletons")[0]) == (3, {})


def test_ruling_17_bone_piles_are_not_committed_during_anothers_turn():
    game = scene(
        {"sharp": 1},
        {"loose": held(PILE, "Velociraptor 1")},
        slab=[12, 13, 19, 20, 26],
        tiles={19: "plant"},
        chisels=gaps(1, "12-19 13-19 19-20"),
    )
    game.play("crack 19-26")
    assert (game["seat"], game.legal()) == (1, {"pick plant"})


def test_ruling_18_the_last_bone_piles_go_where_they_score_most():
    game = final({}, {"loose": held(PILE, "Velociraptor 1", "Triceratops 1", "Triceratops 2")})
    assert (game.each("skeletons")[1], game.scores[1]) == (held("Triceratops"), 8)


def test_ruling_18_two_small_skeletons_can_beat_one_large():
    loose = {PILE: 2, "Triceratops 1": 2, "Triceratops 2": 2, "Tyrannosaurus 1": 1, "Tyrannosaurus 2": 1}
    game = final({"loose": loose})
    assert (game.each("skeletons")[0], game.scores[0]) == ({"Triceratops": 2}, 16)


def test_ruling_18_without_amber_to_earn_the_best_choice_can_differ():
    loose = {PILE: 2, "Velociraptor 1": 2, "Triceratops 1": 1}
    assert final({"loose": loose}).scores[0] == 9
    assert final({"loose": loose}, {"amber": 20}).scores[0] == 8


@pytest.mark.parametrize(("active", "amber"), [(0, [1, 19, 0]), (1, [0, 19, 1]), (2, [0, 19, 1])])
def test_ruling_18_the_last_amber_goes_clockwise_from_the_active_player(active, amber):
    hand = {"loose": held(PILE, "Velociraptor 1")}
    game = final(hand, {"amber": 19}, hand, active=active)
    assert game.each("amber") == amber
    assert game.each("skeletons") == [held("Velociraptor"), {}, held("Velociraptor")]


def test_ruling_18_an_uncommitted_bone_pile_scores_one():
    assert final({"loose": held(PILE, "Brachiosaurus 1")}).scores[0] == 2


def test_ruling_18_real_parts_are_spread_over_two_skeletons_if_that_scores_more():
    loose = {PILE: 4, "Triceratops 1": 1, "Triceratops 2": 1}
    game = final({"loose": loose}, options=standard_with(bone_piles=4, plants=7))
    assert (game.each("skeletons")[0], game.scores[0]) == ({"Triceratops": 2}, 14)


def test_ruling_18_of_equally_good_choices_the_earlier_listed_skeleton_is_completed():
    twins = [{"name": name, "parts": 2, "points": 3, "copies": 8} for name in ("Zuniceratops", "Allosaurus")]
    options = standard_with(skeletons=twins, plants=10, bone_piles=3)
    game = final({"loose": held(PILE, "Allosaurus 1", "Zuniceratops 1")}, options=options)
    assert game.each("skeletons")[0] == held("Zuniceratops")


def random_hand(components, rng):
    """Many bone piles, and of each skeleton some parts but not all."""
    hand = Counter({PILE: rng.randint(1, 8)})
    for parts in components.parts.values():
        for part in rng.sample(parts, rng.randrange(len(parts))):
            hand[part] = rng.randint(1, components.box[part])
    return dict(hand)


def test_ruling_18_the_commitment_is_that_of_an_exhaustive_search_for_any_hand():
    options = standard_with(bone_piles=8, plants=3)
    rng = random.Random(0)
    most = 0
    for _ in range(ENDINGS):
        hand = random_hand(components_of(options), rng)
        supply = rng.choice([0, 1, 2, 20])
        game = final({"loose": hand}, {"amber": 20 - supply}, options=options)  # compared with the model
        most = max(most, sum(game.each("skeletons")[0].values()))
    assert most >= 5


def test_ruling_19_tied_players_share_the_win():
    game = final({"amber": 3}, {"skeletons": held("Velociraptor")}, {"amber": 2})
    assert list(game.position.outcome()) == [0.25, 0.25, -0.5]
