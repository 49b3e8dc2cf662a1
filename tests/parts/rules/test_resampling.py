"""Resampled positions are spread evenly over those that the model enumerates."""

from collections import Counter
from itertools import permutations

import pytest
from scipy.stats import chisquare

from tests.lockstep.parts.knowledge import Knowledge

from .samples import state_of
from .scene import held, scene

SIGNIFICANCE = 1e-4
V1 = "Velociraptor 1"
V2 = "Velociraptor 2"
T1 = "Triceratops 1"
T2 = "Triceratops 2"
T3 = "Triceratops 3"
PILE = "bone pile"

# Name: (options, players, the face-down tiles, the number of possible arrangements).
CASES = {
    "only the slab": ({}, [{}, {}], {19: "plant", 20: "plant", 21: PILE, 22: T1}, 12),
    "a secret tile is a part that completes nothing": (
        {},
        [{}, {"loose": held(V1, T1), "secret": held(T1)}],
        {19: V2, 20: "Pterodactyl", 21: PILE, 22: T2},
        48,
    ),
    "secret tiles in two hands, with copies": (
        {},
        [{}, {"loose": held(T1, T2, V1), "secret": held(T2, V1)}, {"loose": held(V2), "secret": held(V2)}],
        {19: T3, 20: V1, 21: "plant"},
        72,
    ),
    "own, peeked and glimpsed tiles stay": (
        {"items": 1},
        [
            {"loose": held(T3), "secret": held(T3), "peeked": [19], "glimpses": [[1, V1]]},
            {"loose": held(V1, T1), "secret": held(V1, T1)},
        ],
        {19: T2, 20: V2, 21: "Brachiosaurus 1"},
        4,
    ),
    "concealed hands": (
        {"hands": "concealed"},
        [{"loose": held(T2)}, {"loose": held(V1, PILE, "plant")}, {"loose": held(V2, T1)}],
        {19: V1, 20: PILE, 21: "plant"},
        60,
    ),
}


def resampled_states(position, draws):
    return (state_of(position.resample(0, seed=seed)) for seed in range(draws))


@pytest.mark.parametrize("case", CASES)
def test_ruling_23_every_possible_order_of_the_unseen_tiles_is_equally_likely(case):
    options, players, hidden, possibilities = CASES[case]
    played = ["Ground Radar"] if options.get("items") else []
    game = scene(*players, tiles=hidden, face_down=list(hidden), played_items=played, options=options)
    ways = Knowledge(options, game.lockstep.state, 0).arrangements()
    assert len(ways) == possibilities
    draws = 1000 + 20 * possibilities
    knowledge = (Knowledge(options, state, 0) for state in resampled_states(game.position, draws))
    drawn = Counter(known.arrangement(known.pieces) for known in knowledge)
    assert set(drawn) == set(ways)
    expected = [draws * count / ways.total() for count in ways.values()]
    assert chisquare([drawn[arrangement] for arrangement in ways], expected).pvalue > SIGNIFICANCE


def test_ruling_23_rivals_cards_are_drawn_from_all_that_the_seat_has_not_seen():
    game = scene(
        {"items": ["Tool Roll", "Supply Crate"]},
        {"items": ["Whetstone"]},
        {"items": ["Crowbar"]},
        played_items=["Trade Voucher", "Museum Grant"],
        options={"items": 2},
    )
    unseen = ["Whetstone", "Grinding Wheel", "Rock Hammer", "Ground Radar", "Market Stall", "Crowbar"]
    states = resampled_states(game.position, 1000)
    drawn = Counter((*state["players"][1]["items"], *state["players"][2]["items"]) for state in states)
    assert set(drawn) == set(permutations(unseen, 2))
    assert chisquare(list(drawn.values())).pvalue > SIGNIFICANCE
