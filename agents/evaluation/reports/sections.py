"""The tables of a report, which every format shows, and its figures and names as text."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..statistics.findings import CellResult, Comparison, Interval, Rate, Standing
from ..statistics.summary import Analysis, is_settled


def percent(share: float | None) -> str:
    if share is None:
        return "-"
    if 0 < share < 1:
        # Rounding must not turn one loss in thousands into a clean sweep.
        share = min(max(share, 0.001), 0.999)
    return f"{share:.1%}"


def span(interval: Interval) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds >= 1:
        return f"{seconds:.1f} s"
    if seconds >= 1e-3:
        return f"{seconds * 1e3:.1f} ms"
    return f"{seconds * 1e6:.1f} us"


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
    share_of: str = "Games won (%)"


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
    unit = "answers" if result.plan.puzzles else "games"
    games = f"{result.games:,} {unit}"
    if not result.complete:
        games = f"{result.games:,} of {result.plan.games:,} {unit} (UNFINISHED)"
    return f"{result.plan.title}: {games}, seed {result.plan.seed}"


def provenance(result: Analysis) -> str:
    """The game, the options that all its settings share, and the versions."""
    settings = [each.brief_options for each in result.plan.settings]
    common = {
        name: value
        for name, value in settings[0].items()
        if all(each.get(name) == value for each in settings)
    }
    options = " ".join(
        f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in common.items()
    )
    hashes = ", ".join(dict.fromkeys(each.components_hash for each in result.plan.settings))
    game = result.plan.settings[0].game
    version = result.versions.get("jpenv")
    return f"{game} {options}\njpenv {version}, components hash {hashes}"


def sections(result: Analysis) -> list[Section]:
    of_games = (_standings, _cells, _ratings, _matrix, _comparisons, _seats, _figures)
    makers = (*((_answers,) if result.plan.puzzles else of_games), _timing, _faults)
    return [section for make in makers for section in make(result) if section.rows]


def _answers(result: Analysis) -> Iterator[Section]:
    rows = [
        [
            each.name,
            f"{each.games:,}",
            percent(each.win_rate),
            span(each.interval),
            "-" if each.mean_loss is None else f"{100 * each.mean_loss:.2f}",
            " to ".join(f"{100 * end:.2f}" for end in each.loss_interval or ()),
        ]
        for each in result.agents
    ]
    columns = ["Agent", "Puzzles", "Best moves", "95% interval", "Mean loss", "Its interval"]
    note = (
        "Loss is in points of the chance to win, which is model-labelled unless the puzzle was solved. "
        "A forfeit loses the whole chance."
    )
    plot = Plot([_point(each.name, each) for each in result.agents], share_of="Best moves (%)")
    yield Section("Scores", columns, rows, note, plot)
    yield _comparison_section("Puzzle by puzzle", result.comparisons, "In points of the share of best moves.")


def _standings(result: Analysis) -> Iterator[Section]:
    agents = result.agents
    suite = result.plan.kind == "suite"
    shares = {each.fair_share for each in agents}
    columns = {
        "Agent": [each.name for each in agents],
        "Games": [f"{each.games:,}" for each in agents],
        "Score" if suite else "Win rate": [percent(each.win_rate) for each in agents],
        "95% interval": [span(each.interval) for each in agents],
        **_adjusted_columns(agents),
    }
    if any(each.seeds > 1 for each in agents):
        columns["Seeds"] = [str(each.seeds) for each in agents]
    if not suite and not shares <= {None, 0.5}:
        columns["Fair share"] = [percent(each.fair_share) for each in agents]
    if result.plan.kind == "cross-play":
        columns["With every partner"] = [_rate(each.with_others) for each in agents]
    if any(each.truncated for each in agents):
        columns["Truncated"] = [f"{each.truncated:,}" for each in agents]
    if any(each.forfeits for each in agents):
        columns["Forfeits"] = [f"{each.forfeits:,}" for each in agents]
    notes = ["The score is the mean win rate over the suite's cells."] if suite else []
    notes += _notes_on_method(result)
    for each in result.plan.entrants:
        if each.tested and each.trained_against:
            notes.append(f"{each.name} trained against: {', '.join(each.trained_against)}.")
    common_fair_share = None if suite or len(shares) > 1 else agents[0].fair_share
    plot = Plot([_point(each.name, each) for each in agents], reference=common_fair_share)
    yield Section("Scores" if suite else "Win rates", list(columns), _rows(columns), "\n".join(notes), plot)


def _adjusted_columns(rates: Sequence[Standing | CellResult]) -> dict[str, list[str]]:
    adjusted = [each.adjusted for each in rates if each.adjusted]
    if not adjusted:
        return {}
    return {
        "Without luck": [percent(each.win_rate) for each in adjusted],
        "Its interval": [span(each.interval) for each in adjusted],
    }


def _rows(columns: dict[str, list[str]]) -> list[list[str]]:
    return [list(row) for row in zip(*columns.values(), strict=True)]


def _notes_on_method(result: Analysis) -> Iterator[str]:
    plan = result.plan
    if plan.luck is not None:
        yield f"Luck is measured by {plan.luck}. Any plots show the rates without it."
    if plan.stopping is not None and result.complete:
        settled = is_settled(result, plan.stopping)
        outcome = "when the answer was known" if settled else "at the cap, BEFORE the answer was known"
        yield f"Play stopped {outcome}. The intervals allow for repeated looks, and so are wider."
    if any(each.seeds > 1 for each in result.agents):
        yield "The intervals are over seeds and deals."


def _cells(result: Analysis) -> Iterator[Section]:
    if result.plan.kind == "suite":
        for agent in result.agents:
            cells = [cell for cell in result.cells if cell.agents[0] == agent.name]
            columns = {
                "Cell": [each.label for each in cells],
                "Games": [f"{each.games:,}" for each in cells],
                "Win rate": [percent(each.win_rate) for each in cells],
                "95% interval": [span(each.interval) for each in cells],
                **_adjusted_columns(cells),
            }
            plot = Plot([_point(each.label, each) for each in cells])
            yield Section(f"Cells of {agent.name}", list(columns), _rows(columns), plot=plot)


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
    title = "Head to head"
    note = "The row agent's win rate, from one seat, at tables with the column agent."
    if result.plan.cooperative:
        title = "Cross-play"
        note = "The team's win rate with the row agent in one seat, the column's in the rest."
    names = [each.name for each in result.agents]
    yield _matrix_section(title, names, result.matrix, note)
    if result.plan.luck is not None:
        adjusted = [[each and each.adjusted for each in row] for row in result.matrix]
        yield _matrix_section(f"{title}, without luck", names, adjusted, "")


def _matrix_section(title: str, names: list[str], matrix: list[list[Rate | None]], note: str) -> Section:
    rows = [[name, *(_rate(each, "\n") for each in row)] for name, row in zip(names, matrix, strict=True)]
    shading = [[None if each is None else each.win_rate for each in row] for row in matrix]
    return Section(title, ["", *names], rows, note, shading=shading)


def _comparisons(result: Analysis) -> Iterator[Section]:
    note = f"In points of win rate{'' if result.plan.cooperative else ' per seat'}, on the same deals."
    yield _comparison_section("Deal by deal", result.comparisons, note)
    adjusted = [each.adjusted for each in result.comparisons if each.adjusted]
    yield _comparison_section("Deal by deal, without luck", adjusted, "")


def _comparison_section(title: str, comparisons: Sequence[Comparison], note: str) -> Section:
    rows = [
        [
            f"{each.first} - {each.second}",
            "-" if each.difference is None else f"{100 * each.difference:+.1f}",
            " to ".join(f"{100 * end:+.1f}" for end in each.interval),
            "cannot be told apart" if each.better is None else f"{each.better} is better",
        ]
        for each in comparisons
    ]
    return Section(
        title, ["Agents", "Difference", "95% interval", "Verdict"], rows, note, text_columns=(0, 3)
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
    shown = rate.adjusted or rate
    return Point(label, shown.win_rate, *shown.interval)


def _rate(rate: Rate | None, gap: str = " ") -> str:
    if rate is None or rate.win_rate is None:
        return "-"
    low, high = (f"{100 * end:.0f}" for end in rate.interval)
    # A rate without luck can be below zero, and a dash would then read as a second minus.
    between = " to " if low.startswith("-") else "-"
    return f"{percent(rate.win_rate)}{gap}({low}{between}{high})"


def _bounds(point: Point) -> str:
    if point.low is None:
        return "no bound" if point.high is None else f"{point.high:+.0f} or less"
    return f"{point.low:+.0f} or more" if point.high is None else f"{point.low:+.0f} to {point.high:+.0f}"
