"""`jpenv train`, and `plot` and `export` for its runs."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import jpenv
from jpenv import OptionError
from jpenv.files.reading import parse_value
from jpenv.files.writing import require_vacant_file

from ..training.algorithms import BUILT_IN_ALGORITHMS
from ..training.entry import train
from ..training.exporting import export
from ..training.runs.plotting import plot
from ..training.runs.recipes import given_keys
from ..training.runs.sweeps import is_sweep, nested, sweep
from .game_options import flag, game_names, with_game_options


@with_game_options
def train_command(
    game: Annotated[
        str | None, Argument(help=f"{game_names()}, or a built-in recipe's name.", show_default=False)
    ] = None,
    config: Annotated[Path | None, flag("A recipe in YAML. Flags replace its values.", "Recipe")] = None,
    algorithm: Annotated[
        str | None, flag(f"{', '.join(BUILT_IN_ALGORITHMS)} or file.py:Class; ppo by default.", "Recipe")
    ] = None,
    network: Annotated[str | None, flag("scoring, mlp, or your module as file.py:Class.", "Recipe")] = None,
    start_from: Annotated[str | None, flag("Begin with this agent's network.", "Recipe")] = None,
    opponents: Annotated[
        list[str] | None, flag("An agent to train with; repeatable.", "Recipe", "--opponent")
    ] = None,
    self_play: Annotated[float | None, flag("The share of games without those agents.", "Recipe")] = None,
    settings: Annotated[
        list[str] | None, flag("Any key of the recipe; repeatable.", "Recipe", "--set", metavar="KEY=VALUE")
    ] = None,
    minutes: Annotated[float | None, flag("Train for this long.", "Running")] = None,
    steps: Annotated[str | None, flag("Train for this many decisions.", "Running", metavar="N")] = None,
    seed: Annotated[int | None, flag("Decides the weights and the deals; 0 by default.", "Running")] = None,
    out: Annotated[Path | None, flag("The new folder; by default runs/<game>-N.", "Running")] = None,
    resume: Annotated[Path | None, flag("Continue the run or the sweep in this folder.", "Running")] = None,
    device: Annotated[str | None, flag("Where torch learns: cpu, cuda, mps or auto.", "Running")] = None,
    threads: Annotated[int | None, flag("By default the usable cores, up to four.", "Running")] = None,
    seeds: Annotated[str | None, flag("One run for each of these seeds, such as 0,1,2.", "Sweeps")] = None,
    grid: Annotated[
        list[str] | None,
        flag("One run for each value of a key; repeatable.", "Sweeps", "--sweep", metavar="KEY=A,B"),
    ] = None,
    workers: Annotated[
        int | None,
        flag("Train a sweep's runs, or play expert iteration's games, in this many processes.", "Sweeps"),
    ] = None,
    ray: Annotated[str | None, flag("Do that on this Ray cluster.", "Sweeps", metavar="ADDRESS")] = None,
    *,
    options: dict[str, Any],
) -> None:
    """Train an agent by self-play, and write its run folder."""
    if not (game or config or resume):
        raise OptionError("give a game, --config or --resume")
    recipe = config or game
    flags: dict[str, Any] = {
        "game": game if config else None,
        "algorithm": algorithm,
        "network": network,
        "start_from": start_from,
        "opponents": opponents or None,
        "self_play": self_play,
        "minutes": minutes,
        "steps": steps,
        "seed": seed,
        "out": out,
        "device": device,
        "threads": threads,
        "options": options or None,
    }
    overrides = {key: value for key, value in flags.items() if value is not None}
    overrides = _with_settings(overrides, settings or [], given_keys(recipe) if recipe else {})

    if seeds is None and not grid and not (resume and is_sweep(resume)):
        places = {key: value for key, value in {"workers": workers, "ray": ray}.items() if value is not None}
        chosen = overrides.get("algorithm") or (given_keys(recipe) if recipe else {}).get("algorithm")
        if places and not resume and chosen in {None, *BUILT_IN_ALGORITHMS} - {"expert-iteration"}:
            raise OptionError(
                "--workers and --ray share out the runs of a sweep, or the games of expert-iteration; for "
                "any other run, use --threads"
            )
        overrides |= places
        run = train(recipe, resume=resume, **overrides)
        typer.echo(
            f"Trained for {run.seconds:.0f} s on {run.steps:,} decisions. The agent is in {run.folder}"
        )
        return
    if seeds is not None and seed is not None:
        raise OptionError("give either --seed or --seeds")
    folders = sweep(
        recipe,
        seeds=None if seeds is None else _numbers(seeds),
        grid={key: _value("--sweep", f"[{text}]") for key, text in _pairs("--sweep", grid or []).items()},
        workers=workers,
        ray=ray,
        resume=resume,
        **overrides,
    )
    for folder in folders:
        typer.echo(f"An agent is in {folder}")


def _with_settings(overrides: dict[str, Any], settings: list[str], given: dict[str, Any]) -> dict[str, Any]:
    game = overrides.get("game") or given.get("game")
    for key, text in _pairs("--set", settings).items():
        outer = key.partition(".")[0]
        if outer.endswith("_kwargs") and outer in given:
            overrides.setdefault(outer, given[outer])
        overrides = nested(key, _value("--set", text), game, overrides)
    return overrides


def _pairs(flag: str, given: list[str]) -> dict[str, str]:
    pairs = {}
    for text in given:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise OptionError(f"{flag}: {text!r} is not valid; write it as in {flag} learning_rate=0.001")
        if key in pairs:
            raise OptionError(f"{flag}: the key {key!r} is repeated; keep one")
        pairs[key] = value
    return pairs


def _value(flag: str, text: str) -> Any:
    try:
        return parse_value(text)
    except ValueError as fault:
        raise OptionError(f"{flag}: {text!r} cannot be read as YAML: {fault}") from None


def _numbers(seeds: str) -> list[int]:
    words = [word.strip() for word in seeds.split(",")]
    if not all(word.isdecimal() for word in words):
        raise OptionError(f"--seeds: {seeds!r} is not valid; give whole numbers with commas, such as 0,1,2")
    return [int(word) for word in words]


def plot_command(
    runs: Annotated[list[Path], Argument(help="Run folders, or a sweep's folder.", show_default=False)],
    out: Annotated[Path, Option(help="The .png, .pdf or .svg file to write.")] = Path("curves.png"),
    x: Annotated[str, Option("--x", help="What the horizontal axis counts: steps or minutes.")] = "steps",
    opponent: Annotated[str | None, Option(help="Draw only the curves against this one.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the file that --out names.")] = False,
) -> None:
    """Draw the learning curves of runs together, with a band over their seeds."""
    require_vacant_file(out.expanduser(), force)
    axis: Any = x
    typer.echo(f"Wrote {plot(runs, out, x=axis, opponent=opponent)}.")


@with_game_options
def export_command(
    game: Annotated[str, Argument(help=f"{game_names()}.", show_default=False)],
    agent: Annotated[
        str, Argument(help="A run folder, or a shipped network such as ppo.", show_default=False)
    ],
    out: Annotated[Path, Option(help="The file to write.")] = Path("agent.onnx"),
    network: Annotated[
        str | None, Option(help="The module that it was trained with, as file.py:Class.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the file that --out names.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Write an agent's network as one ONNX file, which plays without torch."""
    code = {} if network is None else {"network": network}
    path = export(agent, jpenv.game(game, **options), out, overwrite=force, **code)
    typer.echo(f"Wrote {path}.")
