import pytest

from .scene import held, scene

SCORE = {"reward": "score"}


@pytest.mark.parametrize(
    ("amber", "rewards"),
    [
        ([1, 2], [-1, 1]),
        ([2, 2], [0, 0]),
        ([3, 1, 2], [1, -1 / 2, -1 / 2]),
        ([3, 3, 2], [1 / 4, 1 / 4, -1 / 2]),
        ([1, 3, 2, 3], [-1 / 3, 1 / 3, -1 / 3, 1 / 3]),
        ([3, 3, 2, 3], [1 / 9, 1 / 9, -1 / 3, 1 / 9]),
        ([0, 1, 2, 3, 3], [-1 / 4, -1 / 4, -1 / 4, 3 / 8, 3 / 8]),
    ],
)
def test_outcome_reward_splits_what_the_losers_pay_among_the_winners(amber, rewards):
    game = scene(*({"amber": n} for n in amber), slab=[], options={"components": "retail"})
    assert game.play("end turn") == pytest.approx(rewards)


def test_outcome_reward_is_zero_before_the_end():
    game = scene({"sharp": 1}, tiles={19: "Pterodactyl"})
    assert game.play("crack 19-20", "pick Pterodactyl") == [0, 0]


@pytest.mark.parametrize("reward", ["outcome", "score"])
def test_a_truncated_game_pays_nothing_and_commits_no_bone_pile(reward):
    leading = {"amber": 5, "loose": held("bone pile", "Velociraptor 1")}
    game = scene(leading, options={"max_turns": 1, "reward": reward})
    assert game.play("end turn") == [0, 0]
    assert (game.position.truncated, game.scores) == (True, [7, 0])


def test_score_reward_is_own_gain_less_the_mean_gain_of_the_others():
    player = {"sharp": 1, "loose": held("Triceratops 1", "Triceratops 2")}
    game = scene(player, {}, {}, tiles={19: "Triceratops 3"}, options=SCORE)
    assert game.play("crack 19-20") == [0, 0, 0]
    assert game.play("pick Triceratops 3") == [5, -2.5, -2.5]
    assert game.play("buy sharpening") == [-1, 0.5, 0.5]


def test_score_reward_is_the_same_for_any_secret_part():
    for piece in ("Brachiosaurus 2", "Velociraptor 1"):
        player = {"amber": 1, "loose": held("bone pile")}
        assert scene(player, tiles={19: piece}, face_down=[19], options=SCORE).play("buy tile 19") == [0, 0]


def test_score_reward_pays_for_the_final_bone_piles_on_the_last_step():
    game = scene({"amber": 9}, {"loose": held("bone pile", "Velociraptor 1")}, slab=[], options=SCORE)
    assert game.scores == [9, 2]
    assert game.play("end turn") == [-2, 2]
    assert list(game.position.outcome()) == [1, -1]
