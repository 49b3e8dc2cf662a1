"""The flags that choose a game's options, the same in every command."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

_FLAGS: dict[str, tuple[type, str]] = {
    "players": (int, "Seats at the table."),
    "components": (str, "A built-in component set, or a YAML file."),
    "items": (int, "parts: item cards for each player, 0 to 2."),
    "hands": (str, "parts: open or concealed."),
    "max_turns": (int, "parts: truncate a game after this many turns."),
    "mission": (str, "world: easy, medium or hard."),
    "employees": (str, "world: names with commas between them, or random."),
    "errata": (bool, "world: play with the errata."),
    "harder_continuous": (bool, "world: the harder-play option for continuous danger cards."),
    "harder_sixth_round": (bool, "world: the harder-play option for every sixth round."),
    "max_rounds": (int, "world: truncate a game after this many rounds."),
}


def with_game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the command's last parameter, `options`, with flags. It gets those that the user gave."""

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in _FLAGS}
        options = {name: value for name, value in flags.items() if value is not None}
        command(**arguments, options=options)

    own = [
        each
        for each in inspect.signature(command, eval_str=True).parameters.values()
        if each.name != "options"
    ]
    parameters = [*own, *(_flag(name, *flag) for name, flag in _FLAGS.items())]
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_flags


def _flag(name: str, kind: type, meaning: str) -> inspect.Parameter:
    option = typer.Option(help=meaning, rich_help_panel="Game options", show_default=False)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )
