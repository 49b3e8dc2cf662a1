"""A game: rules, options and components, immutable.

The options' types are for editors and mypy. At run time each game validates its own, and a test keeps the two
equal.
"""

from __future__ import annotations

import copy
import operator
import os
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, overload

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from typing_extensions import TypedDict, Unpack

from ..compiled.engine import ILLEGAL, NO_ACTION, Engine
from ..compiled.header import ALL_SEEING
from ..compiled.jit import Record
from ..errors import IllegalActionError, OptionError, unknown
from ..files.components import digest
from ..files.schema import canonical, index_of
from .component_pools import PoolRuleset, pool_name, read_pool
from .encoders import Encoder
from .events import EventReward, RewardFunction
from .history import History, NotedAction, bare_moves
from .position import Position
from .registration import Registration
from .registry import PackedGame, build_ruleset, pack, registration, unpack, versioned
from .ruleset import Ruleset, dense_rewards
from .seeds import Stream, derived_key, keys
from .states import States, single_redrawer
from .views import BareFunctionEncoder, View, ViewFunction, space_of

EncoderChoice = str | Encoder | ViewFunction | None


class SharedOptions(TypedDict, total=False):
    """The options that both built-in games take.

    Attributes:
        players: The number of seats.
        components: The name of a built-in component set, the path of a component file, or its content.
            With "random" or "unseen", each deal takes a set from a pool of drawn ones.
        observation: The default encoder: a name such as "flat", an `Encoder`, or a function of the view.
        reward: "outcome", which is paid when the game ends, the name of a dense reward, or a
            function of a step's events: `reward(events, seat)` for each seat, or `reward(events)` for all.
    """

    players: int
    components: str | os.PathLike[str] | Mapping[str, Any]
    observation: str | Encoder | Callable[[Any], Any] | None
    reward: str | Callable[..., Any]


class PartsOptions(SharedOptions, total=False):
    """The options of Jurassic Parts, beside `players`, `components`, `observation` and `reward`.

    Attributes:
        items: How many item cards each player is dealt, from 0 to 2.
        hands: "open", or "concealed" to show only how many loose parts and bone piles the others hold.
        max_turns: The game is truncated after this many turns.
        wilds: What a bone pile may stand for: "parts" that a begun skeleton lacks, or "any" piece.
    """

    items: int
    hands: Literal["open", "concealed"]
    max_turns: int
    wilds: Literal["parts", "any"]


class WorldOptions(SharedOptions, total=False):
    """The options of Jurassic World, beside `players`, `components`, `observation` and `reward`.

    Attributes:
        mission: The name of a mission. By default it is the component file's first.
        employees: A name for each seat, "random" for a new draw in each game, or None for the default team.
        errata: Whether the official errata apply.
        harder_continuous: One more danger in each round that a continuous card outlasts, but not its first.
        harder_sixth_round: One more danger in every sixth round.
        max_rounds: The game is truncated after this many rounds.
    """

    mission: str | None
    employees: str | Sequence[str] | None
    errata: bool
    harder_continuous: bool
    harder_sixth_round: bool
    max_rounds: int


class GameOptions(PartsOptions, WorldOptions, total=False):
    """Every option of `PartsOptions` and `WorldOptions`, for calls that may be about either game."""


