"""The flags that choose a game's options, the same in every command. They come from the registrations."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer

from jpenv.core.registry import names, registrations, reported

Command = Callable[..., None]


@dataclass
class _Flag:
    option: str
    kind: type
    # What it means in each game that has it.
    meanings: dict[str, str] = field(default_factory=dict)


def flag(meaning: str, panel: str, *names: str, **more: Any) -> Any:
    """An option in one panel of a command's help."""
    return typer.Option(*names, help=meaning, rich_help_panel=panel, show_default=False, **more)


def game_names() -> str:
    """For help texts: the registered games, with "or" before the last."""
    *others, last = names()
    return f"{', '.join(others)} or {last}" if others else last


def with_game_options(command: Command) -> Command:
    """Marks a command whose last parameter, `options`, gets the game options that the user gave as flags."""
    vars(command)["takes_game_options"] = True
    return command


def with_game_flags(command: Command) -> Command:
    """A marked command with a flag for each option of the games that are registered by now."""
    if not getattr(command, "takes_game_options", False):
        return command
    parameters = inspect.signature(command, eval_str=True).parameters
    own = [each for name, each in parameters.items() if name != "options"]
    flags = _flags(taken=_words_of(own))

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        given = [(flag.option, arguments.pop(name)) for name, flag in flags.items()]
        command(**arguments, options={option: value for option, value in given if value is not None})

    return _signed(with_flags, [*own, *(_parameter(name, flag) for name, flag in flags.items())])


def _flags(taken: set[str]) -> dict[str, _Flag]:
    """Games share the flag of an option that has the same name and type in each.

    If the command has that flag for itself, or an earlier game for another type, the game's name goes in
    front of it, as in --pig-steps.
    """
    flags: dict[str, _Flag] = {}
    for entry in registrations():
        game = entry.id.removesuffix("-v0")
        options = {}
        with reported(f"{game} has no flags"):
            options = entry.options_type.model_fields
        for option, declared in options.items():
            flag = _Flag(option, _flag_type(declared.annotation))
            name = option
            while not _is_free(name, flag, flags, taken):
                name = f"{game.replace('-', '_')}_{name}"
            flags.setdefault(name, flag).meanings[game] = declared.description or f"Sets {option}."
    return flags


def _is_free(name: str, wanted: _Flag, flags: dict[str, _Flag], taken: set[str]) -> bool:
    if name in flags:
        return (flags[name].option, flags[name].kind) == (wanted.option, wanted.kind)
    # A switch also has a --no-... form.
    negations = {f"no_{each}" for each, flag in flags.items() if flag.kind is bool}
    words = {name, f"no_{name}"} if wanted.kind is bool else {name}
    return words.isdisjoint({*taken, *flags, *negations})


def _flag_type(annotation: Any) -> type:
    """Anything but a switch or a number is passed on as text, for the game's own schema to read."""
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is Annotated:
        return _flag_type(arguments[0])
    if origin is Literal:
        kinds = {type(each) for each in arguments if each is not None}
    elif origin in (Union, UnionType):
        kinds = {_flag_type(each) for each in arguments if each is not NoneType}
    else:
        kinds = {annotation}
    return kinds.pop() if kinds in ({bool}, {int}, {float}) else str


def _words_of(own: list[inspect.Parameter]) -> set[str]:
    """The names of a command's own parameters, and every spelling of its flags."""
    app = typer.Typer(add_completion=False)
    app.command()(_signed(lambda: None, own))
    words = {"help", *(each.name for each in own)}
    for each in typer.main.get_command(app).params:
        words |= {flag.lstrip("-").replace("-", "_") for flag in (*each.opts, *each.secondary_opts)}
    return words


def _parameter(name: str, flag: _Flag) -> inspect.Parameter:
    option = typer.Option(help=_help(flag), rich_help_panel="Game options", show_default=False)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[flag.kind | None, option]
    )


def _help(flag: _Flag) -> str:
    games_by_meaning: dict[str, list[str]] = {}
    for game, meaning in flag.meanings.items():
        games_by_meaning.setdefault(meaning, []).append(game)
    if list(games_by_meaning.values()) == [names()]:
        return next(iter(games_by_meaning))
    return " ".join(f"{', '.join(games)}: {meaning}" for meaning, games in games_by_meaning.items())


def _signed(function: Command, parameters: list[inspect.Parameter]) -> Command:
    """Typer reads a command's flags from its signature."""
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function
