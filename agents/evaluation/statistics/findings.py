"""The records that a result is made of, and their win rates with 95% confidence intervals.

The records' field names are the keys of a result's JSON. Games on one deal are not independent, so a deal is
one observation.
"""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from ..planning.plans import Plan, seed_on_deal
from ..playing.chunks import Chunk

Interval = tuple[float, float]
_ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - _ALPHA / 2)
# The mixture's variance. It makes a confidence sequence tightest at about 300 deals.
_MIXTURE = 0.0265
Floats = NDArray[np.float64]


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


@dataclass(frozen=True)
class Rate:
    """A win rate with its confidence interval.

    Attributes:
        games: The number of games behind it.
        win_rate: The share of those games won, from 0 to 1. It is None until a game has been played.
        interval: The low and high end of its 95% confidence interval.
        adjusted: The same rate with the luck taken out. It is None unless `luck` was given.
    """

    games: int
    win_rate: float | None
    interval: Interval
    adjusted: "Rate | None" = None


@dataclass(frozen=True)
class Standing:
    """One agent's statistics.

    Attributes:
        name: The agent's name. A repeated name gets a number, as in "greedy#2".
        games: The number of games behind its win rate. In cross-play these are its own team's games.
        win_rate: The share of its games that one of its seats won; a shared win counts as its share. In a
            suite it is the mean over the cells. It is None until a game has been played.
        interval: The low and high end of the win rate's 95% confidence interval.
        fair_share: The win rate that it would have among equals. It is None in a cooperative game.
        truncated: How many of its games were cut off at the game's limit of turns or rounds.
        forfeits: How many games it lost through a fault of its own.
        trained_against: The names of its opponents in training, if it records them.
        mean_score: The mean final score of its seats, in games without a forfeit. None if there are none.
        figures: The means of `Position.summary()` at the end of its games without a forfeit.
        figures_when_lost: The same means, over only the games that it lost.
        by_seat: Its win rate from each seat. It is empty unless the agents play against each other.
        with_others: In cross-play, its win rate from one seat among each of the agents in turn, its own
            kind included, so that all agents have the same partners. Otherwise None.
        rating: Its Elo rating by the Bradley-Terry model, with the anchor at 0. It is None unless the agents
            play against each other.
        rating_interval: The rating's 95% bootstrap interval, or None without a rating. An end is None if
            the games set no bound on that side.
        adjusted: Its win rate with the luck taken out. It is None unless `luck` was given.
        seeds: How many seeds of one method share its games. Its intervals are over those too.
        mean_loss: On puzzles, the mean chance to win that its answers lost against the best move, and else
            None. Its `win_rate` is then its share of best moves.
        loss_interval: The 95% confidence interval of `mean_loss`, or None.
    """

    name: str
    games: int
    win_rate: float | None
    interval: Interval
    fair_share: float | None
    truncated: int
    forfeits: int
    trained_against: tuple[str, ...]
    mean_score: float | None
    figures: dict[str, float]
    figures_when_lost: dict[str, float]
    by_seat: list[Rate]
    with_others: Rate | None
    rating: float | None
    rating_interval: tuple[float | None, float | None] | None
    adjusted: Rate | None = None
    seeds: int = 1
    mean_loss: float | None = None
    loss_interval: Interval | None = None


@dataclass(frozen=True)
class CellResult:
    """The result of one cell: one line-up of agents, on one run of deals.

    Attributes:
        label: What sets a suite's cell apart, such as "against greedy-v0". It is empty outside a suite.
        agents: The names of the agents by seat, before the seats rotate.
        games: The number of games played.
        win_rate: The win rate of the first of `agents`. It is None until a game has been played.
        interval: The low and high end of its 95% confidence interval.
        adjusted: The same rate with the luck taken out. It is None unless `luck` was given.
    """

    label: str
    agents: list[str]
    games: int
    win_rate: float | None
    interval: Interval
    adjusted: Rate | None = None


@dataclass(frozen=True)
class Comparison:
    """A paired comparison of two agents, on the deals that both played.

    Attributes:
        first: One agent's name.
        second: The other agent's name.
        deals: The number of deals compared.
        difference: The first agent's win rate per seat less the second's, from -1 to 1. In a cooperative game
            it compares their teams' win rates. It is None until both have finished a deal.
        interval: The low and high end of the difference's 95% confidence interval.
        better: The name of the better agent, or None if the interval includes 0.
        adjusted: The same comparison with the luck taken out. It is None unless `luck` was given.
    """

    first: str
    second: str
    deals: int
    difference: float | None
    interval: Interval
    better: str | None
    adjusted: "Comparison | None" = None


@dataclass(frozen=True)
class Forfeits:
    """An agent's forfeits of one kind, with the first of them as an example.

    Attributes:
        agent: The agent's name.
        kind: "error", "illegal action", "time-out" or "crash".
        count: How many games it forfeited in this way.
        game: The number of the first such game, for `Result.replay`.
        cause: What went wrong in that game.
        trace: The last frames of the traceback, if the agent raised an error. Otherwise it is empty.
    """

    agent: str
    kind: str
    count: int
    game: int
    cause: str
    trace: str


@dataclass(frozen=True)
class Timing:
    """An agent's thinking time, as wall time without compiling.

    Attributes:
        agent: The agent's name.
        seconds: The time that all its decisions took.
        decisions: How often it was asked for an action.
        choices: How many of those decisions had more than one legal action.
        seconds_per_decision: `seconds` divided by `decisions`, or None if there were none.
        seconds_per_choice: `seconds` divided by `choices`, or None if there were none.
    """

    agent: str
    seconds: float
    decisions: int
    choices: int
    seconds_per_decision: float | None
    seconds_per_choice: float | None


@dataclass(frozen=True)
class GameRecord:
    """One game of an evaluation.

    Attributes:
        number: The game's number in the whole evaluation, which `Result.replay` takes.
        cell: The index of its line-up in `Result.cells`.
        deal: The number of its deal. Within one seed and game, the same number gives the same deal.
        agents: The agents' names, by seat.
        wins: Each seat's share of the win. In a cooperative game all seats have 1, or all have 0.
        scores: Each seat's score at the end.
        ending: "finished", "truncated" or "forfeited".
        forfeit_seat: The seat that forfeited, or None.
        forfeit_cause: The kind and the cause of the forfeit, or None.
        figures: `Position.summary()` at the end.
        actions: The ids of the actions played, in order.
        luck: How much chance added to each seat's chance to win. It is None unless `luck` was given.
    """

    number: int
    cell: int
    deal: int
    agents: list[str]
    wins: list[float]
    scores: list[float]
    ending: str
    forfeit_seat: int | None
    forfeit_cause: str | None
    figures: dict[str, float]
    actions: list[int]
    luck: list[float] | None = None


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
    seed_counts = {plan.count_seeds(entrant) for entrant in entrants} - {1}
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


def mean_loss(played: CellGames) -> tuple[float | None, Interval | None]:
    """Of a cell of puzzles. Losses are small, so made-up observations at the extremes would swamp them."""
    if not (played.plan.puzzles and played.chunks):
        return None, None
    losses = played.figure("loss")
    margin = student_margin(losses) if len(losses) > 1 else 1
    if (seeds := played.plan.count_seeds(played.cell.seats[0])) > 1:
        margin = max(margin, _margin_over_seeds([Stratum([played], played.deals, losses)], seeds))
    mean = float(losses.mean())
    return mean, (max(mean - margin, 0.0), min(mean + margin, 1.0))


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
