"""`jpenv check`."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from jpenv import OptionError

from ..checking.agent import check_agent
from ..checking.installation import describe_installation
from ..text_tables import printable
from .game_options import game_names, with_game_options


@with_game_options
def command(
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
