"""`jpenv replay`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from jpenv import FileError, OptionError, Replay
from jpenv.files.writing import require_vacant_file

from ..evaluation.results import Result
from ..terminal import printable


def command(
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
