"""Values with their intervals, as inline SVG."""

import math
from html import escape

from ...text_tables import printable
from .sections import Plot

_WIDTH = 760
_ROW = 26
_MARGIN = 28
_LETTER = 7
_LONGEST_LABEL = 52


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
    return "".join(parts) + "</svg>"


def _ticks(plot: Plot) -> list[float]:
    values = [value for point in plot.points for value in point[1:] if value is not None]
    low = min(values) - 1
    high = max(values) + 1
    unit = 10 ** math.floor(math.log10((high - low) / 8))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 8)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else "…" + label[1 - _LONGEST_LABEL :]
