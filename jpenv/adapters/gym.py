"""The Gymnasium env: one learner, with agents in the other seats."""

from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.games import Game
from ..core.games import game as make_game
from ..core.position import Position
from .common import action_number, render_metadata, start_position
from .registration import env_id
from .rendering import check_render_mode, close_window, render
from .solo import SoloGames


class GymEnv(gymnasium.Env[Any, Any]):
    """Build one with `jpenv.gym_env` or `gymnasium.make`."""

    metadata = render_metadata()

    def __init__(
        self,
        game: str | Game,
        opponents: Any = None,
        seat: int | str | None = None,
        render_mode: str | None = None,
        on_illegal: str = "raise",
        **options: Any,
    ) -> None:
        self.game = make_game(game, **options)
        self.render_mode = check_render_mode(render_mode)
        self._games = SoloGames(self.game, 1, opponents, seat, on_illegal=on_illegal, history=True)
        self.observation_space = self.game.encoder().space
        self.action_space = spaces.Discrete(self.game.num_actions)

    @property
    def position(self) -> Position:
        """A copy of the game as it stands."""
        return self._games.batch.position(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Without a seed it goes on to the next deal. `options={"position": p}` starts from a copy of p."""
        self._games.reset(seed, start=start_position(self.game, options))
        super().reset(seed=None if seed is None else int(seed))
        return self._shown()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        games = self._games
        number = action_number(self.game, action)
        mask = self.action_masks()
        if (number < 0 or not mask[number]) and (games.batch.options.on_illegal == "raise" or not mask.any()):
            raise self.position.refusal(self.game.check_action(action))
        reward = games.step([number]).item()
        observation, info = self._shown()
        return observation, reward, games.terminated.item(), games.truncated.item(), info

    def _shown(self) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._games.observe()[0], self._games.infos_by_slot()[0]

    def action_masks(self) -> NDArray[np.int8]:
        return self._games.action_masks()[0]

    def render(self) -> Any:
        return render(self.position, self.render_mode, self._games.seats.item())

    def close(self) -> None:
        close_window(self.render_mode)


def gym_env(
    name: str | Game,
    /,
    *,
    opponents: Any = None,
    seat: int | str | None = None,
    render_mode: str | None = None,
    on_illegal: str = "raise",
    **options: Any,
) -> GymEnv:
    """A Gymnasium env for one learner. A step plays its action, then the others' moves up to its next.

    `seat` is a number, "random", or in a cooperative game "all", which is its default without `opponents`.
    `opponents` is one agent for all other seats, or one for each, clockwise; by default they play at random.
    """
    settings = {"opponents": opponents, "seat": seat, "render_mode": render_mode, "on_illegal": on_illegal}
    arguments: dict[str, Any] = {"game": name, **settings, **options}
    made = GymEnv(**arguments)
    spec = gymnasium.spec(env_id(made.game.id))
    made.spec = replace(spec, kwargs=arguments, order_enforce=False, disable_env_checker=True)
    return made
