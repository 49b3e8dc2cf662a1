"""One HTML page with inline plots, which needs no other file, no network and no script."""

import html
import json
import math
from collections.abc import Iterator
from html import escape
from importlib import resources

from ...terminal import printable
from ..statistics.summary import Analysis
from .sections import Plot, Section, headline, sections

_WIDTH = 760
_ROW = 26
_MARGIN = 28
_LETTER = 7
_LONGEST_LABEL = 52
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_METHOD = (
    "Intervals are at 95% and treat each deal, with all its games, as one observation. A shared win counts "
    "as its share. To watch a game, save the result as JSON and run: jpenv replay result.json --game NUMBER"
)


def interval_plot(plot: Plot, title: str) -> str:
    points = [point for point in plot.points if point.value is not None]
    if not points:
        return ""
    ticks = [step / 4 for step in range(5)] if plot.shares else _ticks(plot)
    labels = [_shortened(printable(point.label)) for point in points]
    left = _LETTER * max(map(len, labels)) + _MARGIN
    bottom = _ROW * len(points) + 4

    def x(value: float | None, unbounded: float = 0) -> str:
        share = unbounded if value is None else (value - ticks[0]) / (ticks[-1] - ticks[0])
        return f"{left + share * (_WIDTH - _MARGIN - left):.1f}"

    parts = [f'<svg viewBox="0 0 {_WIDTH} {bottom + 22}" role="img" aria-label="{escape(printable(title))}">']
    for tick in ticks:
        text = f"{tick:.0%}" if plot.shares else f"{tick:g}"
        parts.append(f'<path class="grid" d="M{x(tick)} 0V{bottom}"/>')
        parts.append(f'<text class="tick" x="{x(tick)}" y="{bottom + 16}">{text}</text>')
    if plot.reference is not None:
        parts.append(f'<path class="reference" d="M{x(plot.reference)} 0V{bottom}"/>')
    for row, (point, label) in enumerate(zip(points, labels, strict=True)):
        y = _ROW * row + 15
        style = "interval open" if None in point else "interval"
        parts.append(f'<text class="label" x="{left - 14}" y="{y + 4}">{escape(label)}</text>')
        parts.append(f'<path class="{style}" d="M{x(point.low, 0)} {y}H{x(point.high, 1)}"/>')
        parts.append(f'<circle cx="{x(point.value)}" cy="{y}" r="4"/>')
    return f'<div class="wide">{"".join(parts)}</svg></div>'


def _ticks(plot: Plot) -> list[float]:
    values = [value for point in plot.points for value in point[1:] if value is not None]
    low = min(values) - 1
    high = max(values) + 1
    unit = 10 ** math.floor(math.log10((high - low) / 8))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 8)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else "…" + label[1 - _LONGEST_LABEL :]


def parts(result: Analysis) -> Iterator[str]:
    style = (resources.files(__package__) / "html_report.css").read_text("utf-8")
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{_text(result.plan.title)}</title>\n<style>\n{style}</style></head>\n"
        f'<body><h1>{_text(headline(result))}</h1>\n<p class="note">{_METHOD}</p>\n'
    )
    for section in [*sections(result), *_provenance(result)]:
        yield _section(section)
    yield "</body></html>\n"


def _provenance(result: Analysis) -> list[Section]:
    plan = result.plan
    agents = [[each.name, each.source or "a live object", each.files or "-"] for each in plan.entrants]
    games = [[each.game, json.dumps(each.brief_options), each.components_hash] for each in plan.settings]
    limit = "default" if plan.time_limit is None else f"{plan.time_limit:g} s"
    run = [["seed", str(plan.seed)], ["time limit", limit], *map(list, result.versions.items())]
    return [
        Section("Agents", ["Name", "Loaded from", "Hash of its files"], agents, text_columns=(0, 1, 2)),
        Section("Games", ["Game", "Options", "Hash of the components"], games, text_columns=(0, 1, 2)),
        Section("Seed and versions", ["", ""], run, text_columns=(0, 1)),
    ]


def _section(section: Section) -> str:
    kinds = ["words" if index in section.text_columns else "figure" for index in range(len(section.columns))]
    head = "".join(
        f'<th class="{kind}">{_text(column)}</th>'
        for kind, column in zip(kinds, section.columns, strict=True)
    )
    rows = [f"<thead><tr>{head}</tr></thead>"] if any(section.columns) else []
    for index, row in enumerate(section.rows):
        shades = [None, *section.shading[index]] if section.shading else [None] * len(row)
        entries = zip(kinds, shades, row, strict=True)
        cells = (f'<td class="{kind}"{_shade(share)}>{_text(text)}</td>' for kind, share, text in entries)
        rows.append(f"<tr>{''.join(cells)}</tr>")
    plot = interval_plot(section.plot, section.title) if section.plot else ""
    note = f'<p class="note">{_text(section.note)}</p>' if section.note else ""
    table = f'<div class="wide"><table>{"".join(rows)}</table></div>'
    return f"<section><h2>{_text(section.title)}</h2>{plot}{table}{note}</section>\n"


def _shade(share: float | None) -> str:
    return "" if share is None else f' style="background: rgb(42 122 176 / {0.55 * share:.2f})"'


def _text(text: str) -> str:
    return html.escape("\n".join(map(printable, text.split("\n"))))