class Game:
    """A game's rules with its options and components. Build one with `jpenv.game`; it never changes.

    `observation` and `reward` are the defaults of its positions, envs and batches. They are no part of the
    rules, so they do not count when games are compared.

    Attributes:
        id: The name with its version, such as "parts-v0".
        players: The number of seats.
        num_actions: The size of the action space. Action ids run from 0 to `num_actions - 1`.
        cooperative: Whether all seats win or lose together.
        reward: What steps pay: "outcome", the name of a dense reward, or a function of the events.
    """

    id: str
    players: int
    num_actions: int
    cooperative: bool
    reward: str | RewardFunction
    ruleset: Ruleset
    engine: Engine
    # Which of the game's dense rewards `reward` is, from 1, or else 0.
    dense: int
    # What calls `reward`, if that is a function.
    event_reward: EventReward | None
    _action_ids: dict[str, int]
    _encoders: dict[str, Encoder]
    _observation: Encoder

    def __init__(
        self, ruleset: Ruleset, observation: EncoderChoice = None, reward: str | RewardFunction = "outcome"
    ) -> None:
        rewards = ("outcome", *dense_rewards(ruleset))
        if not callable(reward):
            reward = rewards[index_of("reward", reward, rewards, OptionError)]
        vars(self).update(
            id=ruleset.registration.id,
            players=int(ruleset.rules.players),
            num_actions=len(ruleset.action_names),
            cooperative=ruleset.cooperative,
            reward=reward,
            dense=0 if callable(reward) else rewards.index(reward),
            event_reward=EventReward(reward) if callable(reward) else None,
            ruleset=ruleset,
            engine=ruleset.engine,
            _action_ids={canonical(name): action for action, name in enumerate(ruleset.action_names)},
            _encoders={},
        )
        vars(self)["_observation"] = self.encoder("flat" if observation is None else observation)

    @property
    def name(self) -> str:
        """The name without its version, such as "parts"."""
        return self.ruleset.name

    @property
    def options(self) -> dict[str, Any]:
        """The options of the rules, such that `jpenv.game(game.id, **game.options) == game`.

        An option that a game gained after its release is listed only if it differs from its default.
        """
        return copy.deepcopy(self.ruleset.options)

    @property
    def components(self) -> Any:
        """The component set, as it was read from its file, or the settings of a pool of sets."""
        return self.ruleset.components

    @property
    def fingerprint(self) -> str:
        """A hash of the rules' version, the options and the components."""
        return digest([self.id, {**self.ruleset.options, "components": self.components.fingerprint}])

    @property
    def reward_name(self) -> str:
        """`reward` as files store it. A function is code, which they cannot carry."""
        return self.reward if isinstance(self.reward, str) else "outcome"

    @cached_property
    def step_one(self) -> Callable[..., int]:
        """`engine.step_one`, which also pays a reward that is a function."""
        step = self.engine.step_one.run
        event_reward = self.event_reward
        if event_reward is None:
            return step

        def step_and_pay(data: Any, states: Any, action: int, dense: int, reward: Any) -> int:
            paid = event_reward.of_action(self, states, action)
            if paid is None:
                return ILLEGAL
            following = step(data, states, action, False, reward)
            reward[:] = paid
            return following

        return step_and_pay

    @cached_property
    def redrawn_single(self) -> Callable[[States, int, int], States]:
        """From a state, a seat and a seed to a copy, with all that the seat cannot know drawn afresh."""
        return single_redrawer(self)

    def rules_text(self) -> str:
        """The rules for these options and components, as Markdown, to read beside "text-v1"."""
        return f"# {self.ruleset.title}\n\n{self.ruleset.rules_text()}"

    def action_name(self, action: int) -> str:
        """The name of an action, such as "end turn".

        Args:
            action: The action's id.
        """
        return self.ruleset.action_names[self.check_action(action)]

    def action_id(self, name: str) -> int:
        """The id of an action.

        Args:
            name: The action's name, in any letter case.
        """
        if canonical(name) not in self._action_ids:
            raise IllegalActionError(unknown("action", name, self.ruleset.action_names, most=8))
        return self._action_ids[canonical(name)]

    def check_action(self, action: Any) -> int:
        """The id of an action given by id or by name, whether or not it is legal anywhere."""
        if isinstance(action, str):
            return self.action_id(action)
        try:
            number = -1 if isinstance(action, bool | np.bool_) else operator.index(action)
        except TypeError:
            number = -1
        if number == NO_ACTION and isinstance(action, NotedAction):
            raise IllegalActionError(f"it gave no move, and its note ends: {action.note[-300:]!r}")
        if not 0 <= number < self.num_actions:
            raise IllegalActionError(
                f"{action!r} is no action of {self.id}; give a whole number from 0 to "
                f"{self.num_actions - 1}, or an action's name"
            )
        return number

    def encoder(self, name: EncoderChoice = None) -> Encoder:
        """An encoder of this game, which knows the space and the layout of its observations.

        Args:
            name: A name such as "flat", an `Encoder`, or a function of the view. By default it is the game's
                own `observation`.
        """
        if name is None:
            return self._observation
        if isinstance(name, Encoder):
            return name
        if callable(name):
            infer = _inferred_space if isinstance(name, Hashable) else _inferred_space.__wrapped__
            return BareFunctionEncoder(name, infer(name, self.ruleset))
        if not isinstance(name, str) or name not in self._encoders:
            builders = self.ruleset.encoders()
            self._encoders[name] = builders[versioned(name, list(builders), "observation")]()
        return self._encoders[name]

    def state_encoder(self) -> Encoder:
        """The encoder of `state()`, which shows hidden things too."""
        return _state_encoder(self.ruleset)

    def start(self, seed: int | None = None) -> Position:
        """Deals a new game and returns its first position.

        Args:
            seed: It decides the deal and all later chance. None draws one from the system.
        """
        return self.deal(keys(seed, Stream.DEALS), 0)

    def deal(self, key: NDArray[np.int64], episode: int) -> Position:
        """The first position of a key's game with this number. `key` is an array of one."""
        states = self.new_states(1)
        self.engine.start.run(
            self.ruleset.data, states, np.zeros(1, np.int64), key, np.array([episode], np.int64)
        )
        return Position(self, states, origin=(key.item(0), episode))

    def dealt(self, state: Record) -> Game:
        """The game with the component set that this state was dealt."""
        ruleset = self.ruleset.dealt(state)
        return self if ruleset is self.ruleset else Game(ruleset, self._observation_choice(), self.reward)

    def new_states(self, count: int) -> NDArray[np.uint8]:
        """Zeroed memory for this many states."""
        return np.zeros((count, self.engine.state_type.itemsize), np.uint8)

    def results(self, states: NDArray[np.uint8]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The scores and the outcomes, by row and seat."""
        scores = np.empty((len(states), self.players))
        outcomes = np.empty_like(scores)
        self.engine.results.run(self.ruleset.data, states, scores, outcomes)
        return scores, outcomes

    def whole_states(self, states: NDArray[np.uint8]) -> NDArray[np.int8]:
        """Each row's observation with nothing hidden."""
        return self.state_encoder().encode(self, states, np.full(len(states), ALL_SEEING, np.int64))

    def view_of(
        self, states: NDArray[np.uint8], seat: int, seed: int, history: History, events: bool
    ) -> View:
        """The view that `Views.of` gives, for one state. views.py is above a position."""
        guessed = self.redrawn_single(states, seat, derived_key.run(seed, 0))
        if events or self._observation.uses_events:
            return View(self, guessed, seat, seed, history.known_to(self, states, seat, guessed), None)
        return View(self, guessed, seat, seed, bare_moves(history), None)

    def check_seat(self, seat: Any) -> int:
        """The seat as an int, if this game has it."""
        if type(seat) is int and 0 <= seat < self.players:
            return seat
        if isinstance(seat, bool) or not isinstance(seat, int | np.integer) or not 0 <= seat < self.players:
            raise OptionError(
                f"seat: {seat!r} is not valid; give a whole number from 0 to {self.players - 1}"
            )
        return int(seat)

    def check_seats(self, seats: Any, rows: int) -> NDArray[np.int64]:
        """One seat for all rows, or one for each, as a new array."""
        given = np.asarray(seats)
        if given.ndim == 0:
            return np.full(rows, self.check_seat(given.item()), np.int64)
        if given.shape != (rows,):
            raise OptionError(
                f"seats: got shape {given.shape}; give one seat, or one for each of {rows} games"
            )
        if rows:
            self.check_seat(given.min().item())
            self.check_seat(given.max().item())
        return given.astype(np.int64)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a Game is immutable; for another {name}, call jpenv.game(game, {name}=...)")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (
            self.ruleset is other.ruleset or self.fingerprint == other.fingerprint
        )

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        entry = self.ruleset.registration
        choices = (self.ruleset.options, self._observation_choice(), self.reward)
        if entry.built_in:
            return _rebuild, (self.id, *choices)
        return _register_and_rebuild, (pack(entry), *choices)

    def _observation_choice(self) -> EncoderChoice:
        if isinstance(self._observation, BareFunctionEncoder):
            return self._observation.function
        name = self._observation.name
        return name if self._observation in self._encoders.values() else self._observation

    def __repr__(self) -> str:
        options = dict(self.ruleset.options)
        if "components" in options:
            options["components"] = self.components.shown_name
        return f"jpenv.game({self.id!r}, {', '.join(f'{key}={value!r}' for key, value in options.items())})"


