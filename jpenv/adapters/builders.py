"""Builders of the adapters that need an extra, which they import only when called."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..core.games import Game
from ..core.games import game as make_game
from ..errors import needs_extra
from .solo import SoloGames

if TYPE_CHECKING:
    from .sb3 import SB3Env


def sb3_env(
    name: str | Game,
    /,
    num_envs: int = 1,
    *,
    opponents: Any = None,
    seat: int | str | None = None,
    seed: int | None = None,
    threads: int = 1,
    render_mode: str | None = None,
    on_illegal: str = "raise",
    **options: Any,
) -> SB3Env:
    """`num_envs` games for one learner, as an SB3 VecEnv.

    `seat` is a number, "random", or in a cooperative game "all", which is its default without `opponents`.
    `opponents` is one agent for all other seats, or one for each, clockwise; by default they play at random.
    """
    with needs_extra("train", "jpenv.sb3_env"):
        from .sb3 import SB3Env

    game = make_game(name, **options)
    games = SoloGames(game, num_envs, opponents, seat, threads=threads, on_illegal=on_illegal)
    made = SB3Env(games, render_mode)
    made.seed(seed)
    return made
