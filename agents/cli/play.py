"""`jpenv play`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import jpenv

from ..terminal import tell
from .game_options import game_names, with_game_options

if TYPE_CHECKING:
    from ..play.session import PlaySession

Others = Annotated[
    list[str] | None,
    typer.Option(
        "--opponents",
        "--teammates",
        metavar="AGENT",
        help="Who takes the other seats: a built-in name, a run folder, file.py:Class or module:Class. "
        "Repeat it for a different agent in each seat. By default, heuristic.",
        show_default=False,
    ),
]


@with_game_options
def play_command(
    game: Annotated[str, typer.Argument(help=f"{game_names()}.", show_default=False)],
    others: Others = None,
    seat: Annotated[int, typer.Option(help="Your seat, counted from 0.")] = 0,
    hints: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT", help="Who gives hints; by default the strongest master, or else the first other."
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Repeats the deals and the dice.")] = None,
    save: Annotated[Path | None, typer.Option(help="Write each finished game's replay, as .json.")] = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here, by typed action names.")] = False,
    port: Annotated[int, typer.Option(help="The page's port on 127.0.0.1; 0 takes a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    watch: Annotated[bool, typer.Option("--watch", help="Take no seat, and watch the agents play.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Play a game yourself, in a browser or here, with agents in the other seats."""
    from ..play.session import PlaySession, notice_for
    from ..play.terminal import play_in_terminal

    if terminal and port:
        raise jpenv.OptionError("--port is for the browser's table; leave it out, or --terminal")
    session = PlaySession(
        jpenv.game(game, **options), others or ["heuristic"], None if watch else seat, hints, seed, save
    )
    if notice := notice_for(session.judge):
        tell(notice)
    with suppress(KeyboardInterrupt):
        if terminal:
            play_in_terminal(session)
        else:
            _serve(session, port, browser)


def _serve(session: "PlaySession", port: int, browser: bool) -> None:
    import threading
    import webbrowser

    from ..play.server import PlayServer

    with PlayServer(session, port) as server:
        print(f"The table is at {server.url} (Ctrl+C ends it).", flush=True)
        if browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve_forever()
