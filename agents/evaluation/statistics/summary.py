"""Computes a result's statistics and Elo ratings, and decides when an evaluation knows its answer.

Ratings are fitted to all games at once, so their order cannot matter. A seat wins with a probability in
proportion to its agent's strength: the Bradley-Terry model, as Luce extends it to larger tables.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jpenv import OptionError

from ..planning.plans import Plan, Stopping
from ..playing.chunks import Chunk
from .findings import (
    CellGames,
    CellResult,
    Comparison,
    Floats,
    Forfeits,
    GameRecord,
    Interval,
    Rate,
    Standing,
    Strata,
    Stratum,
    Timing,
    estimate,
    mean_loss,
    seat_win_rate,
    shared_deals,
    win_rate,
    win_share_by_deal,
    without_luck,
)

_ELO_PER_LOGIT = 400 / np.log(10)
_RESAMPLES = 1000
# A prior: wins granted to each agent, over all its tables. They keep a rating finite after a clean sweep.
_PRIOR_WINS = 0.5
_NUMBERS_AT_ONCE = 2**19
# Each look sees at least this many times the games of the one before, which keeps all looks cheap.
_GROWTH = 1.05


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


class Analysis:
    """Played games with their statistics, each computed when first asked for. `Result` adds the files."""

    def __init__(self, plan: Plan, chunks: Sequence[Chunk], versions: dict[str, str]) -> None:
        self.plan = plan
        self.versions = versions
        self._chunks = sorted(chunks, key=lambda chunk: (chunk.cell, chunk.first))
        self._names = [entrant.name for entrant in plan.entrants]
        # The number of each cell's first game.
        self._offsets = np.cumsum([0, *(cell.games for cell in plan.cells)]).tolist()

    @property
    def games(self) -> int:
        """The number of games played."""
        return sum(map(len, self._chunks))

    @property
    def complete(self) -> bool:
        """Whether all planned games were played. The journal of an interrupted evaluation has fewer."""
        return self.games == self.plan.games

    def records(self) -> Iterator[GameRecord]:
        """Yields a record of every game, with its agents, outcome and moves, ordered by number."""
        for chunk in self._chunks:
            yield from self._records(chunk)

    @cached_property
    def agents(self) -> list[Standing]:
        """Each agent's win rate, Elo rating and other statistics, in the order that they were given."""
        return [self._standing(entrant) for entrant in self.plan.tested]

    @cached_property
    def win_rates(self) -> list[Rate]:
        """Just the win rates of `agents`, which are quicker to find."""
        return [win_rate(self._strata(entrant), entrant) for entrant in self.plan.tested]

    @cached_property
    def cells(self) -> list[CellResult]:
        """The win rate of each line-up's first agent. In a suite, each agent has an entry for each cell."""
        results = []
        for played in self._cell_games:
            names = [self._names[entrant] for entrant in played.cell.seats]
            rate = win_rate([[played]], played.cell.seats[0])
            results.append(CellResult(played.cell.label, names, **vars(rate)))
        return results

    def score_on(self, cells: Iterable[int]) -> Rate:
        """An agent's mean win rate over some cells of a suite, such as those with held-out partners.

        Args:
            cells: Indices into `cells`, all of one agent.
        """
        chosen = set(cells)
        played = [each for index, each in enumerate(self._cell_games) if index in chosen]
        agents = {each.cell.seats[0] for each in played}
        if self.plan.kind != "suite" or len(played) != len(chosen) or len(agents) != 1:
            raise OptionError("cells: give the indices of some of a suite's cells, all of one agent")
        return win_rate([[each] for each in played], agents.pop())

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """A paired comparison of each two agents: the difference of their win rates, on the same deals."""
        return [self._paired_comparison(*pair) for pair in combinations(self.plan.tested, 2)]

    @cached_property
    def matrix(self) -> list[list[Rate | None]]:
        """The row agent's win rate, from one seat, at tables with the column agent: as opponent or partner.

        Rows and columns are in the order of `agents`. An entry is None if the row agent never has exactly one
        seat at such a table. The diagonal is None, except in cross-play, where it is the agent's own team.
        The matrix is empty for a suite, and for teams without cross-play.
        """
        if not self._agents_compete and self.plan.kind != "cross-play":
            return []
        return [[self._head_to_head(row, column) for column in self.plan.tested] for row in self.plan.tested]

    @cached_property
    def seats(self) -> list[Rate]:
        """Each seat's win rate, whoever sits there. It is empty unless the agents play against each other."""
        return [seat_win_rate(self._cell_games, seat) for seat in self._rated_seats]

    @cached_property
    def forfeits(self) -> list[Forfeits]:
        """The games that agents lost through a fault, with an entry for each agent and kind of fault."""
        examples: dict[tuple[int, str], Forfeits] = {}
        counts: Counter[tuple[int, str]] = Counter()
        for chunk in self._chunks:
            for row, fault in chunk.faults.items():
                seating = self.plan.cells[chunk.cell].seating(chunk.numbers[[row]])
                entrant = int(seating[0, fault.seat])
                number = self._first_number(chunk) + row
                example = Forfeits(self._names[entrant], fault.kind, 0, number, fault.cause, fault.trace)
                examples.setdefault((entrant, fault.kind), example)
                counts[entrant, fault.kind] += 1
        return [replace(examples[key], count=counts[key]) for key in sorted(examples)]

    @cached_property
    def timing(self) -> list[Timing]:
        """Each agent's thinking time, followed by that of the players that a suite brings along."""
        totals = np.zeros((len(self._names), 3))
        for chunk in self._chunks:
            for entrant, *effort in chunk.effort:
                totals[entrant] += effort
        timings = []
        for entrant, name in enumerate(self._names):
            if self.plan.entrants[entrant].seed_of is not None:
                continue
            seconds, decisions, choices = totals[self.plan.seeds_of(entrant)].sum(axis=0).tolist()
            per_decision = _ratio(seconds, decisions)
            per_choice = _ratio(seconds, choices)
            timings.append(Timing(name, seconds, int(decisions), int(choices), per_decision, per_choice))
        return timings

    @cached_property
    def notes(self) -> dict[str, int]:
        """Incidents that cost no game, such as a lost worker, with how often each happened."""
        return dict(Counter(note for chunk in self._chunks for note in chunk.notes))

    def _first_number(self, chunk: Chunk) -> int:
        """The number of a chunk's first game, in the whole evaluation."""
        return self._offsets[chunk.cell] + chunk.first

    def _records(self, chunk: Chunk) -> list[GameRecord]:
        cell = self.plan.cells[chunk.cell]
        seatings = cell.seating(chunk.numbers)
        records = []
        for row, actions in enumerate(chunk.actions()):
            fault = chunk.faults.get(row)
            ending = "truncated" if chunk.truncated[row] else "finished"
            records.append(
                GameRecord(
                    number=self._first_number(chunk) + row,
                    cell=chunk.cell,
                    deal=cell.deal_of(chunk.first + row),
                    agents=[self._names[entrant] for entrant in seatings[row]],
                    wins=chunk.wins[row].tolist(),
                    scores=chunk.scores[row].tolist(),
                    ending="forfeited" if fault else ending,
                    forfeit_seat=fault.seat if fault else None,
                    forfeit_cause=f"{fault.kind}: {fault.cause}" if fault else None,
                    figures={name: float(values[row]) for name, values in chunk.figures.items()},
                    actions=actions.tolist(),
                    luck=None if chunk.luck is None else chunk.luck[row].tolist(),
                )
            )
        return records

    @cached_property
    def _cell_games(self) -> list[CellGames]:
        by_cell: list[list[Chunk]] = [[] for _ in self.plan.cells]
        for chunk in self._chunks:
            by_cell[chunk.cell].append(chunk)
        return [CellGames(self.plan, index, chunks) for index, chunks in enumerate(by_cell)]

    @property
    def _agents_compete(self) -> bool:
        return self.plan.kind in ("match", "tournament")

    @property
    def _rated_seats(self) -> range:
        return range(len(self.plan.cells[0].seats) if self._agents_compete else 0)

    def _own_cells(self, entrant: int) -> list[CellGames]:
        """The cells that make up its win rate. In cross-play that is its own team alone."""
        if self.plan.kind == "cross-play":
            return [played for played in self._cell_games if set(played.cell.seats) == {entrant}]
        return [played for played in self._cell_games if played.seats_of(entrant)]

    def _strata(self, entrant: int) -> list[list[CellGames]]:
        """An entrant's cells, grouped by their deals. Only a suite's cells each have deals of their own."""
        own = self._own_cells(entrant)
        return [[played] for played in own] if self.plan.kind == "suite" else [own]

    def _standing(self, entrant: int) -> Standing:
        own = self._own_cells(entrant)
        name = self._names[entrant]
        rate = self.win_rates[entrant]
        seat_shares = [played.seats_of(entrant) / len(played.cell.seats) for played in own]
        scores = [played.scores[(played.seating == entrant) & played.played_out[:, None]] for played in own]
        played_out = [played.played_out for played in own]
        lost = [played.played_out & (played.won(entrant) == 0) for played in own]
        with_partners = [*own, *(played for played in self._cell_games if played.seats_of(entrant) == 1)]
        rating, rating_interval = self._rating(entrant)
        loss, loss_interval = mean_loss(own[0])
        return Standing(
            name=name,
            games=rate.games,
            win_rate=rate.win_rate,
            interval=rate.interval,
            fair_share=None if self.plan.cooperative else float(np.mean(seat_shares)),
            truncated=sum(played.truncated for played in own),
            forfeits=sum(each.count for each in self.forfeits if each.agent == name),
            trained_against=self.plan.entrants[entrant].trained_against,
            mean_score=_mean(scores),
            figures=self._mean_figures(own, played_out),
            figures_when_lost=self._mean_figures(own, lost),
            by_seat=[seat_win_rate(own, seat, entrant) for seat in self._rated_seats],
            with_others=win_rate([with_partners], entrant) if self.plan.kind == "cross-play" else None,
            rating=rating,
            rating_interval=rating_interval,
            adjusted=rate.adjusted,
            seeds=self.plan.count_seeds(entrant),
            mean_loss=loss,
            loss_interval=loss_interval,
        )

    def _mean_figures(self, cells: Sequence[CellGames], masks: Sequence[Any]) -> dict[str, float]:
        """The means of `Position.summary()`, over the games that each cell's mask selects."""
        names = self._chunks[0].figures if self._chunks else {}
        means = {}
        for name in names:
            mean = _mean([played.figure(name)[mask] for played, mask in zip(cells, masks, strict=True)])
            if mean is not None:
                means[name] = mean
        return means

    def _rating(self, entrant: int) -> tuple[float | None, tuple[float | None, float | None] | None]:
        if self._ratings is None:
            return None, None
        ratings, intervals = self._ratings
        low, high = intervals[entrant]
        return _rounded(ratings[entrant]), (_rounded(low), _rounded(high))

    @cached_property
    def _ratings(self) -> tuple[Floats, Floats] | None:
        if not self._agents_compete:
            return None
        cells = self._cell_games
        deals = shared_deals(cells)
        if not len(deals):
            return None
        seats = np.array([[played.seats_of(entrant) for entrant in self.plan.tested] for played in cells])
        wins = [cells[cell].by_deal(cells[cell].won(entrant), deals) for cell, entrant in np.argwhere(seats)]
        return elo_ratings(np.stack(wins, axis=1), seats, self.plan.anchor)

    def _paired_comparison(self, first: int, second: int) -> Comparison:
        both = (self._strata(first), self._strata(second))
        raw = self._compared(first, second, *both)
        if self.plan.luck is None:
            return raw
        return replace(raw, adjusted=self._compared(first, second, *map(without_luck, both)))

    def _compared(self, first: int, second: int, first_strata: Strata, second_strata: Strata) -> Comparison:
        differences = []
        for first_cells, second_cells in zip(first_strata, second_strata, strict=True):
            cells = [*first_cells, *second_cells]
            deals = shared_deals(cells)
            first_shares = win_share_by_deal(first_cells, first, deals, per_seat=True)
            second_shares = win_share_by_deal(second_cells, second, deals, per_seat=True)
            differences.append(Stratum(cells, deals, first_shares - second_shares))
        difference, (low, high) = estimate(differences, low=-1)
        better = None
        if low > 0:
            better = self._names[first]
        elif high < 0:
            better = self._names[second]
        compared = sum(len(each.deals) for each in differences)
        return Comparison(self._names[first], self._names[second], compared, difference, (low, high), better)

    def _head_to_head(self, row: int, column: int) -> Rate | None:
        if row == column:
            return None if self._agents_compete else win_rate([self._own_cells(row)], row)
        cells = [each for each in self._cell_games if each.seats_of(row) == 1 and each.seats_of(column)]
        return win_rate([cells], row) if cells else None


def _rounded(rating: float) -> float | None:
    return round(float(rating), 1) if np.isfinite(rating) else None


def _ratio(total: float, count: float) -> float | None:
    return total / count if count else None


def _mean(parts: Sequence[Floats]) -> float | None:
    total = float(sum(part.sum() for part in parts))
    return _ratio(total, sum(map(len, parts)))


class Look(NamedTuple):
    """The games of the first so many deals."""

    deals: int
    chunks: list[Chunk]


class StoppingRule:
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
