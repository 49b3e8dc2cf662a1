"""The `jpenv` command."""

import faulthandler
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import wraps
from typing import Annotated, Any

import typer

from jpenv import AgentError, InputError, MissingExtraError, __version__

from ..signals import signals_unwind
from ..terminal import is_stdout_closed, tell, tolerate_any_encoding
from . import check, compile, evaluate, play, puzzles, recorded, train
from .game_options import Command, with_game_flags

COMMANDS: dict[str, Command] = {
    "train": train.train_command,
    "plot": train.plot_command,
    "export": train.export_command,
    "evaluate": evaluate.evaluate_command,
    "exploit": evaluate.exploit_command,
    "analyse": recorded.analyse_command,
    "dataset": recorded.dataset_command,
    "puzzles": puzzles.puzzles_command,
    "play": play.play_command,
    "replay": recorded.replay_command,
    "check": check.check_command,
    "compile": compile.compile_command,
}
_NEED_NO_ARGUMENTS = ("check", "compile")


def make_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_top_level)
    for name, command in COMMANDS.items():
        app.command(name, no_args_is_help=name not in _NEED_NO_ARGUMENTS)(
            _with_true_causes(with_game_flags(command))
        )
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    tolerate_any_encoding()
    if not faulthandler.is_enabled():
        # A crash in an agent's C library then shows where it came from.
        with suppress(AttributeError, OSError, RuntimeError, ValueError):
            faulthandler.enable()
    try:
        with signals_unwind():
            make_app()(arguments, prog_name="jpenv")
    except (InputError, AgentError, MissingExtraError, OSError, FloatingPointError, MemoryError) as fault:
        tell("\n".join([f"error: {str(fault) or 'out of memory'}", *getattr(fault, "__notes__", ())]))
        sys.exit(2)


def _with_true_causes(command: Command) -> Command:
    """Typer takes these errors for the terminal's, and would end with "Aborted." or without a word."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
        except EOFError as fault:
            raise RuntimeError(f"a file or a pipe ended too early: {fault!r}") from fault
        except BrokenPipeError as fault:
            if is_stdout_closed():
                raise
            raise RuntimeError(f"a pipe to another process is closed: {fault!r}") from fault

    return run


def _show_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"jpenv {__version__}")
        raise typer.Exit


def _top_level(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Train, evaluate, watch and play agents of Jurassic Parts and Jurassic World."""
