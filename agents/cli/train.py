"""`jpenv train`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from jpenv import OptionError

from .game_options import with_game_options


@with_game_options
def command(
    game: Annotated[
        str | None, Argument(help="parts, world, or a built-in recipe such as parts-ppo-v0.")
    ] = None,
    config: Annotated[Path | None, Option(help="A recipe in YAML. Flags replace its values.")] = None,
    minutes: Annotated[float | None, Option(help="Train for this long.")] = None,
    steps: Annotated[str | None, Option(help="Train for this many decisions.", metavar="N")] = None,
    seed: int | None = None,
    out: Annotated[Path | None, Option(help="The new run folder; by default runs/<game>-N.")] = None,
    resume: Annotated[Path | None, Option(help="Continue this run folder.")] = None,
    opponents: Annotated[
        list[str] | None, Option("--opponent", help="An agent to train with; repeatable.")
    ] = None,
    self_play: Annotated[float | None, Option(help="The share of games without those agents.")] = None,
    device: Annotated[str | None, Option(help="Where torch learns: cpu, cuda, mps or auto.")] = None,
    threads: int | None = None,
    seeds: Annotated[
        str | None, Option(help="One run for each seed, such as 0,1,2, in <out>/seed-N.")
    ] = None,
    workers: Annotated[int | None, Option(help="Local processes for --seeds.")] = None,
    ray: Annotated[str | None, Option(help="A Ray cluster's address, for --seeds.")] = None,
    *,
    options: dict[str, Any],
) -> None:
    """Train an agent by self-play, and write its run folder."""
    from ..training.config import read_config
    from ..training.entry import train

    flags: dict[str, Any] = {"minutes": minutes, "steps": steps, "seed": seed, "out": out}
    flags |= {"opponents": opponents or None}
    flags |= {"self_play": self_play, "device": device, "threads": threads, "options": options or None}
    overrides = {key: value for key, value in {**flags, "game": config and game}.items() if value is not None}
    if not (game or config or resume):
        raise OptionError("give a game, --config or --resume")
    if seeds is None:
        if workers is not None or ray is not None:
            raise OptionError("--workers and --ray share out the runs of --seeds; for one run, use --threads")
        run = train(config or game, resume=resume, **overrides)
        typer.echo(
            f"Trained for {run.seconds:.0f} s on {run.steps:,} decisions. The agent is in {run.folder}"
        )
        return
    if seed is not None or resume is not None:
        raise OptionError("--seeds starts new runs, so it goes with neither --seed nor --resume")
    from ..workers.training import train_seeds

    recipe = read_config(config or game, overrides).model_dump()
    for folder in train_seeds(recipe, _numbers(seeds), workers, ray):
        typer.echo(f"An agent is in {folder}")


def _numbers(seeds: str) -> list[int]:
    words = [word.strip() for word in seeds.split(",")]
    if not all(word.isdecimal() for word in words):
        raise OptionError(f"--seeds: {seeds!r} is not valid; give whole numbers with commas, such as 0,1,2")
    return [int(word) for word in words]
