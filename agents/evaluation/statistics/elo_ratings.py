"""Ratings from all games at once, so that their order cannot matter.

A seat wins with a chance in proportion to its agent's strength: Bradley and Terry's model, as Luce extends it
to larger tables. On the Elo scale, 400 points are a factor of ten.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_POINTS = 400 / np.log(10)
_RESAMPLES = 1000
# Wins granted to each agent, over all its tables. They keep a rating finite after a clean sweep.
_GRANTED = 0.5
_NUMBERS_AT_ONCE = 2**19


def ratings(wins: Floats, seats: Floats, anchor: int, resamples: int = _RESAMPLES) -> tuple[Floats, Floats]:
    """Each agent's rating and 95% interval. `seats` counts its seats by table and agent, and `wins` has a
    row for each deal, with a column for each table and agent that `seats` has above zero, in its order.

    The interval comes from reweighting the deals at random (a Bayesian bootstrap). It has no upper end for an
    agent that never lost to the anchor, directly or through others, and no lower end in the opposite case.
    """
    seated = seats > 0
    granted = (_GRANTED * seated / seated.sum(axis=0))[seated]
    fitted = _fit((wins.sum(axis=0) + granted)[None], seats, anchor)[0]
    draws = [_fit(totals, seats, anchor) for totals in _reweighted(wins, granted, seats.size, resamples)]
    low, high = np.quantile(np.concatenate(draws), [0.025, 0.975], axis=0)
    beat = _chains_of_wins(wins.sum(axis=0), seated)
    low = np.where(beat[:, anchor], np.minimum(low, fitted), -np.inf)
    high = np.where(beat[anchor], np.maximum(high, fitted), np.inf)
    return fitted, np.stack([low, high], axis=1)


def _reweighted(wins: Floats, granted: Floats, width: int, resamples: int) -> Iterator[Floats]:
    kinds, counts = np.unique(wins, axis=0, return_counts=True)
    rng = np.random.default_rng(0)
    block = max(1, _NUMBERS_AT_ONCE // max(len(kinds), width))
    for start in range(0, resamples, block):
        rows = min(block, resamples - start)
        totals = rng.gamma(counts, size=(rows, len(counts))) @ kinds
        yield totals + rng.gamma(granted, size=(rows, len(granted))) + 1e-9


def _fit(totals: Floats, seats: Floats, anchor: int) -> Floats:
    """The likeliest ratings for each row of totals, by Newton's method."""
    wins = np.zeros((len(totals), *seats.shape))
    wins[:, seats > 0] = totals
    games = wins.sum(axis=2, keepdims=True)
    agents = seats.shape[1]
    free = np.flatnonzero(np.arange(agents) != anchor)
    strength = np.zeros((len(totals), agents))
    for turn in range(200):
        weights = seats * np.exp(strength[:, None, :])
        chances = weights / weights.sum(axis=2, keepdims=True)
        expected = games * chances
        slope = (wins - expected).sum(axis=1)
        curvature = (expected.sum(axis=1)[:, None, :] + 1e-12) * np.eye(agents)
        curvature -= expected.transpose(0, 2, 1) @ chances
        step = np.linalg.solve(curvature[:, free][:, :, free], slope[:, free, None])[..., 0]
        size = np.abs(step).max(axis=1, keepdims=True)
        # Full steps can overshoot far from the answer, and a shrinking cap rules out going in circles.
        strength[:, free] += step / np.maximum(1, size * (1 + turn / 20))
        if size.max() < 1e-4:
            break
    return strength * _POINTS


def _chains_of_wins(totals: Floats, seated: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether each agent beat each other one, directly or through others."""
    won = np.zeros(seated.shape, np.bool_)
    won[seated] = totals > 0
    beat = won.T @ seated | np.eye(seated.shape[1], dtype=np.bool_)
    return np.linalg.matrix_power(beat, seated.shape[1])
