"""The commands that read recorded games: `jpenv replay`, `analyse` and `dataset`."""

import dataclasses
import json as json_module
import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from jpenv import FileError, OptionError, Replay
from jpenv.files.writing import require_vacant_file, write_whole

from ..evaluation.analysis.moves import FORMAT, analyse, losses_report
from ..evaluation.analysis.values import judge_name
from ..evaluation.results import ANALYSED_GAMES, Result
from ..players.loading import strongest_player
from ..terminal import printable, tell


def replay_command(
    file: Annotated[
        Path, typer.Argument(help="A replay, or a result of jpenv evaluate.", show_default=False)
    ],
    game: Annotated[int | None, typer.Option(help="Which game of a result, counted from 0.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write a .html page, a .gif or a .json record.")] = None,
    seat: Annotated[int | None, typer.Option(help="Show only what this seat knew.")] = None,
    boards: Annotated[bool, typer.Option("--boards", help="Print the board after every move.")] = False,
    scale: Annotated[float, typer.Option(help="The size of a GIF; 1 is 1280 pixels wide.")] = 0.75,
    force: Annotated[bool, typer.Option("--force", help="Replace the file that --out names.")] = False,
) -> None:
    """Print a recorded game move by move, or write it as a page with a slider or as a GIF."""
    if boards and out is not None:
        raise OptionError("--boards is for printing; leave it out, or --out")
    if scale != 0.75 and (out is None or out.suffix.lower() != ".gif"):
        raise OptionError("--scale is for a GIF; leave it out")
    replay = open_replay(file, game)
    if out is None:
        _print(replay, seat, boards)
        return
    require_free(out, file, force)
    replay.save(out, seat, scale)
    print(f"Wrote {out}.")


def require_free(out: Path, read: Path, force: bool) -> None:
    """Refuses to write over the file that is being read, or without `force` over any."""
    if out.exists() and read.exists() and out.samefile(read):
        raise FileError(f"{out} is the file that is being read; give the output another name")
    require_vacant_file(out, force)


def open_replay(file: Path, game: int | None) -> Replay:
    # A pipe can be read only once.
    has_games = is_result(file) if file.is_file() else game is not None
    if has_games and game is None:
        raise OptionError(f"{file} is a result with many games; choose one, as in --game 0")
    if not has_games and game is not None:
        raise OptionError(f"{file} is no result, so it has no games to choose from; leave out --game")
    return Replay.load(file) if game is None else Result.load(file).replay(game)


def is_result(file: Path) -> bool:
    """By its first keys, since a result may be far larger than any file that people write."""
    with file.open("rb") as opened:
        head = opened.read(4096).replace(b"\0", b"")
    return bool(re.search(rb'"(agents|journal)"\s*:', head))


def _print(replay: Replay, seat: int | None, boards: bool) -> None:
    from jpenv.drawing.artist import GameLog

    names = [printable(name) for name in replay.names]
    log = GameLog(replay.start, seat, names)
    print(f"{replay.game}\n" + ", ".join(f"Seat {each}: {name}" for each, name in enumerate(names)))
    print(f"\n{log.position.render(seat)}\n")
    for number, action in enumerate(replay.noted_actions(), 1):
        lines = f"{number:3}. {log.play(action)}".splitlines()
        print(*map(printable, lines), sep="\n")
        if boards or number == len(replay.actions):
            print(f"\n{log.position.render(seat)}\n")
    ending = log.artist.situation() if log.position.done else "The record ends before the game does"
    print(f"{ending}. {printable(replay.note)}".rstrip())


def analyse_command(
    file: Annotated[Path, Argument(help="A replay, or a result of jpenv evaluate.", show_default=False)],
    game: Annotated[int | None, Option(help="Which game of a result; by default, mean losses.")] = None,
    games: Annotated[
        int | None, Option(help=f"For mean losses: games of each line-up; {ANALYSED_GAMES} by default.")
    ] = None,
    judge: Annotated[
        str | None, Option(help="Who judges the moves; by default the strongest master, but net is faster.")
    ] = None,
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
    result: Result, games: int, judge: str | None, seed: int, undecided: bool, json: Path | None
) -> None:
    tell(f"Analysing up to {games:,} games of each line-up.")
    judge = judge or strongest_player(*(setting.build() for setting in result.plan.settings))
    losses = result.mean_losses(judge, games, seed, undecided)
    judge = judge_name(judge)
    if json is not None:
        rows = list(map(dataclasses.asdict, losses))
        data = {"format": FORMAT, "judge": judge, "undecided": undecided, "mean_losses": rows}
        write_whole(json, json_module.dumps(data, indent=1) + "\n")
    print(losses_report(losses, judge, undecided))


def dataset_command(
    file: Annotated[Path, Argument(help="A result of jpenv evaluate --json.", show_default=False)],
    out: Annotated[Path | None, Option(help="Write this .npz file, with every agent's moves.")] = None,
    minari: Annotated[str | None, Option(help="Write one agent's episodes to Minari.", metavar="ID")] = None,
    agent: Annotated[str | None, Option(help="Whose episodes go to Minari; by default the first's.")] = None,
    observation: Annotated[str | None, Option(help="The encoder; by default the evaluation's.")] = None,
    reward: Annotated[str | None, Option(help="The reward; by default the evaluation's.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the file that --out names.")] = False,
    allow_test_deals: Annotated[
        bool, Option("--allow-test-deals", help="Allow the deals of default evaluations and of suites.")
    ] = False,
) -> None:
    """Write the games of a result as a dataset, for offline or imitation learning."""
    if out is None and minari is None:
        raise OptionError("give --out data.npz, or --minari with an id such as jpenv/mine-v0")
    if agent is not None and minari is None:
        raise OptionError("--agent is for --minari; in an .npz file, pick rows by the array `agent`")
    result = Result.load(file)
    choices: dict[str, Any] = {
        "observation": observation,
        "reward": reward,
        "allow_test_deals": allow_test_deals,
    }
    if out is not None:
        result.save_dataset(out, overwrite=force, **choices)
        print(f"Wrote {out}.")
    if minari is not None:
        result.save_minari(minari, agent, **choices)
        print(f"Wrote the Minari dataset {minari}.")
