"""A report's plots as PDF, a page for each, sized for a paper's column."""

import io
from typing import Any

from ...charts import literal, new_figure
from ...terminal import printable
from ..statistics.summary import Analysis
from .sections import Plot, sections

_WIDTH = 5.5
_ROW_HEIGHT = 0.28


def content(result: Analysis) -> bytes:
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
    axes.set_xlabel(f"{'Games won (%)' if plot.shares else 'Elo rating'}, with 95% intervals")
    axes.grid(axis="x", alpha=0.3)
    return figure
