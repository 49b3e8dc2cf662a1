"""`jpenv check`, and the facts about this machine that explain a slow or failing run."""

import os
import platform
import sys
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any

import numba
import typer
from typer import Argument, Option

import jpenv
from jpenv import OptionError
from jpenv.compiled.resources import gigabytes, usable_cores, usable_memory
from jpenv.core.registry import names
from jpenv.errors import how_to_install

from ..evaluation.checking import check_agent
from ..terminal import printable
from .game_options import game_names, with_game_options

_REQUIRED = ("numpy", "numba", "llvmlite", "gymnasium", "pettingzoo")
# Each with the extra that installs it.
_OPTIONAL = {
    "torch": "train",
    "stable-baselines3": "train",
    "sb3-contrib": "train",
    "onnxruntime": "onnx",
    "open_spiel": "openspiel",
    "ray": "ray",
}


def describe_installation() -> list[str]:
    """Lines for people to read."""
    sections = {"Versions": _versions(), "Machine": _machine(), "Compile cache": _cache()}
    lines = []
    for title, facts in sections.items():
        lines += ["", title, *(f"  {name:<19}{fact}" for name, fact in facts.items())]
    return lines[1:]


def _versions() -> dict[str, str]:
    found = {
        "jpenv": f"{jpenv.__version__}, in {Path(jpenv.__file__).parent}",
        "Python": f"{platform.python_version()}, at {sys.executable}",
    }
    for name in (*_REQUIRED, *_OPTIONAL):
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            remedy = f"; {how_to_install(_OPTIONAL[name])}" if name in _OPTIONAL else ""
            found[name] = f"not installed{remedy}"
    return found


def _machine() -> dict[str, str]:
    return {
        "system": platform.platform(),
        "cores": f"{usable_cores()} usable, of {os.cpu_count()}",
        "memory": f"{gigabytes(usable_memory())} usable",
    }


def _cache() -> dict[str, str]:
    if numba.config.DISABLE_JIT:
        return {"state": "not used: NUMBA_DISABLE_JIT is set, so the games run as plain Python, very slowly"}
    kernels: dict[str, Any] = {name: jpenv.game(name).engine.start.run for name in names()}
    folder = next(iter(kernels.values())).stats.cache_path
    if folder is None:
        return {"state": "none, so every run compiles; set NUMBA_CACHE_DIR to a folder that you may write in"}
    # Numba keeps a folder for each of the library's, within it or side by side.
    is_within = Path(folder).name == "__pycache__"
    roots = [Path(jpenv.__file__).parent, Path(__file__).parents[1]] if is_within else [Path(folder).parent]
    pattern = f"{'**' if is_within else '*'}/*jpenv_kernel_*.nbc"
    files = [file for root in roots for file in root.glob(pattern)]
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    return {
        "folder": f"the __pycache__ folders in {roots[0]} and {roots[1]}" if is_within else str(roots[0]),
        "size": f"{len(files):,} kernels, {megabytes:,.1f} MB",
        **{name: _state(kernel) for name, kernel in kernels.items()},
    }


def _state(kernel: Any) -> str:
    """By the kernel that deals a game, which any use of that game needs."""
    folder = kernel.stats.cache_path
    pattern = f"*{kernel.py_func.__qualname__}*.py{sys.version_info.major}{sys.version_info.minor}*.nbc"
    is_cached = folder is not None and any(Path(folder).glob(pattern))
    return (
        "compiled, as far as it has been used" if is_cached else "not compiled yet; its first use does that"
    )


@with_game_options
def check_command(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[GAME] [AGENT]",
            help="An agent to try: a built-in name, a run folder, file.py:Class or module:Class. The game is "
            f"{game_names()}; by default the first that the agent loads for.",
            show_default=False,
        ),
    ] = None,
    game: Annotated[str | None, Option(help="Another way to give GAME.", show_default=False)] = None,
    games: Annotated[int, Option(help="How many games the agent plays.")] = 8,
    time_limit: Annotated[float, Option(help="Seconds for a decision.", min=0.001)] = 10.0,
    *,
    options: dict[str, Any],
) -> None:
    """Show the versions, the cores and the cache, or try an agent and say what is wrong with it."""
    names = names or []
    if len(names) > (1 if game else 2):
        raise OptionError("give one agent at a time, as in: jpenv check mine.py:Agent")
    if not names:
        if game or options:
            raise OptionError("a game and its options are for trying an agent; name one too")
        lines = describe_installation()
        is_sound = True
    else:
        *first, agent = names
        verdict = check_agent(agent, first[0] if first else game, options, games, time_limit)
        lines = verdict.lines
        is_sound = verdict.is_sound
    for line in lines:
        typer.echo(printable(line))
    if not is_sound:
        raise typer.Exit(1)
