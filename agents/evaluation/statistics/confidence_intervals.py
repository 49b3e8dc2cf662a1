"""95% confidence intervals for win rates and their differences.

Games on one deal are not independent, so a deal is one observation.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Interval = tuple[float, float]
_ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - _ALPHA / 2)
# The mixture's variance. It makes a confidence sequence tightest at about 300 deals.
_MIXTURE = 0.0265


def mean_with_interval(
    strata: Sequence[NDArray[np.float64]],
    low: float = 0,
    sequential: bool = False,
    least_margin: float = 0,
    adjusted: bool = False,
) -> tuple[float | None, Interval]:
    """The mean of the strata's means, whose expectation is from `low` to 1. Strata must not share deals.

    This is the Agresti-Coull interval, extended to shares of a win: about two pseudo-observations at each
    extreme keep it honest when there are few deals, or when all came out alike.

    Args:
        strata: A value for each deal.
        low: The least that the true mean can be.
        sequential: Whether the interval must hold at whatever point the games were stopped.
        least_margin: The interval reaches at least so far to each side of the mean.
        adjusted: Whether the luck was taken out of the values, which may then lie outside the range.
    """
    if not all(len(values) for values in strata):
        return None, (low, 1.0)
    z = sequential_z(sum(map(len, strata))) if sequential else _Z
    pseudo_count = z**2 / 2 / len(strata)
    centres = []
    variances = []
    for values in strata:
        count = len(values) + 2 * pseudo_count
        centre = (values.sum() + pseudo_count * (low + 1)) / count
        observed_squares = ((values - centre) ** 2).sum()
        pseudo_squares = pseudo_count * ((centre - low) ** 2 + (1 - centre) ** 2)
        centres.append(centre)
        variances.append((observed_squares + pseudo_squares) / count / (count - 1))
    mean = float(np.clip(np.mean([values.mean() for values in strata]), low, 1))
    centre = float(np.mean(centres))
    margin = z * math.sqrt(sum(variances)) / len(strata)
    if adjusted:
        # Shares of a win can err only inwards from an end, which the centre allows for. These err both ways.
        least_margin = max(least_margin, margin)
    lower = max(min(centre - margin, mean - least_margin), low)
    upper = min(max(centre + margin, mean + least_margin), 1.0)
    return mean, (float(lower), float(upper))


def sequential_z(count: int) -> float:
    """The standard errors in a confidence sequence's margin, by Robbins' normal mixture.

    With the variance estimated, this is the asymptotic confidence sequence of Waudby-Smith and others.
    """
    information = count * _MIXTURE
    return math.sqrt(2 * (information + 1) / information * math.log(math.sqrt(information + 1) / _ALPHA))


def student_margin(means: NDArray[np.float64]) -> float:
    """Half the width of Student's t interval for the mean of a few independent values."""
    return float(stdtrit(len(means) - 1, 1 - _ALPHA / 2) * means.std(ddof=1) / math.sqrt(len(means)))
