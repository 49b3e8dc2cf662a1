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
    """The finished games of one cell, a row for each, in order.

    Attributes:
        seating: The entrant in each seat of each game.
        deals: The finished deals, in order.
        played_out: Whether each game ended without a forfeit.
    """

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


def win_rate(strata: Sequence[Sequence[CellGames]], entrant: int) -> Rate:
    """The mean win rate over strata. The cells of a stratum play the same deals, and no two strata do."""
    games = 0
    shares = []
    for cells in strata:
        deals = shared_deals(cells)
        games += len(deals) * sum(played.cell.rotations for played in cells)
        shares.append(win_share_by_deal(cells, entrant, deals))
    mean, interval = mean_with_interval(shares)
    return Rate(games, mean, interval)


def seat_win_rate(cells: Sequence[CellGames], seat: int, entrant: int | None = None) -> Rate:
    """The win rate of a seat, whoever sits there or only with this entrant in it."""
    deals = shared_deals(cells)
    wins = np.zeros(len(deals))
    games = np.zeros(len(deals))
    for played in cells:
        counted = np.full(len(played.wins), True) if entrant is None else played.seating[:, seat] == entrant
        wins += played.by_deal(played.wins[:, seat] * counted, deals)
        games += played.by_deal(counted, deals)
    mean, interval = mean_with_interval([wins / games])
    return Rate(int(games.sum()), mean, interval)