@overload
def game(name: Literal["parts", "parts-v0"], /, **options: Unpack[PartsOptions]) -> Game: ...
@overload
def game(name: Literal["world", "world-v0"], /, **options: Unpack[WorldOptions]) -> Game: ...
@overload
def game(name: Game, /, **options: Unpack[GameOptions]) -> Game: ...
# "parts" is a `str` too, so any option that this one took would pass for both games.
@overload
def game(name: str | Game, /, **options: Unpack[SharedOptions]) -> Game: ...
def game(name: str | Game, /, **options: Any) -> Game:
    """Builds a game from its name and options, or from another game with some options changed.

    Args:
        name: A game's name, such as "parts" or "world", or a `Game`.
        **options: The options of the rules, which `PartsOptions` and `WorldOptions` describe, and
            `observation` and `reward`. Give the options of any other game as `**options` from a `dict[str,
            Any]`, which a type checker lets through.

    Raises:
        OptionError: The game or an option is unknown, or a value is out of range.
        ComponentError: The component file cannot be read, or describes no playable game.
    """
    if isinstance(name, Game):
        if not options:
            return name
        observation = options.pop("observation", name._observation_choice())
        reward = options.pop("reward", name.reward)
        ruleset = _ruleset(name.id, {**name.ruleset.options, **options}) if options else name.ruleset
        return Game(ruleset, observation, reward)
    observation = options.pop("observation", None)
    reward = options.pop("reward", "outcome")
    return Game(_ruleset(name, options), observation, reward)


