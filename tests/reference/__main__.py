"""Writes the reference page of each game: `python -m tests.reference`."""

from jpenv.core.registry import GAMES

from .pages import page, path_of

for game_id in GAMES:
    path_of(game_id).write_text(page(game_id), encoding="utf-8")
    print(path_of(game_id))
