"""From played games to findings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from ..planning.plans import Plan
from ..playing.chunks import Chunk
from .confidence_intervals import mean_with_interval
from .elo_ratings import ratings
from .findings import CellResult, Comparison, Forfeits, GameRecord, Rate, Standing, Timing
from .win_rates import CellGames, Floats, seat_rate, share_by_deal, shared_deals, win_rate


class Analysis:
    """The findings are computed when first asked for."""

    def __init__(self, plan: Plan, chunks: Sequence[Chunk], versions: dict[str, str]) -> None:
        self.plan = plan
        self.versions = versions
        self._chunks = sorted(chunks, key=lambda chunk: (chunk.cell, chunk.first))
        self._names = [entrant.name for entrant in plan.entrants]
        # The number of each cell's first game.
        self._offsets = np.cumsum([0, *(cell.games for cell in plan.cells)]).tolist()
        self._rivals = plan.kind in ("match", "tournament")

    @property
    def games(self) -> int:
        return sum(map(len, self._chunks))

    @property
    def complete(self) -> bool:
        return self.games == self.plan.games

    def records(self) -> Iterator[GameRecord]:
        """Every game, in the order of their numbers."""
        for chunk in self._chunks:
            yield from self._records(chunk)

    @cached_property
    def agents(self) -> list[Standing]:
        """In the order given."""
        return [self._standing(entrant) for entrant in self.plan.tested]

    @cached_property
    def cells(self) -> list[CellResult]:
        return [
            CellResult(
                tally.cell.label,
                [self._names[entrant] for entrant in tally.cell.seats],
                **vars(win_rate([[tally]], tally.cell.seats[0])),
            )
            for tally in self._tallies
        ]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [self._comparison(*pair) for pair in combinations(self.plan.tested, 2)]

    @cached_property
    def matrix(self) -> list[list[Rate | None]]:
        """The row agent's win rate, from one seat, at tables with the column agent: as rival or partner."""
        if not self._rivals and self.plan.kind != "cross-play":
            return []
        return [[self._meeting(row, column) for column in self.plan.tested] for row in self.plan.tested]

    @cached_property
    def seats(self) -> list[Rate]:
        """Each seat's win rate, whoever sits there."""
        return [seat_rate(self._tallies, seat) for seat in self._rated_seats]

    @cached_property
    def forfeits(self) -> list[Forfeits]:
        examples: dict[tuple[int, str], Forfeits] = {}
        counts: Counter[tuple[int, str]] = Counter()
        for chunk in self._chunks:
            for row, fault in chunk.faults.items():
                entrant = int(self.plan.cells[chunk.cell].seating(chunk.numbers[[row]])[0, fault.seat])
                number = self._offsets[chunk.cell] + chunk.first + row
                example = Forfeits(self._names[entrant], fault.kind, 0, number, fault.cause, fault.trace)
                examples.setdefault((entrant, fault.kind), example)
                counts[entrant, fault.kind] += 1
        return [replace(examples[key], count=counts[key]) for key in sorted(examples)]

    @cached_property
    def timing(self) -> list[Timing]:
        totals = np.zeros((len(self._names), 3))
        for chunk in self._chunks:
            for entrant, *effort in chunk.effort:
                totals[entrant] += effort
        return [
            Timing(name, time, int(moves), int(choices), _ratio(time, moves), _ratio(time, choices))
            for name, (time, moves, choices) in zip(self._names, totals.tolist(), strict=True)
        ]

    @cached_property
    def notes(self) -> dict[str, int]:
        """Mishaps that cost no game, with how often each happened."""
        return dict(Counter(note for chunk in self._chunks for note in chunk.notes))

    def _records(self, chunk: Chunk) -> list[GameRecord]:
        cell = self.plan.cells[chunk.cell]
        records = []
        for row, (seating, actions) in enumerate(
            zip(cell.seating(chunk.numbers), chunk.actions(), strict=True)
        ):
            fault = chunk.faults.get(row)
            records.append(
                GameRecord(
                    number=self._offsets[chunk.cell] + chunk.first + row,
                    cell=chunk.cell,
                    deal=cell.deal_of(chunk.first + row),
                    agents=[self._names[entrant] for entrant in seating],
                    wins=chunk.wins[row].tolist(),
                    scores=chunk.scores[row].tolist(),
                    ending="forfeited" if fault else "truncated" if chunk.truncated[row] else "finished",
                    forfeit_seat=fault.seat if fault else None,
                    forfeit_cause=f"{fault.kind}: {fault.cause}" if fault else None,
                    figures={name: float(values[row]) for name, values in chunk.figures.items()},
                    actions=actions.tolist(),
                )
            )
        return records

    @cached_property
    def _tallies(self) -> list[CellGames]:
        by_cell: list[list[Chunk]] = [[] for _ in self.plan.cells]
        for chunk in self._chunks:
            by_cell[chunk.cell].append(chunk)
        return [CellGames(self.plan, index, chunks) for index, chunks in enumerate(by_cell)]

    @property
    def _rated_seats(self) -> range:
        return range(len(self.plan.cells[0].seats) if self._rivals else 0)

    def _own(self, entrant: int) -> list[CellGames]:
        """The cells that make up its win rate. In cross-play that is its own team alone."""
        if self.plan.kind == "cross-play":
            return [tally for tally in self._tallies if set(tally.cell.seats) == {entrant}]
        return [tally for tally in self._tallies if tally.seats_of(entrant)]

    def _strata(self, entrant: int) -> list[list[CellGames]]:
        own = self._own(entrant)
        return [[tally] for tally in own] if self.plan.kind == "suite" else [own]

    def _standing(self, entrant: int) -> Standing:
        own = self._own(entrant)
        name = self._names[entrant]
        shares = [tally.seats_of(entrant) / len(tally.cell.seats) for tally in own]
        scores = [tally.scores[(tally.seating == entrant) & tally.played_out[:, None]] for tally in own]
        guest = [each for each in self._tallies if each.seats_of(entrant) == 1]
        return Standing(
            name=name,
            **vars(win_rate(self._strata(entrant), entrant)),
            fair_share=None if self.plan.cooperative else float(np.mean(shares)),
            truncated=sum(tally.truncated for tally in own),
            forfeits=sum(each.count for each in self.forfeits if each.agent == name),
            trained_against=self.plan.entrants[entrant].trained_against,
            mean_score=_mean(scores),
            figures=self._figures(own, [tally.played_out for tally in own]),
            figures_when_lost=self._figures(
                own, [each.played_out & (each.won(entrant) == 0) for each in own]
            ),
            by_seat=[seat_rate(own, seat, entrant) for seat in self._rated_seats],
            with_others=win_rate([guest], entrant) if self.plan.kind == "cross-play" else None,
            **self._rating(entrant),
        )

    def _figures(self, tallies: Sequence[CellGames], chosen: Sequence[Any]) -> dict[str, float]:
        names = self._chunks[0].figures if self._chunks else {}
        means = {
            name: _mean([tally.figure(name)[rows] for tally, rows in zip(tallies, chosen, strict=True)])
            for name in names
        }
        return {name: mean for name, mean in means.items() if mean is not None}

    def _rating(self, entrant: int) -> dict[str, Any]:
        if self._ratings is None:
            return {"rating": None, "rating_interval": None}
        fitted, intervals = self._ratings
        ends = tuple(round(end, 1) if np.isfinite(end) else None for end in intervals[entrant].tolist())
        return {"rating": round(float(fitted[entrant]), 1), "rating_interval": ends}

    @cached_property
    def _ratings(self) -> tuple[Floats, Floats] | None:
        if not self._rivals or not len(deals := shared_deals(self._tallies)):
            return None
        seats = np.array([[tally.seats_of(each) for each in self.plan.tested] for tally in self._tallies])
        wins = [
            self._tallies[cell].by_deal(self._tallies[cell].won(entrant), deals)
            for cell, entrant in np.argwhere(seats)
        ]
        return ratings(np.stack(wins, axis=1), seats, self.plan.anchor)

    def _comparison(self, first: int, second: int) -> Comparison:
        differences = list(self._differences(first, second))
        difference, (low, high) = mean_with_interval(differences, low=-1)
        names = self._names[first], self._names[second]
        better = names[0] if low > 0 else names[1] if high < 0 else None
        return Comparison(*names, sum(map(len, differences)), difference, (low, high), better)

    def _differences(self, first: int, second: int) -> Iterator[Floats]:
        for ours, theirs in zip(self._strata(first), self._strata(second), strict=True):
            deals = shared_deals([*ours, *theirs])
            yield share_by_deal(ours, first, deals, True) - share_by_deal(theirs, second, deals, True)

    def _meeting(self, row: int, column: int) -> Rate | None:
        if row == column:
            return None if self._rivals else win_rate([self._own(row)], row)
        tallies = [each for each in self._tallies if each.seats_of(row) == 1 and each.seats_of(column)]
        return win_rate([tallies], row) if tallies else None


def _ratio(total: float, count: float) -> float | None:
    return total / count if count else None


def _mean(parts: Sequence[Floats]) -> float | None:
    return _ratio(float(sum(part.sum() for part in parts)), sum(map(len, parts)))
