"""Ruling 20: resampled positions are spread evenly over all that could be hidden."""

from collections import Counter
from itertools import permutations, product

import pytest
from scipy.stats import chisquare

from tests.lockstep.world.components import components_of

from .samples import state_of
from .scene import COMPONENTS, DECKS, GALLI, scene

SIGNIFICANCE = 1e-4
CARDS = {deck: list(getattr(components_of(COMPONENTS), kind)) for deck, kind in DECKS.items()}


def resampled(game, draws):
    return (game.position.resample(0, seed=seed) for seed in range(draws))


def with_unseen(number):
    decks = {deck: {"unseen": cards[:number], "known": cards[number:]} for deck, cards in CARDS.items()}
    return scene("dig site", **decks)


def assert_even(counts, possible):
    assert set(counts) == set(possible)
    assert chisquare(list(counts.values())).pvalue > SIGNIFICANCE


def test_every_combination_of_orders_of_the_three_decks_is_equally_likely():
    states = map(state_of, resampled(with_unseen(3), 4000))
    drawn = Counter(tuple(tuple(state[deck]["unseen"]) for deck in DECKS) for state in states)
    assert_even(drawn, product(*(permutations(cards[:3]) for cards in CARDS.values())))


@pytest.mark.parametrize("place", [0, 14])
def test_any_card_of_a_whole_deck_is_equally_likely_at_either_end(place):
    states = list(map(state_of, resampled(with_unseen(15), 600)))
    for deck, cards in CARDS.items():
        assert_even(Counter(state[deck]["unseen"][place] for state in states), cards)


def test_the_next_dice_and_the_next_tile_are_drawn_afresh():
    game = scene("dig site", dig_site=[GALLI])
    dice = Counter()
    tiles = Counter()
    for position in resampled(game, 1500):
        position.apply(f"dig {GALLI}")
        after = state_of(position)
        dice[tuple(after["rolls"][0]["dice"])] += 1
        tiles.update(set(game["bag"]) - set(after["bag"]))
    assert_even(dice, product(range(1, 7), repeat=2))
    assert_even(tiles, game["bag"])
