"""`jpenv_agents.plot`: finds runs, groups their seeds, and draws learning curves with Matplotlib."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from jpenv import FileError, OptionError
from jpenv.errors import unknown
from jpenv.files.reading import read_mapping
from jpenv.files.schema import Schema, index_of, validate
from jpenv.files.writing import write_whole

from ...charts import file_content, literal, new_figure
from .checkpoints import CONFIG_FILE
from .recipes import migrated
from .run import CurvePoint

CURVE_FILE = "curve.json"
# In place of an opponent's name: the learner takes every seat of a cooperative game.
OWN_TEAM = "as a whole team"
X_LABELS = {"steps": "Decisions of training", "minutes": "Minutes of training"}
_LINE_STYLES = ("-", "--", ":", "-.")

Curve = Sequence[CurvePoint]
Folder = str | os.PathLike[str]
_FORMS = ("png", "pdf", "svg")
# Runs that differ in these keys alone are seeds of one setting.
_NOT_A_SETTING = ("seed", "out", "threads", "device")
_LONGEST_LABEL = 60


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


class _CurveFile(Schema):
    format: Literal[1]
    points: list[CurvePoint]


def plot(
    runs: Folder | Iterable[Folder] | Mapping[str, Folder | Iterable[Folder]],
    out: Folder = "curves.png",
    *,
    x: Literal["steps", "minutes"] = "steps",
    opponent: str | None = None,
) -> Path:
    """Draws the learning curves of runs together. Runs that differ only in their seed become one line.

    That line is their mean, and a band around it reaches from the lowest of them to the highest.

    Args:
        runs: Run folders, `Run`s, or folders with runs below them, such as a sweep's. In a mapping, each key
            is the label of its runs.
        out: The file to write: a `.png`, `.pdf` or `.svg`.
        x: What the horizontal axis counts: "steps" or "minutes".
        opponent: One of the runs' `eval_opponents`. By default, each gets a panel.

    Returns:
        The file's path.
    """
    path = Path(os.path.expanduser(out))
    form = path.suffix.lower().removeprefix(".")
    if form not in _FORMS:
        raise OptionError(f"{out}: give a name that ends in .png, .pdf or .svg")
    axis = list(X_LABELS)[index_of("x", x, list(X_LABELS), OptionError)]
    groups = {label: [_read_curve(each) for each in folders] for label, folders in group_runs(runs).items()}
    points = [point for curves in groups.values() for curve in curves for point in curve]
    opponents = list(dict.fromkeys(name for point in points for name in point.win_rates))
    if not opponents:
        raise OptionError("these runs have no curve to draw, since their recipes have no eval_opponents")
    if opponent is not None and opponent not in opponents:
        raise OptionError(unknown("opponent", opponent, opponents))
    write_whole(path, draw_groups(groups, opponents if opponent is None else [opponent], axis, form))
    return path


def group_runs(runs: Any) -> dict[str, list[Path]]:
    """The run folders of each line, by its label."""
    if isinstance(runs, Mapping):
        return {str(label): _run_folders(each) for label, each in runs.items()}
    by_setting: dict[str, list[Path]] = {}
    for folder in _run_folders(runs):
        recipe = migrated(read_mapping(folder / CONFIG_FILE, FileError), folder)
        setting = _flattened({key: value for key, value in recipe.items() if key not in _NOT_A_SETTING})
        by_setting.setdefault(json.dumps(setting, default=str), []).append(folder)
    labels = _labels([json.loads(each) for each in by_setting], list(by_setting.values()))
    return dict(zip(labels, by_setting.values(), strict=True))


def _run_folders(given: Any) -> list[Path]:
    folders: dict[Path, Path] = {}
    for each in [given] if isinstance(given, str | os.PathLike) else given:
        top = Path(os.path.expanduser(each))
        found = sorted(file.parent for file in top.rglob(CURVE_FILE)) if top.is_dir() else []
        if not found:
            raise FileError(
                f"{each}: there is no run with a {CURVE_FILE} there; give a run's or a sweep's folder"
            )
        folders |= {folder.resolve(): folder for folder in found}
    if not folders:
        raise OptionError("runs: give at least one run folder")
    return list(folders.values())


def _flattened(recipe: Mapping[str, Any]) -> dict[str, Any]:
    """With the game's options and the network's arguments among the other keys."""
    flat: dict[str, Any] = {}
    for key, value in recipe.items():
        if key in ("options", "network_kwargs") and isinstance(value, Mapping):
            flat |= {f"{key}.{name}".removeprefix("options."): each for name, each in value.items()}
        else:
            flat[key] = value
    return dict(sorted(flat.items()))


def _labels(settings: list[dict[str, Any]], groups: list[list[Path]]) -> list[str]:
    """What tells the settings apart if that is short, or else their folders."""
    keys = dict.fromkeys(key for setting in settings for key in setting)
    differing = [key for key in keys if any(each.get(key) != settings[0].get(key) for each in settings)]
    by_setting = [", ".join(f"{key}={each[key]}" for key in differing if key in each) for each in settings]
    if all(0 < len(label) <= _LONGEST_LABEL for label in by_setting):
        return by_setting
    by_folder = [_common_folder(folders) for folders in groups]
    return by_folder if len(set(by_folder)) == len(groups) else [str(folders[0]) for folders in groups]


def _common_folder(folders: list[Path]) -> str:
    common = Path(os.path.commonpath([folder.resolve() for folder in folders]))
    return str(common.relative_to(Path.cwd())) if Path.cwd() in common.parents else common.name


def _read_curve(folder: Path) -> Curve:
    path = folder / CURVE_FILE
    return validate(_CurveFile, read_mapping(path, FileError), path, FileError).points
