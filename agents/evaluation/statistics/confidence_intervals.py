"""95% confidence intervals for win rates and their differences.

Games on one deal are not independent, so a deal is one observation.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Interval = tuple[float, float]
_Z = NormalDist().inv_cdf(0.975)


def mean_with_interval(
    strata: Sequence[NDArray[np.float64]], low: float = 0
) -> tuple[float | None, Interval]:
    """The mean of the strata's means, for values from `low` to 1. Strata must not share deals.

    This is the Agresti-Coull interval, extended to shares of a win: about two pseudo-observations at each
    extreme keep it honest when there are few deals, or when all came out alike.
    """
    if not all(len(values) for values in strata):
        return None, (low, 1.0)
    pseudo_count = _Z**2 / 2 / len(strata)
    centres = []
    variances = []
    for values in strata:
        count = len(values) + 2 * pseudo_count
        centre = (values.sum() + pseudo_count * (low + 1)) / count
        observed_squares = ((values - centre) ** 2).sum()
        pseudo_squares = pseudo_count * ((centre - low) ** 2 + (1 - centre) ** 2)
        centres.append(centre)
        variances.append((observed_squares + pseudo_squares) / count / (count - 1))
    mean = float(np.mean([values.mean() for values in strata]))
    centre = np.mean(centres)
    margin = _Z * np.sqrt(np.sum(variances)) / len(strata)
    lower = float(np.clip(centre - margin, low, mean))
    upper = float(np.clip(centre + margin, mean, 1))
    return mean, (lower, upper)
