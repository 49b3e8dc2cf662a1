"""Decides when an evaluation that may stop early knows its answer."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..planning.plans import Plan, Stopping
from ..playing.chunks import Chunk
from .findings import Interval
from .summary import Analysis

# Each look sees at least this many times the games of the one before, which keeps all looks cheap.
_GROWTH = 1.05


class Look(NamedTuple):
    """The games of the first so many deals."""

    deals: int
    chunks: list[Chunk]


class Looks:
    """Looks at the first so many games of every line-up, at points that the plan fixes.

    Games that workers have played ahead never count, so the result is the same for any number of workers.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._chunks_each = 1

    def final(self, chunks: Sequence[Chunk]) -> Look | None:
        """The first look that settles the matter, if there is one yet."""
        plan = self._plan
        cell = plan.cells[0]
        while plan.stopping and len(chunks) >= self._chunks_each * len(plan.cells):
            games = self._chunks_each * cell.chunk
            seen = [chunk for chunk in chunks if chunk.first < games]
            if games >= cell.games or len(seen) < self._chunks_each * len(plan.cells):
                return None
            deals = games // cell.rotations
            if is_settled(Analysis(plan.cut_to(deals), seen, {}), plan.stopping):
                return Look(deals, seen)
            self._chunks_each = math.ceil(self._chunks_each * _GROWTH)
        return None


def is_settled(result: Analysis, stopping: Stopping) -> bool:
    """Where luck is measured, the adjusted figures decide."""

    def is_narrow(estimate: float | None, interval: Interval) -> bool:
        if stopping.margin is None or estimate is None:
            return False
        return all(abs(end - estimate) <= stopping.margin for end in interval)

    if stopping.until_separated:
        comparisons = [each.adjusted or each for each in result.comparisons]
        return all(
            each.better is not None or is_narrow(each.difference, each.interval) for each in comparisons
        )
    rates = [rate.adjusted or rate for rate in result.win_rates]
    return all(is_narrow(rate.win_rate, rate.interval) for rate in rates)
