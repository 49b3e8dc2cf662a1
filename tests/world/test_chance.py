"""Statistical tests of the dice, the bag and the shuffles. The seeds are fixed, so they never flake."""

from itertools import product
from math import comb

import numpy as np
import pytest
from scipy.stats import chi2_contingency, chisquare

import jpenv

from .teams import position

GAMES = 30_000
UNLIKELY = 1e-4


def records(batch):
    return batch.states.view(batch.game.engine.state_type)[:, 0]


def dealt(**options):
    batch = jpenv.batch("world", GAMES, **options)
    batch.restart(seed=0)
    return records(batch)


def after(game, action):
    """The states after one action, each with other luck."""
    batch = jpenv.batch_from([game]).gather(np.zeros(GAMES, int)).resample(seed=0)
    batch.advance(np.full(GAMES, game.game.action_id(action)))
    return records(batch)


def tally(sets, size=16):
    return (sets[:, None] >> np.arange(size) & 1).sum(axis=0)


def assert_uniform(counts):
    assert min(counts) > 0
    assert chisquare(counts).pvalue > UNLIKELY


@pytest.mark.parametrize(("employee", "dice"), [("Park Ranger", 1), ("Engineer", 2), ("Director", 3)])
def test_every_throw_is_equally_likely(employee, dice):
    game = position(
        {"players": 2}, phase="act", markers=["main street", None], employees=[employee, "Mascot"]
    )
    faces = after(game, "shop")["roll_dice"][:, 0].astype(int)
    assert not faces[:, dice:].any()
    assert_uniform(
        [(faces[:, :dice] == throw).all(axis=1).sum() for throw in product(range(1, 7), repeat=dice)]
    )


def test_the_timers_dice_do_not_depend_on_the_actions():
    game = position(phase="act", markers=[None, None, None, "dig site"], dig_site=["Gallimimus"])
    faces = after(game, "dig Gallimimus")["roll_dice"].astype(int)
    pairs = np.histogram2d(faces[:, 0, 1], faces[:, 1, 0], bins=np.arange(1, 8))[0]
    assert pairs.sum() == GAMES
    assert chi2_contingency(pairs).pvalue > UNLIKELY


def test_every_tile_in_the_bag_is_equally_likely_to_refill_the_dig_site():
    game = position(phase="act", markers=["dig site", None, None, None], dig_site=["Gallimimus"])
    drawn = tally(after(game, "dig Gallimimus")["dig_site"] & game.record.bag)
    assert_uniform(drawn[tally(np.array([game.record.bag])) == 1])


def test_without_errata_every_tile_is_equally_likely_on_the_first_dig_site():
    assert_uniform(tally(dealt(errata=False)["dig_site"]))


def test_with_errata_the_first_dig_site_is_a_fair_deal_given_two_bronze_tiles():
    bronze = int(jpenv.game("world").ruleset.rules.medal_tiles[0])
    shown = np.bincount([int(site & bronze).bit_count() for site in dealt()["dig_site"]], minlength=7)
    ways = np.array([comb(bronze.bit_count(), k) * comb(16 - bronze.bit_count(), 6 - k) for k in range(2, 7)])
    assert not shown[:2].any()
    assert chisquare(shown[2:], ways / ways.sum() * GAMES).pvalue > UNLIKELY


@pytest.mark.parametrize("deck", range(3))
def test_every_card_is_equally_likely_at_every_place_of_a_new_deck(deck):
    cards = dealt()["deck"][:, deck, :15].astype(int)
    for place in range(15):
        assert_uniform(np.bincount(cards[:, place], minlength=15))
    top_two = np.bincount(15 * cards[:, 0] + cards[:, 1], minlength=225).reshape(15, 15)
    assert_uniform(top_two[~np.eye(15, dtype=bool)])


def test_the_decks_are_shuffled_independently():
    tops = dealt()["deck"][:, :, 0].astype(int)
    for first, second in ((0, 1), (1, 2)):
        assert_uniform(np.bincount(15 * tops[:, first] + tops[:, second], minlength=225))


def test_random_employees_are_seated_evenly():
    seated = dealt(players=6, employees="random")["employee"].astype(int)
    for seat in range(6):
        assert_uniform(np.bincount(seated[:, seat], minlength=6))
