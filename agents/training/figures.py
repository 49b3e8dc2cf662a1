"""Draws learning curves, with Matplotlib."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..charts import file_content, literal, new_figure
from .run import CurvePoint

CURVE_FILE = "curve.json"
# In place of an opponent's name: the learner takes every seat of a cooperative game.
OWN_TEAM = "as a whole team"
X_LABELS = {"steps": "Decisions of training", "minutes": "Minutes of training"}
_LINE_STYLES = ("-", "--", ":", "-.")

Curve = Sequence[CurvePoint]


def draw_run(game: str, curve: Curve) -> bytes:
    """One run's win rate against each opponent, as a PNG."""
    figure = new_figure(6.4, 4)
    axes = figure.subplots()
    for opponent in dict.fromkeys(name for point in curve for name in point.win_rates):
        axes.plot(*_series(curve, opponent, "minutes"), "o-", label=_company(opponent))
    _label_axes(axes, "minutes", f"{game}, {curve[-1].games} games a point")
    if axes.lines:
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return file_content(figure, "png")


def draw_groups(groups: Mapping[str, Sequence[Curve]], opponents: Sequence[str], x: str, form: str) -> bytes:
    """A panel for each opponent, with each group's mean and a band from its lowest run to its highest."""
    figure = new_figure(max(6.4, 4.8 * len(opponents)), 3.8 + 0.25 * len(groups))
    legend = {}
    for axes, opponent in zip(figure.subplots(1, len(opponents), squeeze=False)[0], opponents, strict=True):
        for number, (label, curves) in enumerate(groups.items()):
            runs = [each for each in (_series(curve, opponent, x) for curve in curves) if len(each[0])]
            if not runs:
                continue
            grid, rates = on_one_grid(runs)
            style = {"color": f"C{number % 10}", "linestyle": _LINE_STYLES[number // 10 % 4]}
            (line,) = axes.plot(grid, rates.mean(axis=0), marker="o" if len(grid) == 1 else "", **style)
            if len(runs) > 1:
                axes.fill_between(
                    grid, rates.min(axis=0), rates.max(axis=0), color=style["color"], alpha=0.2, lw=0
                )
            seeds = f" (mean and range of {len(runs)} seeds)" if len(runs) > 1 else ""
            legend[literal(label) + seeds] = line
        _label_axes(axes, x, _company(opponent).replace("with", "With", 1).replace("as a", "As a", 1))
    figure.legend(list(legend.values()), list(legend), loc="outside lower center", frameon=False)
    return file_content(figure, form)


def on_one_grid(runs: Sequence[tuple[NDArray[Any], NDArray[Any]]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each run's curve, interpolated at every run's points, as far as the shortest run goes."""
    end = min(xs[-1] for xs, _ in runs)
    grid = np.unique(np.concatenate([xs[xs <= end] for xs, _ in runs]))
    return grid, np.array([np.interp(grid, xs, ys) for xs, ys in runs])


def _series(curve: Curve, opponent: str, x: str) -> tuple[NDArray[Any], NDArray[Any]]:
    points = [point for point in curve if opponent in point.win_rates]
    xs = [point.steps if x == "steps" else point.seconds / 60 for point in points]
    return np.array(xs, float), np.array([100 * point.win_rates[opponent] for point in points])


def _company(opponent: str) -> str:
    return opponent if opponent == OWN_TEAM else f"with {literal(opponent)} in the other seats"


def _label_axes(axes: Any, x: str, title: str) -> None:
    from matplotlib.ticker import EngFormatter

    axes.set(xlabel=X_LABELS[x], ylabel="Games won (%)", ylim=(-2, 102), title=title)
    axes.grid(alpha=0.3)
    if x == "steps":
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
