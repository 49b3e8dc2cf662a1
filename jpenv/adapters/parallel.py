"""The PettingZoo Parallel env: the AEC env, with every agent observing every step."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv as BaseParallelEnv

from ..core.games import Game
from ..core.games import game as make_game
from ..core.position import Position
from ..errors import IllegalActionError
from .aec import Env

ByAgent = dict[str, Any]


class ParallelEnv(BaseParallelEnv):
    """Build one with `jpenv.parallel_env`."""

    def __init__(self, game: Game, render_mode: str | None = None, on_illegal: str = "raise") -> None:
        self._turns = turns = Env(game, render_mode, on_illegal)
        self.game = game
        self.metadata = turns.metadata
        self.render_mode = turns.render_mode
        self.observation_spaces = turns.observation_spaces
        self.action_spaces = turns.action_spaces
        self.state_space = turns.state_space
        self.possible_agents = list(turns.possible_agents)
        self.agents: list[str] = []

    @property
    def position(self) -> Position:
        return self._turns.position

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._turns.reset(seed, options)
        self.agents = list(self.possible_agents)
        return self._observations(), self._turns.infos

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            raise RuntimeError("no game is in play; call reset() first")
        turns = self._turns
        mover = self._turns.agent_selection
        if not isinstance(actions, Mapping) or mover not in actions:
            raise IllegalActionError(f"{mover} decides now; give {{{mover!r}: action}}, not {actions!r}")
        turns.step(actions[mover])
        if turns.position.done:
            self.agents = []
        infos = turns.infos
        # The AEC env keeps an agent's flag until its next move. Here every step has infos of its own.
        for agent, info in infos.items():
            if agent != mover and info.get("illegal_action"):
                info["illegal_action"] = False
        return self._observations(), turns.rewards, dict(turns.terminations), dict(turns.truncations), infos

    def _observations(self) -> ByAgent:
        return {agent: self._turns.observe(agent) for agent in self.possible_agents}

    def action_masks(self) -> NDArray[np.int8]:
        """The mover's mask."""
        return self._turns.action_masks()

    def state(self) -> NDArray[np.int8]:
        return self._turns.state()

    def render(self) -> Any:
        return self._turns.render()

    def close(self) -> None:
        self._turns.close()


def parallel_env(
    name: str | Game, /, *, render_mode: str | None = None, on_illegal: str = "raise", **options: Any
) -> ParallelEnv:
    """A PettingZoo Parallel env. Only the mover's action counts; the other agents' masks are all zeros."""
    return ParallelEnv(make_game(name, **options), render_mode, on_illegal)
