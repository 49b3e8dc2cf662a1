"""`jpenv puzzles`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import jpenv
from jpenv import OptionError
from jpenv.core.events import counted
from jpenv.core.seeds import Stream, first_key
from jpenv.files.writing import holds_something, replacing, require_vacant_file

from ..evaluation.puzzles import PuzzleMaker, draw_puzzles
from ..evaluation.reports.terminal import with_progress
from ..terminal import tell
from ..workers.pools import checked_count
from .game_options import game_names, with_game_options


@with_game_options
def puzzles_command(
    game: Annotated[str, Argument(help=f"{game_names()}.", show_default=False)],
    out: Annotated[Path, Option(help="The .jsonl file to write.", show_default=False)],
    count: Annotated[int, Option(help="How many puzzles.", min=1, max=10**7)] = 1000,
    seed: Annotated[int, Option(help="Chooses the deals. None reaches those of a suite.")] = 0,
    judge: Annotated[
        str | None, Option(help="Who values the moves; by default the strongest master.")
    ] = None,
    solved: Annotated[bool, Option("--solved", help="Only endgames that were solved exactly.")] = False,
    workers: Annotated[int | None, Option(help="Draw them in this many processes.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the file that --out names.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Write positions with a chance to win for every move, to train or score a language model."""
    if out.suffix.lower() != ".jsonl":
        raise OptionError(f"{out}: puzzles are saved as .jsonl")
    require_vacant_file(out, force)
    maker = PuzzleMaker(jpenv.game(game, **options), judge, solved)
    drawn = draw_puzzles(maker, first_key(seed, Stream.PUZZLES), count, checked_count(workers))
    written = 0
    with replacing(out) as file, with_progress(drawn, 0, count) as blocks:
        try:
            for rows in blocks:
                file.write("".join(json.dumps(row) + "\n" for row in rows).encode())
                written += len(rows)
        except KeyboardInterrupt:
            # The puzzles so far are kept, but never in place of an older file.
            if not written or holds_something(out):
                raise
    tell(f"Wrote {counted(written, 'puzzle')} to {out}.")
    if written < count:
        raise KeyboardInterrupt
