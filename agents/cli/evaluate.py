"""`jpenv evaluate` and `jpenv exploit`, and the files that they write."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import jpenv
from jpenv import FileError, OptionError
from jpenv.core.registry import GAMES
from jpenv.files.schema import canonical
from jpenv.files.writing import holds_something
from jpenv.seating.agents import name_of

from ..charts import new_figure
from ..evaluation.evaluating import plan_games, play_plan, with_stopping
from ..evaluation.planning.entrants import Roster, built_in_suites, plan_suite
from ..evaluation.planning.plans import Plan
from ..evaluation.playing.chunks import read_games, require_same
from ..evaluation.reports.sections import percent, span
from ..evaluation.results import Result
from ..signals import signals_held
from ..terminal import printable, tell
from ..workers.pools import checked_count
from .game_options import flag, game_names, with_game_options

JsonFile = Annotated[Path | None, flag("Write the result, with every game's moves.", "Output")]
CsvFile = Annotated[Path | None, flag("Write a row for each game.", "Output")]
HtmlFile = Annotated[Path | None, flag("Write a report with plots.", "Output")]
Workers = Annotated[int | None, flag("Play in this many processes.", "Running")]
RESPONSE = "best response"


class Outputs:
    """`paths` are by form. Whatever would stop them being written is refused before any game is played."""

    def __init__(self, **paths: Path | None) -> None:
        self.paths = {form: path for form, path in paths.items() if path is not None}
        if len({os.path.realpath(path) for path in self.paths.values()}) < len(self.paths):
            raise OptionError("--json, --csv, --html and the other outputs each need a file of their own")
        for path in self.paths.values():
            folder = next(each for each in path.absolute().parents if each.exists())
            if path.is_dir():
                raise FileError(f"{path} is a folder; give a file's name")
            if not _is_device(path) and not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise FileError(f"{path} cannot be written: {folder} is no folder that you may write in")
        if "pdf" in self.paths:
            new_figure(1, 1)  # It raises the error of a missing Matplotlib.
        files = [path for path in self.paths.values() if not _is_device(path)]
        self.journal = files[0].with_name(f"{files[0].name}.journal") if files else None

    def produce(
        self,
        plan: Plan,
        roster: Roster,
        running: dict[str, Any],
        show: Callable[[Result], None],
        luck: str | None = None,
    ) -> Result:
        """Plays the games, writes the files and shows the result."""
        if running.get("resume") and self.journal is None:
            raise OptionError("--resume: give the same --json, --csv or --html as the first time")
        result = self._finished(plan, running, luck)
        if result is not None:
            self.paths = {form: path for form, path in self.paths.items() if not holds_something(path)}
        try:
            if result is None:
                result = play_plan(plan, roster, {**running, "journal": self.journal, "progress": True}, luck)
        except KeyboardInterrupt:
            if self.journal and self.journal.exists():
                tell(f"Stopped. The finished games are in {self.journal}; --resume goes on.")
            raise
        try:
            with signals_held():
                self.write(result)
                if self.journal:
                    self.journal.unlink(missing_ok=True)
        finally:
            show(result)
        return result

    def write(self, result: Result) -> None:
        for form, path in self.paths.items():
            if holds_something(path) and not _is_device(path):
                names = (path.with_name(f"{path.stem}.old-{number}{path.suffix}") for number in count(1))
                kept = next(name for name in names if not name.exists())
                path.rename(kept)
                tell(f"{path} existed already; the earlier file is now {kept}")
            result.save(path, form, overwrite=_is_device(path))

    def _finished(self, plan: Plan, running: dict[str, Any], luck: str | None) -> Result | None:
        """Resuming an evaluation that did finish plays nothing again."""
        path = self.paths.get("json")
        if not (running.get("resume") and path and holds_something(path)):
            return None
        if self.journal and self.journal.exists():
            return None
        stored = read_games(path)
        plan = plan.model_copy(
            update={"time_limit": running.get("time_limit"), "luck": luck and name_of(luck)}
        )
        require_same(path, stored, plan)
        result = Result(*stored)
        return result if result.complete else None


def _is_device(path: Path) -> bool:
    """Such as /dev/stdout, even while that leads to a file."""
    return str(path.parent) in ("/dev", "/dev/fd", "/proc/self/fd") or (path.exists() and not path.is_file())


@with_game_options
def evaluate_command(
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
    games: Annotated[int | None, flag("Games for each line-up; 1000 by default.", "Games")] = None,
    seed: Annotated[int | None, flag("Chooses the deals; 0 by default.", "Games")] = None,
    suite: Annotated[str | None, flag(f"{', '.join(built_in_suites())}, or a file.", "Games")] = None,
    quick: Annotated[bool, flag("Play the suite's quick form.", "Games", "--quick")] = False,
    cross_play: Annotated[bool, flag("Also mix the agents' teams.", "Games", "--cross-play")] = False,
    anchor: Annotated[str | None, flag("The agent whose rating is 0.", "Games")] = None,
    luck: Annotated[
        str | None, flag("Take the luck out by this value network, such as net.", "Games")
    ] = None,
    margin: Annotated[
        float | None, flag("Stop once intervals reach this far to each side: 0.01 is 1 point.", "Games")
    ] = None,
    until_separated: Annotated[
        bool, flag("Stop once the agents are told apart.", "Games", "--until-separated")
    ] = False,
    json: JsonFile = None,
    csv: CsvFile = None,
    html: HtmlFile = None,
    markdown: Annotated[Path | None, flag("Write the tables as Markdown.", "Output")] = None,
    latex: Annotated[Path | None, flag("Write the tables as LaTeX.", "Output")] = None,
    pdf: Annotated[Path | None, flag("Write the plots as PDF.", "Output")] = None,
    load: Annotated[Path | None, flag("Play nothing: report a saved result or journal.", "Output")] = None,
    workers: Workers = None,
    ray: Annotated[str | None, flag("Play on this Ray cluster.", "Running", metavar="ADDRESS")] = None,
    send: Annotated[list[Path] | None, flag("A file or folder that Ray's workers need.", "Running")] = None,
    time_limit: Annotated[float | None, flag("Seconds for a decision; 60 by default.", "Running")] = None,
    resume: Annotated[bool, flag("Go on with an interrupted evaluation.", "Running", "--resume")] = False,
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


@with_game_options
def exploit_command(
    agent: Annotated[str, Argument(help="The agent to hold fixed: a name, a run folder or file.py:Class.")],
    game: Annotated[str, Option(help="A game of rivals.")] = "parts",
    recipe: Annotated[str | None, Option(help="A recipe's name or YAML file; by default the game's.")] = None,
    start_from: Annotated[str | None, Option(help="Begin with this agent's network.")] = None,
    minutes: Annotated[float | None, Option(help="Train for this long; as `jpenv train` by default.")] = None,
    steps: Annotated[str | None, Option(help="Train for this many decisions.", metavar="N")] = None,
    seed: Annotated[int, Option(help="For the training, and for the deals afterwards.")] = 0,
    games: Annotated[int, Option(help="Games to play afterwards.")] = 2000,
    out: Annotated[Path | None, Option(help="The best response's run folder.")] = None,
    threads: Annotated[int | None, Option(help="Threads for the training.")] = None,
    json: JsonFile = None,
    csv: CsvFile = None,
    html: HtmlFile = None,
    workers: Workers = None,
    *,
    options: dict[str, Any],
) -> None:
    """Train a best response to a fixed agent, and report how often it wins."""
    from ..evaluation.reports.terminal import show
    from ..training.entry import train

    chosen = jpenv.game(game, **options)
    if chosen.cooperative:
        raise OptionError(f"{chosen.id} is cooperative, so there is no rival to exploit")
    # Whatever would spoil the games is refused before the training.
    outputs = Outputs(json=json, csv=csv, html=html)
    workers = checked_count(workers)
    plan_games(chosen, [agent, agent], games, seed, False, None)
    if outputs.journal and outputs.journal.exists():
        raise OptionError(f"{outputs.journal} holds the games of an earlier evaluation; delete it first")

    given = {"minutes": minutes, "steps": steps, "out": out, "threads": threads, "start_from": start_from}
    keys: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    keys |= {"game": chosen.id, "options": options, "variants": {}, "seed": seed}
    keys |= {"opponents": [agent], "self_play": 0, "eval_opponents": [agent]}
    run = train(recipe or chosen.id, **keys)

    plan, roster = plan_games(chosen, {RESPONSE: run.folder, agent: agent}, games, seed, False, None)
    response = outputs.produce(plan, roster, {"workers": workers}, show).agents[0]
    verdict = (
        f"After {run.steps:,} decisions of training ({run.seconds:.0f} s), a best response to {agent} wins "
        f"{percent(response.win_rate)} of {response.games:,} games ({span(response.interval)}); a fair share "
        f"is {percent(response.fair_share)}. Longer training may find more. It is in {run.folder}"
    )
    typer.echo(f"\n{printable(verdict)}")
