"""`jpenv evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import jpenv
from jpenv import OptionError
from jpenv.core.registry import GAMES
from jpenv.files.schema import canonical

from ..evaluation.evaluating import plan_games, with_stopping
from ..evaluation.planning.entrants import Roster
from ..evaluation.planning.suites import built_in_suites, plan_suite
from ..evaluation.results import Result
from .game_options import game_names, with_game_options
from .outputs import Outputs


def _flag(meaning: str, panel: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=meaning, rich_help_panel=panel, show_default=False, **more)


JsonFile = Annotated[Path | None, _flag("Write the result, with every game's moves.", "Output")]
CsvFile = Annotated[Path | None, _flag("Write a row for each game.", "Output")]
HtmlFile = Annotated[Path | None, _flag("Write a report with plots.", "Output")]
Workers = Annotated[int | None, _flag("Play in this many processes.", "Running")]


@with_game_options
def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="GAME AGENT...",
            help=f"{game_names()}, then agents: built-in names, run folders, file.py:Class or module:Class. "
            "NAME=AGENT chooses the name in the report. "
            "An agent's file is code, and is not sandboxed. With --suite, only the agents.",
            show_default=False,
        ),
    ] = None,
    games: Annotated[int | None, _flag("Games for each line-up; 1000 by default.", "Games")] = None,
    seed: Annotated[int | None, _flag("Chooses the deals; 0 by default.", "Games")] = None,
    suite: Annotated[str | None, _flag(f"{', '.join(built_in_suites())} or a YAML file.", "Games")] = None,
    quick: Annotated[bool, _flag("Play the suite's quick form.", "Games", "--quick")] = False,
    cross_play: Annotated[bool, _flag("Also mix the agents' teams.", "Games", "--cross-play")] = False,
    anchor: Annotated[str | None, _flag("The agent whose rating is 0.", "Games")] = None,
    luck: Annotated[
        str | None, _flag("Take the luck out by this value network, such as net.", "Games")
    ] = None,
    margin: Annotated[
        float | None, _flag("Stop once intervals reach this far to each side: 0.01 is 1 point.", "Games")
    ] = None,
    until_separated: Annotated[
        bool, _flag("Stop once the agents are told apart.", "Games", "--until-separated")
    ] = False,
    json: JsonFile = None,
    csv: CsvFile = None,
    html: HtmlFile = None,
    markdown: Annotated[Path | None, _flag("Write the tables as Markdown.", "Output")] = None,
    latex: Annotated[Path | None, _flag("Write the tables as LaTeX.", "Output")] = None,
    pdf: Annotated[Path | None, _flag("Write the plots as PDF.", "Output")] = None,
    load: Annotated[Path | None, _flag("Play nothing: report a saved result or journal.", "Output")] = None,
    workers: Workers = None,
    ray: Annotated[str | None, _flag("Play on this Ray cluster.", "Running", metavar="ADDRESS")] = None,
    send: Annotated[list[Path] | None, _flag("A file or folder that Ray's workers need.", "Running")] = None,
    time_limit: Annotated[float | None, _flag("Seconds for a decision; 60 by default.", "Running")] = None,
    resume: Annotated[bool, _flag("Go on with an interrupted evaluation.", "Running", "--resume")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Play agents on fixed deals with seats rotated, and report win rates with intervals."""
    from ..evaluation.reports.terminal import show

    names = names or []
    outputs = Outputs(json=json, csv=csv, html=html, md=markdown, tex=latex, pdf=pdf)
    choices = {"games": games, "seed": seed, "cross_play": cross_play or None, "anchor": anchor, **options}
    choices |= {"margin": margin, "until_separated": until_separated or None}
    running = {"workers": workers, "ray": ray, "send": send or (), "time_limit": time_limit, "resume": resume}
    if load is not None:
        given = {name: value or None for name, value in {**running, "quick": quick}.items()}
        _refuse("--load plays nothing", {**choices, **given, "suite": suite})
        if names:
            raise OptionError("--load plays nothing, so it takes no game and no agents")
        result = Result.load(load)
        if luck is not None:
            result = result.with_luck(luck)
        outputs.write(result)
        show(result)
        return
    if suite is not None:
        _refuse("a suite fixes its own games", choices)
        first = canonical(names[0]) if names else ""
        game = first if {first, f"{first}-v0"} & GAMES.keys() else None
        roster = Roster(names[1:] if game else names)
        plan = plan_suite(suite, roster, quick)
        if game and plan.settings[0].game not in (game, f"{game}-v0"):
            raise OptionError(f"the suite {plan.title} plays {plan.settings[0].game}, not {game}")
    else:
        _refuse("only a suite has a quick form", {"quick": quick or None})
        if not names:
            raise OptionError(f"give a game and agents, as in: GAME mcts random. GAME is {game_names()}")
        chosen = jpenv.game(names[0], **options)
        games = 1000 if games is None else games
        plan, roster = plan_games(chosen, names[1:], games, seed or 0, cross_play, anchor)
        plan = with_stopping(plan, margin, until_separated)
    outputs.produce(plan, roster, running, show, luck)


def _refuse(reason: str, flags: dict[str, Any]) -> None:
    given = [f"--{name.replace('_', '-')}" for name, value in flags.items() if value is not None]
    if given:
        raise OptionError(f"{reason}; leave out {', '.join(given)}")
