"""Builders of the adapters that need an extra, which they import only when called."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy.typing import DTypeLike
from typing_extensions import Unpack

from ..core.games import Game, GameOptions, make_game
from ..errors import needs_extra
from ..observations.forms import ObservationFormat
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
    dtype: DTypeLike | None = "float32",
    channels_first: bool = False,
    mask_in_observation: bool = False,
    max_episode_steps: int | None = None,
    **options: Unpack[GameOptions],
) -> SB3Env:
    """Builds many games for one learner as a Stable-Baselines3 VecEnv. It needs the `train` extra.

    Args:
        name: A game's name, such as "parts" or "world", or a `Game`.
        num_envs: The number of games.
        opponents: One agent for all other seats, or one for each, clockwise from the learner. An agent is a
            name that `jpenv_agents.load` takes, a class, an object, a function of the view or an SB3 model.
            An `OpponentPool` draws one for each game. By default they play at random.
        seat: The learner's seat: a number, "random" for a new draw in each game, or in a cooperative game
            "all". The default is "all" in a cooperative game without `opponents`, and else "random".
        seed: It seeds the first `reset`. None draws one from the system.
        threads: How many threads step the games. It changes no result.
        render_mode: What `render` gives: "ansi" for text, "rgb_array" for pixels, or "human" for a window.
        on_illegal: "raise" refuses an illegal action. "random" plays a seeded legal action in its place.
        dtype: The observations' NumPy type, or None for the encoder's own. Masks stay int8.
        channels_first: Moves the observation's last axis to the front, where torch's convolutions expect
            the channels.
        mask_in_observation: If True, an observation is a dict with the keys "observation" and "action_mask".
        max_episode_steps: Truncates a game after this many of the learner's steps.
        **options: The game's options, `observation` and `reward`, as for `jpenv.game`.
    """
    with needs_extra("train", "jpenv.sb3_env"):
        from .sb3 import SB3Env

    game = make_game(name, options)
    form = ObservationFormat(game, dtype, channels_first, mask_in_observation)
    games = SoloGames(
        game, num_envs, opponents, seat, form, max_episode_steps, threads=threads, on_illegal=on_illegal
    )
    made = SB3Env(games, render_mode)
    made.seed(seed)
    return made
