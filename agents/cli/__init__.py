"""The `jpenv` command. Each subcommand is the function `command` in the module of its name."""

import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from jpenv import InputError, MissingExtraError

from .game_options import with_game_flags

COMMANDS: tuple[str, ...] = ("train", "plot", "export", "evaluate", "exploit", "play", "replay")


def make_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Train, evaluate, watch and play agents of Jurassic Parts and Jurassic World.")(
        _nothing
    )
    for name in COMMANDS:
        command = import_module(f".{name}", __name__).command
        app.command(name, no_args_is_help=True)(with_game_flags(command))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        make_app()(arguments, prog_name="jpenv")
    except (InputError, MissingExtraError, OSError, FloatingPointError, MemoryError) as fault:
        print(f"error: {str(fault) or 'out of memory'}", file=sys.stderr)
        sys.exit(2)


def _nothing() -> None:
    pass
