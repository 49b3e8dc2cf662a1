"""The tables of a report, which the terminal and the HTML page both show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..statistics.analysis import Analysis
from ..statistics.findings import CellResult, Rate, Standing
from .text import duration, percent, span


class Point(NamedTuple):
    """A value with its interval. An end is None where it has no bound."""

    label: str
    value: float | None
    low: float | None
    high: float | None


class Plot(NamedTuple):
    points: list[Point]
    # Whether the values are shares from 0 to 1.
    shares: bool = True
    # A value to draw a line at.
    reference: float | None = None


@dataclass
class Section:
    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str = ""
    plot: Plot | None = None
    # For a matrix: a share for each entry after a row's first.
    shading: list[list[float | None]] = field(default_factory=list)
    # The columns that hold words, not figures.
    text_columns: tuple[int, ...] = (0,)


def headline(result: Analysis) -> str:
    games = f"{result.games:,} games"
    if not result.complete:
        games = f"{result.games:,} of {result.plan.games:,} games (UNFINISHED)"
    return f"{result.plan.title}: {games}, seed {result.plan.seed}"


def sections(result: Analysis) -> list[Section]:
    makers = (_standings, _cells, _ratings, _matrix, _comparisons, _seats, _figures, _timing, _faults)
    return [section for make in makers for section in make(result) if section.rows]


def _standings(result: Analysis) -> Iterator[Section]:
    agents = result.agents
    suite = result.plan.kind == "suite"
    shares = {each.fair_share for each in agents}
    columns = {
        "Agent": [each.name for each in agents],
        "Games": [f"{each.games:,}" for each in agents],
        "Score" if suite else "Win rate": [percent(each.win_rate) for each in agents],
        "95% interval": [span(each.interval) for each in agents],
    }
    if not suite and not shares <= {None, 0.5}:
        columns["Fair share"] = [percent(each.fair_share) for each in agents]
    if result.plan.kind == "cross-play":
        columns["With others"] = [_rate(each.with_others) for each in agents]
    if any(each.truncated for each in agents):
        columns["Truncated"] = [f"{each.truncated:,}" for each in agents]
    if any(each.forfeits for each in agents):
        columns["Forfeits"] = [f"{each.forfeits:,}" for each in agents]
    notes = ["The score is the mean win rate over the suite's cells."] if suite else []
    for each in result.plan.entrants:
        if each.tested and each.trained_against:
            notes.append(f"{each.name} trained against: {', '.join(each.trained_against)}.")
    common_fair_share = None if suite or len(shares) > 1 else agents[0].fair_share
    plot = Plot([_point(each.name, each) for each in agents], reference=common_fair_share)
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    yield Section("Scores" if suite else "Win rates", list(columns), rows, "\n".join(notes), plot)


def _cells(result: Analysis) -> Iterator[Section]:
    if result.plan.kind == "suite":
        for agent in result.agents:
            cells = [cell for cell in result.cells if cell.agents[0] == agent.name]
            rows = [
                [each.label, f"{each.games:,}", percent(each.win_rate), span(each.interval)] for each in cells
            ]
            plot = Plot([_point(each.label, each) for each in cells])
            yield Section(
                f"Cells of {agent.name}", ["Cell", "Games", "Win rate", "95% interval"], rows, plot=plot
            )


def _ratings(result: Analysis) -> Iterator[Section]:
    if result.plan.kind != "tournament":
        return
    rated = [
        Point(each.name, each.rating, *each.rating_interval) for each in result.agents if each.rating_interval
    ]
    rated.sort(key=lambda point: -(point.value or 0))
    anchor = result.plan.entrants[result.plan.anchor].name
    rows = [
        [each.label, f"{each.value:+.0f}", "anchor" if each.label == anchor else _bounds(each)]
        for each in rated
    ]
    note = "Elo scale: 400 points more make a seat ten times as likely to win."
    yield Section(
        "Ratings", ["Agent", "Rating", "95% interval"], rows, note, Plot(rated, shares=False, reference=0)
    )


def _matrix(result: Analysis) -> Iterator[Section]:
    if result.plan.kind not in ("tournament", "cross-play"):
        return
    names = [each.name for each in result.agents]
    rows = [
        [name, *(_rate(each, "\n") for each in row)] for name, row in zip(names, result.matrix, strict=True)
    ]
    title = "Head to head"
    note = "The row agent's win rate, from one seat, at tables with the column agent."
    if result.plan.cooperative:
        title = "Cross-play"
        note = "The team's win rate with the row agent in one seat, the column's in the rest."
    shading = [[None if each is None else each.win_rate for each in row] for row in result.matrix]
    yield Section(title, ["", *names], rows, note, shading=shading)


def _comparisons(result: Analysis) -> Iterator[Section]:
    rows = [
        [
            f"{each.first} - {each.second}",
            "-" if each.difference is None else f"{100 * each.difference:+.1f}",
            " to ".join(f"{100 * end:+.1f}" for end in each.interval),
            "cannot be told apart" if each.better is None else f"{each.better} is better",
        ]
        for each in result.comparisons
    ]
    note = f"In points of win rate{'' if result.plan.cooperative else ' per seat'}, on the same deals."
    yield Section(
        "Deal by deal", ["Agents", "Difference", "95% interval", "Verdict"], rows, note, text_columns=(0, 3)
    )


def _seats(result: Analysis) -> Iterator[Section]:
    if result.seats:
        seats = [f"Seat {seat}" for seat in range(len(result.seats))]
        gap = "\n" if len(seats) > 2 else " "
        rows = [[each.name, *(_rate(rate, gap) for rate in each.by_seat)] for each in result.agents]
        rows.append(["(anyone)", *(_rate(rate, gap) for rate in result.seats)])
        points = [_point(seat, rate) for seat, rate in zip(seats, result.seats, strict=True)]
        plot = Plot(points, reference=1 / len(seats))
        yield Section("Win rate by seat", ["Agent", *seats], rows, plot=plot)


def _figures(result: Analysis) -> Iterator[Section]:
    agents = result.agents
    if result.plan.cooperative:
        yield _means("Means at the end of a game", agents, [each.figures for each in agents])
        lost = [each.figures_when_lost for each in agents]
        yield _means("What lost games still lacked, on average", agents, lost)
    else:
        means = [
            {} if each.mean_score is None else {"score": each.mean_score, **each.figures} for each in agents
        ]
        yield _means("Means at the end of a game", agents, means)


def _means(title: str, agents: Sequence[Standing], means: Sequence[dict[str, float]]) -> Section:
    names = dict.fromkeys(name for each in means for name in each)
    rows = [[name, *(f"{each[name]:.2f}" if name in each else "-" for each in means)] for name in names]
    return Section(title, ["", *(each.name for each in agents)], rows)


def _timing(result: Analysis) -> Iterator[Section]:
    rows = [
        [
            each.agent,
            f"{each.decisions:,}",
            f"{each.decisions - each.choices:,}",
            duration(each.seconds_per_decision),
            duration(each.seconds_per_choice),
        ]
        for each in result.timing
    ]
    yield Section("Thinking time", ["Agent", "Decisions", "Forced", "Per decision", "Per real choice"], rows)


def _faults(result: Analysis) -> Iterator[Section]:
    rows = [
        [each.agent, each.kind, f"{each.count:,}", f"game {each.game}: {each.cause}"]
        for each in result.forfeits
    ]
    traces = [
        f"{each.agent}, game {each.game}:\n{each.trace.rstrip()}" for each in result.forfeits if each.trace
    ]
    yield Section(
        "Forfeits", ["Agent", "Kind", "Games", "The first"], rows, "\n".join(traces), text_columns=(0, 1, 3)
    )
    rows = [[note, f"{count:,}"] for note, count in result.notes.items()]
    yield Section("Mishaps that cost no game", ["What happened", "Times"], rows)


def _point(label: str, rate: Rate | Standing | CellResult) -> Point:
    return Point(label, rate.win_rate, *rate.interval)


def _rate(rate: Rate | None, gap: str = " ") -> str:
    if rate is None or rate.win_rate is None:
        return "-"
    return f"{percent(rate.win_rate)}{gap}({100 * rate.interval[0]:.0f}-{100 * rate.interval[1]:.0f})"


def _bounds(point: Point) -> str:
    if point.low is None:
        return "no bound" if point.high is None else f"{point.high:+.0f} or less"
    return f"{point.low:+.0f} or more" if point.high is None else f"{point.low:+.0f} to {point.high:+.0f}"
