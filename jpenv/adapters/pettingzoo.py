"""The PettingZoo envs. They do their own checks, because PettingZoo's wrappers cost more than a step."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray
from pettingzoo import AECEnv
from pettingzoo import ParallelEnv as BaseParallelEnv
from typing_extensions import Unpack

from ..compiled.engine import ILLEGAL, draw_actions
from ..compiled.header import MAX_ACTIONS, Status
from ..compiled.jit import direct
from ..core.games import Game, GameOptions, make_game
from ..core.history import NotedAction
from ..core.position import ENV_ADVICE, Position
from ..core.seeds import Stream, derived, keys
from ..errors import IllegalActionError, OptionError, unknown
from ..files.schema import index_of
from ..observations.forms import ObservationFormat, Observer, checked_flag, holds
from .common import (
    PLAIN_INTEGERS,
    action_number,
    check_render_mode,
    close_window,
    render,
    render_metadata,
    start_position,
)

_ON_ILLEGAL = ("raise", "random")
ByAgent = dict[str, Any]
# A dict is recognised in a fraction of the time that a Mapping is.
_MAPPINGS = (dict, Mapping)


def check_on_illegal(on_illegal: str) -> str:
    return _ON_ILLEGAL[index_of("on_illegal", on_illegal, _ON_ILLEGAL, OptionError)]


class _NeedsReset:
    """Stands in for an attribute until `reset` sets it."""

    def __get__(self, env: object, owner: type) -> Any:
        if env is None:
            return self
        raise AttributeError("no game has started; call reset() first")


class _Spaces:
    """The agents' spaces, as both envs give them."""

    observation_spaces: dict[str, Any]
    action_spaces: dict[str, Any]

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


