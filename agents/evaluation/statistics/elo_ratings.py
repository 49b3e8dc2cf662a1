"""Elo ratings, fitted to all games at once so that their order cannot matter.

A seat wins with a probability in proportion to its agent's strength: the Bradley-Terry model, as Luce extends
it to larger tables. On the Elo scale, 400 points are a factor of ten.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_ELO_PER_LOGIT = 400 / np.log(10)
_RESAMPLES = 1000
# A prior: wins granted to each agent, over all its tables. They keep a rating finite after a clean sweep.
_PRIOR_WINS = 0.5
_NUMBERS_AT_ONCE = 2**19


def elo_ratings(
    wins: Floats, seats: Floats, anchor: int, resamples: int = _RESAMPLES
) -> tuple[Floats, Floats]:
    """Each agent's rating and its 95% confidence interval.

    The interval comes from reweighting the deals at random (a Bayesian bootstrap). It has no upper end for an
    agent that never lost to the anchor, directly or through others, and no lower end in the opposite case.

    Args:
        wins: A row for each deal, with a column for each entry of `seats` that is above zero, in its order.
        seats: How many seats each agent has at each table, as (tables, agents).
        anchor: The agent whose rating is 0.
        resamples: The number of bootstrap samples.
    """
    seated = seats > 0
    prior = (_PRIOR_WINS * seated / seated.sum(axis=0))[seated]
    total_wins = wins.sum(axis=0)
    fitted = _fit_bradley_terry((total_wins + prior)[None], seats, anchor)[0]

    resampled = _bootstrap_totals(wins, prior, seats.size, resamples)
    draws = [_fit_bradley_terry(totals, seats, anchor) for totals in resampled]
    low, high = np.quantile(np.concatenate(draws), [0.025, 0.975], axis=0)
    beat = _beat_transitively(total_wins, seated)
    low = np.where(beat[:, anchor], np.minimum(low, fitted), -np.inf)
    high = np.where(beat[anchor], np.maximum(high, fitted), np.inf)
    return fitted, np.stack([low, high], axis=1)


def _bootstrap_totals(wins: Floats, prior: Floats, width: int, resamples: int) -> Iterator[Floats]:
    """Total wins under random weights for the deals, in blocks of rows that bound the memory."""
    outcomes, counts = np.unique(wins, axis=0, return_counts=True)
    rng = np.random.default_rng(0)
    block = max(1, _NUMBERS_AT_ONCE // max(len(outcomes), width))
    for start in range(0, resamples, block):
        rows = min(block, resamples - start)
        totals = rng.gamma(counts, size=(rows, len(counts))) @ outcomes
        yield totals + rng.gamma(prior, size=(rows, len(prior))) + 1e-9


def _fit_bradley_terry(totals: Floats, seats: Floats, anchor: int) -> Floats:
    """The maximum-likelihood ratings for each row of totals, by Newton's method."""
    wins = np.zeros((len(totals), *seats.shape))
    wins[:, seats > 0] = totals
    games = wins.sum(axis=2, keepdims=True)
    agents = seats.shape[1]
    free = np.flatnonzero(np.arange(agents) != anchor)
    strength = np.zeros((len(totals), agents))
    for iteration in range(200):
        weights = seats * np.exp(strength[:, None, :])
        probs = weights / weights.sum(axis=2, keepdims=True)
        expected = games * probs
        gradient = (wins - expected).sum(axis=1)
        information = (expected.sum(axis=1)[:, None, :] + 1e-12) * np.eye(agents)
        information -= expected.transpose(0, 2, 1) @ probs
        step = np.linalg.solve(information[:, free][:, :, free], gradient[:, free, None])[..., 0]
        size = np.abs(step).max(axis=1, keepdims=True)
        # Full steps can overshoot far from the answer, and a shrinking cap rules out going in circles.
        strength[:, free] += step / np.maximum(1, size * (1 + iteration / 20))
        if size.max() < 1e-4:
            break
    return strength * _ELO_PER_LOGIT


def _beat_transitively(totals: Floats, seated: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether each agent beat each other one, directly or through others."""
    won = np.zeros(seated.shape, np.bool_)
    won[seated] = totals > 0
    beat = won.T @ seated | np.eye(seated.shape[1], dtype=np.bool_)
    return np.linalg.matrix_power(beat, seated.shape[1])
