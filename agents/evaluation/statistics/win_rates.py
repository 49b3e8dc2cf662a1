"""A cell's games as arrays, and win rates from them."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..planning.plans import Plan, seed_on_deal
from ..playing.chunks import Chunk
from .findings import Interval, Rate, mean_with_interval, student_margin

Floats = NDArray[np.float64]


class CellGames:
    """The finished games of one cell, a row for each, in order.

    Attributes:
        seating: The entrant in each seat of each game.
        deals: The finished deals, in order.
        played_out: Whether each game ended without a forfeit.
    """

    is_adjusted = False

    def __init__(self, plan: Plan, index: int, chunks: Sequence[Chunk]) -> None:
        self.cell = plan.cells[index]
        self.plan = plan
        self.cooperative = plan.cooperative
        self.chunks = chunks
        self.numbers = np.concatenate([np.zeros(0, np.int64), *(chunk.numbers for chunk in chunks)])
        self.seating = self.cell.seating(self.numbers)
        self.deals = self.cell.deal_of(self.numbers[:: self.cell.rotations])
        nothing = np.zeros((0, len(self.cell.seats)))
        self.wins = np.concatenate([nothing, *(chunk.wins for chunk in chunks)])
        self.scores = np.concatenate([nothing, *(chunk.scores for chunk in chunks)])
        self.truncated = sum(int(chunk.truncated.sum()) for chunk in chunks)
        forfeited = [chunk.first + row for chunk in chunks for row in chunk.faults]
        self.played_out = ~np.isin(self.numbers, forfeited)

    @cached_property
    def without_luck(self) -> "CellGames":
        """The same games, with each one's luck taken from its shares of the win."""
        adjusted = copy(self)
        adjusted.is_adjusted = True
        luck = [chunk.luck for chunk in self.chunks if chunk.luck is not None]
        adjusted.wins = self.wins - np.concatenate([self.wins[:0], *luck])
        return adjusted

    def seats_of(self, entrant: int) -> int:
        return self.cell.seats.count(entrant)

    def won(self, entrant: int) -> Floats:
        """The entrant's share of the win in each game."""
        if self.cooperative:
            return self.wins[:, 0]
        own_seats = self.seating == entrant
        return (self.wins * own_seats).sum(axis=1)

    def by_deal(self, by_game: NDArray[np.generic], deals: NDArray[np.int64]) -> Floats:
        """The sums over each of these deals' games."""
        sums = by_game.reshape(-1, self.cell.rotations).sum(axis=1, dtype=np.float64)
        return sums[np.searchsorted(self.deals, deals)]

    def figure(self, name: str) -> Floats:
        return np.concatenate([np.zeros(0), *(chunk.figures[name] for chunk in self.chunks)])


Strata = Sequence[Sequence[CellGames]]


class Stratum(NamedTuple):
    """A value for each of the deals that some cells share."""

    cells: Sequence[CellGames]
    deals: NDArray[np.int64]
    values: Floats


def shared_deals(cells: Sequence[CellGames]) -> NDArray[np.int64]:
    """The deals that all of these cells have finished."""
    deals = cells[0].deals
    for played in cells[1:]:
        deals = np.intersect1d(deals, played.deals, assume_unique=True)
    return deals


def win_share_by_deal(
    cells: Sequence[CellGames], entrant: int, deals: NDArray[np.int64], per_seat: bool = False
) -> Floats:
    """The entrant's win rate on each of these deals, for all its seats together or `per_seat`."""
    wins = np.zeros(len(deals))
    attempts = 0
    for played in cells:
        seats = played.seats_of(entrant) if per_seat and not played.cooperative else 1
        wins += played.by_deal(played.won(entrant), deals)
        attempts += played.cell.rotations * seats
    return wins / attempts


def estimate(strata: Sequence[Stratum], low: float = 0) -> tuple[float | None, Interval]:
    """The mean over strata, with the kind of interval that the plan calls for."""
    plan = strata[0].cells[0].plan
    entrants = {entrant for each in strata for played in each.cells for entrant in played.cell.seats}
    seed_counts = {len(plan.seeds_of(entrant)) for entrant in entrants} - {1}
    # Methods with as many seeds share their deals alike, so one margin covers them all.
    over_seeds = math.hypot(*(_margin_over_seeds(strata, count) for count in seed_counts))
    values = [each.values for each in strata]
    return mean_with_interval(values, low, bool(plan.stopping), over_seeds, strata[0].cells[0].is_adjusted)


def _margin_over_seeds(strata: Sequence[Stratum], seeds: int) -> float:
    """No two seeds share a deal, so the spread of their means holds that of the deals too."""
    means = np.zeros(seeds)
    for stratum in strata:
        seed_of_deal = seed_on_deal(stratum.deals, seeds)
        counts = np.bincount(seed_of_deal, minlength=seeds)
        if not counts.all():
            return math.inf
        means += np.bincount(seed_of_deal, stratum.values) / counts / len(strata)
    return student_margin(means)


def win_rate(strata: Sequence[Sequence[CellGames]], entrant: int) -> Rate:
    """The mean win rate over strata. The cells of a stratum play the same deals, and no two strata do."""
    return _with_adjusted(partial(_win_rate, entrant=entrant), strata)


def seat_win_rate(cells: Sequence[CellGames], seat: int, entrant: int | None = None) -> Rate:
    """The win rate of a seat, whoever sits there or only with this entrant in it."""
    return _with_adjusted(partial(_seat_win_rate, seat=seat, entrant=entrant), [cells])


def without_luck(strata: Strata) -> Strata:
    return [[played.without_luck for played in cells] for cells in strata]


def _with_adjusted(find_rate: Callable[[Strata], Rate], strata: Strata) -> Rate:
    has_luck = strata[0][0].plan.luck is not None
    return replace(find_rate(strata), adjusted=find_rate(without_luck(strata)) if has_luck else None)


def _win_rate(strata: Strata, entrant: int) -> Rate:
    games = 0
    shares = []
    for cells in strata:
        deals = shared_deals(cells)
        games += len(deals) * sum(played.cell.rotations for played in cells)
        shares.append(Stratum(cells, deals, win_share_by_deal(cells, entrant, deals)))
    return Rate(games, *estimate(shares))


def _seat_win_rate(strata: Strata, seat: int, entrant: int | None) -> Rate:
    (cells,) = strata
    deals = shared_deals(cells)
    wins = np.zeros(len(deals))
    games = np.zeros(len(deals))
    for played in cells:
        counted = np.full(len(played.wins), True) if entrant is None else played.seating[:, seat] == entrant
        wins += played.by_deal(played.wins[:, seat] * counted, deals)
        games += played.by_deal(counted, deals)
    return Rate(int(games.sum()), *estimate([Stratum(cells, deals, wins / games)]))
