"""On simulated games with known strengths, 95% intervals must cover the truth about 95% of the time."""

from itertools import combinations

import numpy as np
import pytest

from jpenv_agents.evaluation.statistics.findings import mean_with_interval
from jpenv_agents.evaluation.statistics.summary import elo_ratings


def coverage(draw, truth, low=0, trials=1500):
    rng = np.random.default_rng(0)
    intervals = np.array([mean_with_interval(draw(rng), low)[1] for _ in range(trials)])
    return np.mean((intervals[:, 0] <= truth) & (truth <= intervals[:, 1]))


def deals(rng, rate, count, rotations=2, likeness=2.0):
    """Some deals suit the agent and some do not, so a deal's games come out alike."""
    chances = rng.beta(likeness * rate, likeness * (1 - rate), count)
    return rng.binomial(rotations, chances) / rotations


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.8])
@pytest.mark.parametrize("rotations", [1, 4])
def test_win_rates_are_covered_although_a_deals_games_are_alike(rate, rotations):
    assert 0.935 < coverage(lambda rng: [deals(rng, rate, 250, rotations)], rate) < 0.97


@pytest.mark.parametrize("rate", [0.01, 0.3, 0.97])
@pytest.mark.parametrize("count", [1, 5, 30])
def test_few_deals_and_extreme_rates_err_on_the_wide_side(rate, count):
    assert coverage(lambda rng: [deals(rng, rate, count)], rate, trials=500) > 0.93


def test_a_clean_sweep_is_no_certainty():
    mean, (low, high) = mean_with_interval([np.ones(100)])
    # The exact binomial bound is 0.025 ** (1 / 100).
    assert mean == high == 1 and 0.95 < low < 0.9638
    assert mean_with_interval([np.zeros(100)])[1] == pytest.approx((0, 1 - low))
    assert mean_with_interval([np.zeros(0)]) == (None, (0, 1))


@pytest.mark.parametrize("size", [6, 100])
def test_a_suites_score_is_covered(size):
    rates = [0.99, 0.9, 0.6, 0.3, 0.05, 0.5]
    counts = [size, size, 2 * size, size, 2 * size, size]

    def draw(rng):
        return [deals(rng, rate, count) for rate, count in zip(rates, counts, strict=True)]

    assert 0.935 < coverage(draw, np.mean(rates), trials=800) < 0.985


@pytest.mark.parametrize("gap", [0, 0.1])
def test_paired_differences_are_covered(gap):
    def draw(rng):
        ease = rng.uniform(0, 0.9, 200)
        return [(rng.random(200) < ease + gap) * 1.0 - (rng.random(200) < ease)]

    assert 0.935 < coverage(draw, gap, low=-1) < 0.97


def tournament(rng, truth, players, count):
    """Half of the deals give the same winner in every rotation, which intervals over games would miss."""
    seats = np.array(
        [np.isin(range(len(truth)), table) for table in combinations(range(len(truth)), players)]
    )
    wins = []
    for table in seats:
        chances = 10 ** (truth[table] / 400) / (10 ** (truth[table] / 400)).sum()
        apart = rng.multinomial(players, chances, count)
        alike = players * rng.multinomial(1, chances, count)
        wins.append(np.where(rng.random((count, 1)) < 0.5, apart, alike))
    return np.hstack(wins).astype(float), seats.astype(float)


@pytest.mark.parametrize("players", [2, 3])
def test_ratings_are_covered(players):
    rng = np.random.default_rng(0)
    truth = np.array([0.0, 60, 250, -150])
    found = [elo_ratings(*tournament(rng, truth, players, 60), anchor=0, resamples=200) for _ in range(250)]
    fitted, intervals = (np.array(each)[:, 1:] for each in zip(*found, strict=True))
    assert 0.91 < np.mean((intervals[..., 0] <= truth[1:]) & (truth[1:] <= intervals[..., 1])) < 0.975
    assert fitted.mean(axis=0) == pytest.approx(truth[1:], abs=7)


def test_ratings_ignore_the_order_of_games_and_agents():
    wins, seats = tournament(np.random.default_rng(1), np.array([0.0, 100, 300]), 2, 40)
    fitted, intervals = elo_ratings(wins, seats, 0)
    shuffled = elo_ratings(wins[::-1], seats, 0)
    assert (shuffled[0] == fitted).all() and (shuffled[1] == intervals).all()
    assert elo_ratings(wins[:, ::-1], seats[::-1, ::-1], 2)[0] == pytest.approx(fitted[::-1], abs=0.01)


def test_a_rating_allows_for_the_number_of_seats():
    # One seat that wins as often as three others together is three times as strong.
    fitted, _ = elo_ratings(np.full((500, 2), 2.0), np.array([[1.0, 3.0]]), anchor=1)
    assert fitted == pytest.approx([400 * np.log10(3), 0], abs=0.01)


def test_an_agent_that_never_lost_has_no_upper_bound():
    seats = np.array([[1.0, 1, 0], [1, 0, 1], [0, 1, 1]])
    fitted, intervals = elo_ratings(np.tile([2.0, 0], (5000, 3)), seats, anchor=1)
    assert np.isfinite(fitted).all() and fitted[0] > 1000
    assert 1000 < intervals[0, 0] < intervals[0, 1] == np.inf
    assert -np.inf == intervals[2, 0] < intervals[2, 1] < -1000


@pytest.mark.parametrize("truth", [0, 0.02, 0.05, 0.98, 1])
def test_adjusted_intervals_stay_in_range_and_keep_their_coverage_near_the_ends(truth):
    rng = np.random.default_rng(0)
    # Luck is skewed: a hopeless team is now and then very lucky.
    samples = truth + np.sign(0.5 - truth) * (0.17 - rng.exponential(0.17, (1000, 40)))
    found = [mean_with_interval([values], adjusted=True) for values in samples]
    assert all(0 <= low <= mean <= high <= 1 for mean, (low, high) in found)
    assert np.mean([low <= truth <= high for _, (low, high) in found]) >= 0.95
