"""The `jpenv` command. Each subcommand is the function `command` in the module of its name."""

import faulthandler
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import wraps
from importlib import import_module
from typing import Any

import typer

from jpenv import AgentError, InputError, MissingExtraError

from ..signals import signals_unwind
from ..terminal import is_stdout_closed, tell, tolerate_any_encoding
from .game_options import Command, with_game_flags

COMMANDS: tuple[str, ...] = (
    "train",
    "plot",
    "export",
    "evaluate",
    "exploit",
    "analyse",
    "dataset",
    "play",
    "replay",
    "check",
    "compile",
)
_NEED_NO_ARGUMENTS = ("check", "compile")


def make_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Train, evaluate, watch and play agents of Jurassic Parts and Jurassic World.")(
        _nothing
    )
    for name in COMMANDS:
        command = import_module(f".{name}", __name__).command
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


def _nothing() -> None:
    pass
