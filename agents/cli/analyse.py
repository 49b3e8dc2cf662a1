"""`jpenv analyse`."""

import dataclasses
import json as json_module
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jpenv import OptionError
from jpenv.files.writing import write_whole

from ..evaluation.analysis.moves import FORMAT, analyse, report
from ..evaluation.results import ANALYSED_GAMES, Result
from ..terminal import tell
from .replay import is_result, open_replay, require_free


def command(
    file: Annotated[Path, Argument(help="A replay, or a result of jpenv evaluate.", show_default=False)],
    game: Annotated[int | None, Option(help="Which game of a result; by default, mean losses.")] = None,
    games: Annotated[
        int | None, Option(help=f"For mean losses: games of each line-up; {ANALYSED_GAMES} by default.")
    ] = None,
    judge: Annotated[str, Option(help="The player that judges the moves; net is faster.")] = "master",
    seed: Annotated[int, Option(help="Decides the judge's samples.")] = 0,
    json: Annotated[Path | None, Option(help="Write the figures.")] = None,
    html: Annotated[Path | None, Option(help="Write the replay's page, with the worst moves marked.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the files that --json and --html name.")] = False,
    undecided: Annotated[
        bool, Option("--undecided", help="For mean losses: only choices at a chance to win of 20 to 80%.")
    ] = False,
) -> None:
    """Find each move's loss against the best move, each roll's luck, and the chance to win over time."""
    if json is not None and html is not None and json.resolve() == html.resolve():
        raise OptionError("--json and --html each need a file of their own")
    for out in filter(None, (json, html)):
        require_free(out, file, force)
    if game is None and file.is_file() and is_result(file):
        if html is not None:
            raise OptionError("--html is the page of one game; choose one, as in --game 0")
        games = ANALYSED_GAMES if games is None else games
        _analyse_result(Result.load(file), games, judge, seed, undecided, json)
        return
    if games is not None or undecided:
        flag = "--undecided" if undecided else "--games"
        raise OptionError(f"{flag} is for a whole result; leave it out")
    analysis = analyse(open_replay(file, game), judge, seed)
    if json is not None:
        write_whole(json, analysis.as_json())
    if html is not None:
        write_whole(html, analysis.as_page())
    print(analysis)


def _analyse_result(
    result: Result, games: int, judge: str, seed: int, undecided: bool, json: Path | None
) -> None:
    tell(f"Analysing up to {games:,} games of each line-up.")
    losses = result.mean_losses(judge, games, seed, undecided)
    if json is not None:
        rows = list(map(dataclasses.asdict, losses))
        data = {"format": FORMAT, "judge": judge, "undecided": undecided, "mean_losses": rows}
        write_whole(json, json_module.dumps(data, indent=1) + "\n")
    print(report(losses, judge, undecided))
