"""The PettingZoo Parallel env: the AEC env, with every agent observing every step."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray
from pettingzoo import ParallelEnv as BaseParallelEnv
from typing_extensions import Unpack

from ..core.games import Game, GameOptions, make_game
from ..core.position import Position
from ..errors import IllegalActionError
from .aec import Env, check_on_illegal, env
from .common import check_render_mode

ByAgent = dict[str, Any]
# A dict is recognised in a fraction of the time that a Mapping is.
_MAPPINGS = (dict, Mapping)


class ParallelEnv(BaseParallelEnv):
    """A PettingZoo Parallel env, in which every seat observes every step. See `jpenv.parallel_env`.

    Attributes:
        game: The `Game` that is being played.
    """

    def __init__(
        self, game: Game, render_mode: str | None = None, on_illegal: str = "raise", **form: Any
    ) -> None:
        turns: Env = env(game, render_mode=render_mode, on_illegal=on_illegal, **form)
        self._turns = turns
        self.game = game
        self.metadata = turns.metadata
        self.observation_spaces = turns.observation_spaces
        self.action_spaces = turns.action_spaces
        self.state_space = turns.state_space
        self.possible_agents = list(turns.possible_agents)
        self.agents: list[str] = []

    @property
    def position(self) -> Position:
        """The game as it stands, not a copy."""
        return self._turns.position

    @property
    def render_mode(self) -> str | None:
        """The option `render_mode`, which may be changed at any time."""
        return self._turns.render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self._turns.render_mode = check_render_mode(mode)

    @property
    def on_illegal(self) -> str:
        """The option `on_illegal`, which may be changed at any time."""
        return self._turns.on_illegal

    @on_illegal.setter
    def on_illegal(self, on_illegal: str) -> None:
        self._turns.on_illegal = check_on_illegal(on_illegal)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """By default a Dict space with the keys "observation" and "action_mask".

        Args:
            agent: An agent's name, such as "player_0".
        """
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        """The Discrete space of all action ids, legal or not.

        Args:
            agent: An agent's name, such as "player_0".
        """
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Starts a new game, and returns the observations and the infos by agent.

        Args:
            seed: It decides the deal and all later chance. Without one, the env takes the next deal of its
                last seed.
            options: `{"position": p}` starts from a copy of the position p.
        """
        self._turns.reset(seed, options)
        self.agents = list(self.possible_agents)
        return self._turns.observe_all()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Plays the mover's action.

        Args:
            actions: Action ids or names by agent. Only the mover's counts, and the others may be left out.

        Returns:
            The observations, rewards, terminations, truncations and infos, each by agent.
        """
        if not self.agents:
            raise RuntimeError("no game is in play; call reset() first")
        turns = self._turns
        mover = turns.agent_selection
        if not isinstance(actions, _MAPPINGS) or mover not in actions:
            raise IllegalActionError(f"{mover} decides now; give {{{mover!r}: action}}, not {actions!r}")
        turns.step(actions[mover])
        if turns.terminations[mover] or turns.truncations[mover]:
            self.agents = []
        observations, infos = turns.observe_all()
        if turns.on_illegal == "random":
            # The AEC env keeps an agent's flag until its next move. Here every step has infos of its own.
            for agent, info in infos.items():
                info["illegal_action"] &= agent == mover
        return observations, turns.rewards, turns.terminations.copy(), turns.truncations.copy(), infos

    def action_masks(self) -> NDArray[np.int8]:
        """The int8 mask of the mover's legal actions."""
        return self._turns.action_masks()

    def state(self) -> NDArray[Any]:
        """The whole position, hidden parts included, for centralised critics."""
        return self._turns.state()

    def render(self) -> Any:
        """Shows what the mover knows, in the form that `render_mode` names."""
        return self._turns.render()

    def close(self) -> None:
        """Closes the window of the "human" render mode."""
        self._turns.close()


def parallel_env(
    name: str | Game,
    /,
    *,
    render_mode: str | None = None,
    on_illegal: str = "raise",
    dtype: DTypeLike | None = "float32",
    channels_first: bool = False,
    mask_in_observation: bool = True,
    **options: Unpack[GameOptions],
) -> ParallelEnv:
    """Builds a PettingZoo Parallel env. Only the mover's action counts; the other masks are all zeros.

    Args:
        name: A game's name, such as "parts" or "world", or a `Game`.
        render_mode: What `render` gives: "ansi" for text, "rgb_array" for pixels, or "human" for a window.
        on_illegal: "raise" refuses an illegal action. "random" plays a seeded legal action in its place.
        dtype: The observations' NumPy type, or None for the encoder's own. Masks stay int8.
        channels_first: Moves the observation's last axis to the front, where torch's convolutions expect
            the channels.
        mask_in_observation: If False, an observation is just what the encoder gives, and no dict. The mask
            is in the info either way.
        **options: The game's options, `observation` and `reward`, as for `jpenv.game`.
    """
    form = {"dtype": dtype, "channels_first": channels_first, "mask_in_observation": mask_in_observation}
    return ParallelEnv(make_game(name, options), render_mode, on_illegal, **form)
