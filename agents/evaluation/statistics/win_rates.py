"""A cell's games as arrays, and win rates from them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..planning.plans import Plan
from ..playing.chunks import Chunk
from .confidence_intervals import mean_with_interval
from .findings import Rate

Floats = NDArray[np.float64]


class CellGames:
    """The finished games of one cell, a row for each, in order."""

    def __init__(self, plan: Plan, index: int, chunks: Sequence[Chunk]) -> None:
        self.cell = plan.cells[index]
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

    def seats_of(self, entrant: int) -> int:
        return self.cell.seats.count(entrant)

    def won(self, entrant: int) -> Floats:
        """Its share of each game."""
        return self.wins[:, 0] if self.cooperative else (self.wins * (self.seating == entrant)).sum(axis=1)

    def by_deal(self, by_game: NDArray[np.generic], deals: NDArray[np.int64]) -> Floats:
        """The sums over each of these deals' games."""
        sums = by_game.reshape(-1, self.cell.rotations).sum(axis=1, dtype=np.float64)
        return sums[np.searchsorted(self.deals, deals)]

    def figure(self, name: str) -> Floats:
        return np.concatenate([np.zeros(0), *(chunk.figures[name] for chunk in self.chunks)])


def shared_deals(tallies: Sequence[CellGames]) -> NDArray[np.int64]:
    """The deals that all of these cells have finished."""
    deals = tallies[0].deals
    for tally in tallies[1:]:
        deals = np.intersect1d(deals, tally.deals, assume_unique=True)
    return deals


def share_by_deal(
    tallies: Sequence[CellGames], entrant: int, deals: NDArray[np.int64], per_seat: bool = False
) -> Floats:
    wins = sum(tally.by_deal(tally.won(entrant), deals) for tally in tallies)
    chances = sum(
        tally.cell.rotations * (tally.seats_of(entrant) if per_seat and not tally.cooperative else 1)
        for tally in tallies
    )
    return np.asarray(wins) / chances


def win_rate(strata: Sequence[Sequence[CellGames]], entrant: int) -> Rate:
    """The cells of a stratum play the same deals, and no two strata do."""
    deals = [shared_deals(tallies) for tallies in strata]
    games = sum(
        len(own) * each.cell.rotations for own, tallies in zip(deals, strata, strict=True) for each in tallies
    )
    shares = [share_by_deal(tallies, entrant, own) for own, tallies in zip(deals, strata, strict=True)]
    return Rate(games, *mean_with_interval(shares))


def seat_rate(tallies: Sequence[CellGames], seat: int, entrant: int | None = None) -> Rate:
    """The win rate of a seat, whoever sits there or only with this entrant in it."""
    deals = shared_deals(tallies)
    wins, games = np.zeros((2, len(deals)))
    for tally in tallies:
        there = np.full(len(tally.wins), True) if entrant is None else tally.seating[:, seat] == entrant
        wins += tally.by_deal(tally.wins[:, seat] * there, deals)
        games += tally.by_deal(there, deals)
    return Rate(int(games.sum()), *mean_with_interval([wins / games]))