class Env(_Spaces, AECEnv):
    """A PettingZoo AEC env, in which the seats act in turn. Build one with `jpenv.env`.

    Attributes:
        game: The `Game` that is being played.
        position: The game as it stands, not a copy.
        agent_selection: The agent that steps next.
    """

    position: Position = _NeedsReset()  # type: ignore[assignment]
    agent_selection: str = _NeedsReset()  # type: ignore[assignment]

    def __init__(self, form: ObservationFormat, render_mode: str | None, on_illegal: str) -> None:
        super().__init__()
        self._form = form
        self.game = game = form.game
        self.render_mode = check_render_mode(render_mode)
        self.on_illegal = check_on_illegal(on_illegal)
        self.metadata = {**render_metadata(), "name": game.id.replace("-", "_"), "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: form.space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(game.num_actions) for agent in self.possible_agents}
        whole: Any = game.state_encoder().space
        dtype = form.dtype if form.dtype is not None and holds(form.dtype, whole) else whole.dtype
        self.state_space = spaces.Box(whole.low, whole.high, dtype=dtype.type)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._no_rewards = dict.fromkeys(self.possible_agents, 0.0)
        self._reward = np.empty(game.players)
        self._keys: tuple[NDArray[np.int64], NDArray[np.int64]] | None = None
        self._is_copy = False
        self._episode = 0
        self._draws = 0
        self._over = True
        # The agents whose latest action `on_illegal="random"` replaced.
        self._replaced: set[str] = set()
        # The infos that were asked for since the last step. Most loops read only the mover's.
        self._infos: dict[str, dict[str, Any]] = {}
        self._read_game()

    def _read_game(self) -> None:
        game = self.game
        self._data = game.ruleset.data
        self._pays_each_step = game.reward != "outcome"
        self._dense = game.dense

    @cached_property
    def _step(self) -> Callable[..., int]:
        return direct(self.game.step_one, self._data, self.game.new_states(1), 0, self._dense, self._reward)

    @cached_property
    def _observe(self) -> Observer | None:
        return self._form.single_observer()

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Starts a new game.

        Args:
            seed: It decides the deal and all later chance. Without one, the env takes the next deal of its
                last seed.
            options: `{"position": p}` starts from a copy of the position p.
        """
        start = start_position(self.game, options)
        if seed is None and self._keys and not self._is_copy:
            self._episode += 1
        else:
            self._is_copy = False
            self._keys = keys(seed, Stream.DEALS), keys(seed, Stream.RANDOM_ACTIONS)
            self._episode = 0
            self._draws = 0
        self.position = start or self.game.deal(self._keys[0], self._episode)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self.position.seat]
        self.rewards = dict(self._no_rewards)
        self._cumulative_rewards = dict(self._no_rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._over = False
        self._replaced = set()
        self._infos = {}
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        """Plays an action for the selected agent.

        Args:
            action: The action's id or name. Once the game is over, each agent steps with None.
        """
        if self._over:
            self._retire(action)
            return
        agent = self.agent_selection
        position = self.position
        number = int(action) if type(action) in PLAIN_INTEGERS else -1
        is_plain = 0 <= number < MAX_ACTIONS
        if not is_plain:
            number = action_number(self.game, action)
        following = self._step(self._data, position.states, number, self._dense, self._reward)
        if following == ILLEGAL:
            number = self._replacement(action)
            following = self._step(self._data, position.states, number, self._dense, self._reward)
            self._replaced.add(agent)
        elif self._replaced:
            self._replaced.discard(agent)
        position.moves.append((self._seats[agent], number))
        if not is_plain and isinstance(action, NotedAction) and action == number:
            position.moves.note_last_move(action.note)
        self._infos = {}
        if self._pays_each_step or following < 0:
            self._pay(agent)
        else:
            self.rewards = self._no_rewards.copy()
        if following < 0:
            self._end(Status(-following))
        else:
            self.agent_selection = self.possible_agents[following]
        if self.render_mode == "human":
            self.render()

    def _replacement(self, refused: Any) -> int:
        if self.on_illegal == "raise" or self._keys is None or self.position.done:
            raise self.position.refusal(self.game.check_action(refused), ENV_ADVICE)
        self._draws += 1
        drawn = np.empty(1, np.int64)
        draw_actions.run(self.position.states, derived(self._keys[1], self._draws), drawn)
        return int(drawn[0])

    def _pay(self, mover: str) -> None:
        self.rewards = dict(zip(self.possible_agents, self._reward.tolist(), strict=True))
        owed = self._cumulative_rewards | {mover: 0.0}
        self._cumulative_rewards = {agent: owed[agent] + reward for agent, reward in self.rewards.items()}

    def _end(self, status: Status) -> None:
        self._over = True
        self.terminations = dict.fromkeys(self.agents, status == Status.TERMINATED)
        self.truncations = dict.fromkeys(self.agents, status == Status.TRUNCATED)
        self.agent_selection = self.agents[0]

    def _retire(self, action: Any) -> None:
        """One step of the closing round, in which each agent leaves."""
        if not self.agents:
            raise RuntimeError("no game is in play; call reset() first")
        if action is not None:
            raise IllegalActionError(f"action {action!r} cannot be played: the game is over; step with None")
        self.agents = self.agents[1:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._infos = {}
        for values in (self._cumulative_rewards, self.terminations, self.truncations):
            del values[self.agent_selection]
        if self.agents:
            self.agent_selection = self.agents[0]

    def observe(self, agent: str) -> Any:
        """What an agent knows: by default a dict with the keys "observation" and "action_mask".

        Args:
            agent: An agent's name, such as "player_0".
        """
        if agent not in self._seats:
            raise OptionError(unknown("agent", agent, self.possible_agents))
        return self._seen_by(agent)[0]

    def _seen_by(self, agent: str) -> tuple[Any, NDArray[np.int8]]:
        """The observation and the mask."""
        seat = self._seats[agent]
        observe = self._observe
        if observe is None:
            mask = self.position.action_mask(seat)
            return self._form.apply(self.position.observe(seat), mask), mask
        observation, mask = observe(self.position.states, seat)
        if self._form.mask_in_observation:
            return {"observation": observation, "action_mask": mask}, mask
        return observation, mask

    def observe_all(self, no_op: bool = False) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
        """The observations and the infos, by agent.

        Args:
            no_op: Whether an empty mask allows action 0.
        """
        observations = {}
        infos = {}
        for agent in self.possible_agents:
            observations[agent], mask = self._seen_by(agent)
            if no_op and (self._over or agent != self.agent_selection):
                mask[0] = 1
            infos[agent] = self._info(agent, mask)
        return observations, infos

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """The selected agent's observation, reward since its last move, termination, truncation and info.

        Args:
            observe: If False, the observation is None, which saves its time.
        """
        agent = self.agent_selection
        seen, mask = self._seen_by(agent) if observe else (None, None)
        if mask is not None and not self._infos and self.on_illegal == "raise":
            # The usual case of `_info`, without the call.
            info = self._infos[agent] = {"action_mask": mask.copy()}
        else:
            info = self._info(agent, mask)
        return seen, self._cumulative_rewards[agent], self.terminations[agent], self.truncations[agent], info

    def _info(self, agent: str, mask: NDArray[np.int8] | None) -> dict[str, Any]:
        info = self._infos.get(agent)
        if info is None:
            mask = self.position.action_mask(self._seats[agent]) if mask is None else mask.copy()
            info = self._infos[agent] = {"action_mask": mask}
            # Only where it can be true: TorchRL fails on an info that has anything beside the mask.
            if self.on_illegal == "random":
                info["illegal_action"] = agent in self._replaced
        return info

    @property
    def infos(self) -> dict[str, dict[str, Any]]:
        """Each agent's info: its "action_mask", and with `on_illegal="random"` also "illegal_action"."""
        if len(self._infos) < len(self.agents):
            self._infos = {agent: self._info(agent, None) for agent in self.agents}
        return self._infos

    @infos.setter
    def infos(self, infos: dict[str, dict[str, Any]]) -> None:
        self._infos = infos

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """Yields the selected agent before each step, until all have left the game.

        Args:
            max_iter: The most steps to yield.
        """
        # A longer range would count in Python's slow, unlimited integers.
        for _ in range(min(max_iter, 2**62)):
            agent = self.agent_selection
            if not self.agents:
                return
            yield agent

    def action_masks(self) -> NDArray[np.int8]:
        """The int8 mask of the mover's legal actions."""
        return self.position.action_mask()

    def state(self) -> NDArray[Any]:
        """The whole position, hidden parts included, for centralised critics."""
        return self.position.state().astype(self.state_space.dtype)

    def render(self) -> Any:
        """Shows what the mover knows, in the form that `render_mode` names."""
        return render(self.position, self.render_mode)

    def close(self) -> None:
        """Closes the window of the "human" render mode."""
        close_window(self.render_mode)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_data", "_step", "_observe")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Libraries copy one env to get many, which must not all go on to deal the same games.
        self.__dict__.update(state, _is_copy=True)
        self._read_game()


def env(
    name: str | Game,
    /,
    *,
    render_mode: str | None = None,
    on_illegal: str = "raise",
    dtype: DTypeLike | None = "float32",
    channels_first: bool = False,
    mask_in_observation: bool = True,
    **options: Unpack[GameOptions],
) -> Env:
    """Builds a PettingZoo AEC env, in which the seats act in turn.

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
    form = ObservationFormat(make_game(name, options), dtype, channels_first, mask_in_observation)
    return Env(form, render_mode, on_illegal)


class ParallelEnv(_Spaces, BaseParallelEnv):
    """A PettingZoo Parallel env, in which every seat observes every step. See `jpenv.parallel_env`.

    Attributes:
        game: The `Game` that is being played.
    """

    def __init__(
        self,
        game: Game,
        render_mode: str | None = None,
        on_illegal: str = "raise",
        no_op: bool = False,
        **form: Any,
    ) -> None:
        self._no_op = checked_flag("no_op", no_op)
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
        return self._turns.observe_all(self._no_op)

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
        observations, infos = turns.observe_all(self._no_op)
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
    no_op: bool = False,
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
        no_op: If True, the mask of a seat that is not deciding allows action 0, which then does nothing. A
            learner that takes a softmax over every seat's mask needs it.
        **options: The game's options, `observation` and `reward`, as for `jpenv.game`.
    """
    form = {"dtype": dtype, "channels_first": channels_first, "mask_in_observation": mask_in_observation}
    return ParallelEnv(make_game(name, options), render_mode, on_illegal, no_op, **form)
