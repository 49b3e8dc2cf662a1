"""`jpenv export`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import jpenv

from ..training.exporting import export
from .game_options import game_names, with_game_options


@with_game_options
def command(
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
