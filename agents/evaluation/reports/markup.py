"""A report for a paper or a spreadsheet: tables as Markdown or LaTeX, plots as PDF, games as CSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from ...charts import literal, new_figure
from ...terminal import printable
from ..planning.plans import Deals
from ..playing.chunks import FORMAT
from ..statistics.summary import Analysis
from .sections import Plot, Section, headline, provenance, sections

_LATEX_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # In braces, these cannot be taken for the arguments of the line break before them.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)
_GAME = ("number", "cell", "deal", "ending", "forfeit_seat", "forfeit_cause")
_ORIGIN = ("format", "versions", "game", "options", "components_hash", "seed", "deal_key", "actions")
_WIDTH = 5.5
_ROW_HEIGHT = 0.28


def markdown(result: Analysis) -> Iterator[str]:
    yield f"# {_markdown_text(headline(result))}\n\n{_markdown_text(provenance(result))}\n"
    for section in sections(result):
        yield f"\n## {_markdown_text(section.title)}\n\n"
        head, *rows = _escaped_rows(section, _markdown_text)
        for row in (head, _alignments(section, "---", "--:"), *rows):
            yield f"| {' | '.join(row)} |\n"
        if section.note:
            yield f"\n{_markdown_text(section.note)}\n"


def latex(result: Analysis) -> Iterator[str]:
    yield f"% Needs \\usepackage{{booktabs}}.\n% {_one_line(provenance(result))}\n"
    for section in sections(result):
        caption = _latex_text(f"{section.title}. {headline(result)}. {section.note}".strip())
        head, *rows = (f"    {' & '.join(row)} \\\\\n" for row in _escaped_rows(section, _latex_text))
        yield f"\n\\begin{{table}}\n  \\centering\n  \\caption{{{caption}}}\n"
        yield f"  \\begin{{tabular}}{{{''.join(_alignments(section, 'l', 'r'))}}}\n"
        yield f"    \\toprule\n{head}    \\midrule\n{''.join(rows)}    \\bottomrule\n"
        yield "  \\end{tabular}\n\\end{table}\n"


def _escaped_rows(section: Section, escape: Callable[[str], str]) -> list[list[str]]:
    return [list(map(escape, row)) for row in (section.columns, *section.rows)]


def _alignments(section: Section, left: str, right: str) -> list[str]:
    return [left if index in section.text_columns else right for index in range(len(section.columns))]


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#~$&]", r"\\\g<0>", _one_line(text))


def _latex_text(text: str) -> str:
    # Two hyphens would become a dash.
    return re.sub("-(?=-)", "-{}", _one_line(text).translate(_LATEX_ESCAPES))


def csv_lines(result: Analysis) -> Iterator[str]:
    plan = result.plan
    deals = Deals(result.plan)
    seats = max(len(cell.seats) for cell in plan.cells)
    figures = next((list(record.figures) for record in result.records()), [])
    per_seat = ["agent", "win", "score"] + ["luck"] * (plan.luck is not None)
    by_seat = [f"{name}_{seat}" for name in per_seat for seat in range(seats)]
    yield _line([*_GAME, *by_seat, *(name.replace(" ", "_") for name in figures), *_ORIGIN])
    versions = " ".join(f"{name}={version}" for name, version in result.versions.items())
    origins = [
        [FORMAT, versions, each.game, json.dumps(each.brief_options), each.components_hash, plan.seed]
        for each in plan.settings
    ]
    for record in result.records():
        empty_seats = [None] * (seats - len(record.agents))
        row = [getattr(record, name) for name in _GAME]
        for values in (record.agents, record.wins, record.scores, record.luck):
            row += [] if values is None else [*values, *empty_seats]
        row += [record.figures[name] for name in figures]
        row += origins[plan.cells[record.cell].setting]
        # In hexadecimal, because a spreadsheet would round a 64-bit number.
        row.append(hex(int(deals.deal_keys[record.deal]) % 2**64))
        row.append(" ".join(map(str, record.actions)))
        yield _line(row)


def _line(values: list[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(_as_text(each) if isinstance(each, str) else each for each in values)
    return line.getvalue()


def _as_text(text: str) -> str:
    """A spreadsheet would run these as formulas; an apostrophe makes them text."""
    text = text if text.isprintable() else printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def pdf_plots(result: Analysis) -> bytes:
    figures = [_figure(section.plot, section.title) for section in sections(result) if section.plot]
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages

    file = io.BytesIO()
    # Many publishers refuse the Type 3 fonts that Matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42}), PdfPages(file, metadata={"CreationDate": None}) as pages:
        for figure in figures:
            pages.savefig(figure)
    return file.getvalue()


def _figure(plot: Plot, title: str) -> Any:
    points = [point for point in plot.points if point.value is not None]
    figure = new_figure(_WIDTH, 1.1 + _ROW_HEIGHT * len(points))
    axes = figure.subplots()
    scale = 100 if plot.shares else 1
    known = [scale * value for point in points for value in point[1:] if value is not None] or [0]
    for row, (_, value, low, high) in enumerate(points):
        ends = [min(known) if low is None else scale * low, max(known) if high is None else scale * high]
        axes.plot(ends, [row, row], color="C0", linestyle=":" if None in (low, high) else "-")
        axes.plot(scale * (value or 0), row, "o", color="C0", markersize=4)
    if plot.reference is not None:
        axes.axvline(scale * plot.reference, color="grey", linestyle="--", linewidth=0.8)
    axes.set_yticks(range(len(points)), [literal(printable(point.label)) for point in points])
    axes.set_ylim(max(len(points), 1) - 0.5, -0.5)
    axes.set_title(literal(printable(title)))
    axes.set_xlabel(f"{plot.share_of if plot.shares else 'Elo rating'}, with 95% intervals")
    axes.grid(axis="x", alpha=0.3)
    return figure
