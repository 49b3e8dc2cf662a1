"""`jpenv puzzles`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import jpenv
from jpenv.core.seeds import Stream, first_key
from jpenv.files.writing import require_vacant_file, write_whole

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
    require_vacant_file(out, force)
    maker = PuzzleMaker(jpenv.game(game, **options), judge, solved)
    drawn = draw_puzzles(maker, first_key(seed, Stream.PUZZLES), count, checked_count(workers))
    with with_progress(drawn, 0, count) as counted:
        write_whole(out, (json.dumps(row) + "\n" for rows in counted for row in rows))
    tell(f"Wrote {count:,} puzzles to {out}.")