def make_game(name: str | Game, options: Mapping[str, Any]) -> Game:
    """`game`, for callers that pass on options which a type checker has seen already, or cannot know."""
    return game(name, **options)


Position._make_game = game


def _rebuild(
    name: str, options: dict[str, Any], observation: EncoderChoice, reward: str | RewardFunction
) -> Game:
    return game(name, **options, observation=observation, reward=reward)


def _register_and_rebuild(packed: PackedGame, *choices: Any) -> Game:
    unpack(packed)
    return _rebuild(packed.id, *choices)


def _ruleset(name: str, options: dict[str, Any]) -> Ruleset:
    entry = registration(name)
    components = options.get("components", "")
    # A file may have changed since it was last read.
    is_built_in = isinstance(components, str) and not os.path.lexists(components) and "." not in components
    is_plain = all(type(value) in (str, int, bool, type(None)) for value in options.values())
    if pool_name(components) and "components" in entry.options_type.model_fields:
        standard = _ruleset(name, {key: value for key, value in options.items() if key != "components"})
        return _pool_ruleset(standard, components)
    if is_built_in and is_plain:
        return _shared_ruleset(entry, **options)
    return build_ruleset(entry, options)


@lru_cache(maxsize=64, typed=True)
def _shared_ruleset(entry: Registration, /, **options: Any) -> Ruleset:
    return build_ruleset(entry, options)


@lru_cache(maxsize=16)
def _pool_ruleset(standard: Ruleset, pool: str) -> Ruleset:
    return PoolRuleset(standard, read_pool(standard.name, pool))


@lru_cache(maxsize=32)
def _inferred_space(function: ViewFunction, ruleset: Ruleset) -> spaces.Space[Any]:
    return space_of(function(Game(ruleset).start(0).view(seed=0)))


@lru_cache(maxsize=32)
def _state_encoder(ruleset: Ruleset) -> Encoder:
    return ruleset.state_encoder()
