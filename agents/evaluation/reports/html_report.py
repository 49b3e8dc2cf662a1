"""One HTML page that needs no other file, no network and no script."""

import html
import json
from collections.abc import Iterator
from importlib import resources

from ...text_tables import printable
from ..statistics.analysis import Analysis
from .plots import interval_plot
from .sections import Section, headline, sections

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_METHOD = (
    "Intervals are at 95% and treat each deal, with all its games, as one observation. A shared win counts "
    "as its share. To watch a game, save the result as JSON and run: jpenv replay result.json --game NUMBER"
)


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
    table = f'<div class="table"><table>{"".join(rows)}</table></div>'
    return f"<section><h2>{_text(section.title)}</h2>{plot}{table}{note}</section>\n"


def _shade(share: float | None) -> str:
    return "" if share is None else f' style="background: rgb(42 122 176 / {0.55 * share:.2f})"'


def _text(text: str) -> str:
    return html.escape("\n".join(map(printable, text.split("\n"))))
